from .instances import from_instances as from_instances
from .instances import to_instances as to_instances
from .settings import configure as configure
