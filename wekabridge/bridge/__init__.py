"""The only code that touches Java."""

import lazy_loader

# Lazily, so that configuring or checking Java does not wait for pandas.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
