"""The calls that make and check a run: one selection, a comparison, a paper's tables, and plain Weka's verdict."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
