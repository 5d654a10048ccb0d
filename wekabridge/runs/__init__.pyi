from .opening import Run as Run
from .opening import open_run as open_run
from .selecting import select as select
from .settings import Settings as Settings
from .verifying import verify as verify
