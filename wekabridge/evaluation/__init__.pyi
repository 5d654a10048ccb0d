from .comparison import ExperimentResult as ExperimentResult
from .experiment import Experiment as Experiment
from .findings import audit as audit
from .folds import cross_validation_folds as cross_validation_folds
from .protocols import cross_validate as cross_validate
from .protocols import evaluate as evaluate
from .protocols import percentage_split as percentage_split
from .result import Result as Result
