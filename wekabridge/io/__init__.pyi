from .atomic import require_writable as require_writable
from .converting import convert as convert
from .matching import read_rows as read_rows
from .matching import read_train_and_test as read_train_and_test
from .reading import read as read
from .reading import read_together as read_together
from .writing import write as write
