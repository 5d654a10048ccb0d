from .comparison import compare as compare
from .plan import read_plan as read_plan
from .reproduction import reproduce as reproduce
from .single import select as select
from .verification import Verification as Verification
from .verification import verify as verify
