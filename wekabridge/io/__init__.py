"""Reading and writing tables. A file's extension picks its format, and each format has its module."""

import lazy_loader

# Lazily, so that writing a file atomically does not wait for pandas.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
