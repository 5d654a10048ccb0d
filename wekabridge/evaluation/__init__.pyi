from .audit import audit as audit
from .folds import cross_validation_folds as cross_validation_folds
