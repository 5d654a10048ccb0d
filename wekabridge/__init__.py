"""Weka 3.9 from Python: Weka's own answers, many times faster, never silently wrong.

The public names are listed in ``__init__.pyi`` and imported on first use, so importing the package
costs next to nothing and starts no JVM.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
