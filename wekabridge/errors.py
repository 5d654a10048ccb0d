"""The errors that wekabridge raises on purpose. Each message gives the cause and, where there is one, the remedy."""


class WekaBridgeError(Exception):
    """The base of all our errors."""


class DataError(WekaBridgeError, ValueError):
    """A file or table is damaged, ambiguous, or unfit for the job."""


class SettingError(WekaBridgeError, ValueError):
    """A parameter, option or scheme string is not valid."""


class JavaError(WekaBridgeError, RuntimeError):
    """The JVM can't start, can't be used in this process, or ran out of memory."""


class WekaError(WekaBridgeError, RuntimeError):
    """Weka itself threw an exception."""


class RunError(WekaBridgeError):
    """A run folder can't be written, opened or resumed."""
