"""scikit-learn transformers that take and give DataFrames, keep names, and report what they touched."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
