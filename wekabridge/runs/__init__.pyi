from .model_file import load_model as load_model
from .model_file import predict_by_file as predict_by_file
from .record import Record as Record
from .run import Run as Run
from .run import open_run as open_run
from .study import Study as Study
from .study import open_study as open_study
