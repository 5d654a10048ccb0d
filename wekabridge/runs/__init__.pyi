from .record import Record as Record
from .run import Run as Run
from .run import open_run as open_run
from .run import predict_by_file as predict_by_file
from .study import Study as Study
from .study import open_study as open_study
