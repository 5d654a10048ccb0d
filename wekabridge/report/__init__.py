"""Terminal tables, plots and the HTML page. They read a run folder, and need no JVM."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
