"""Multi-view symbolic regression: one formula that fits many data sets."""

import lazy_loader

# The names are listed in __init__.pyi and imported on first use, which keeps `import mvsr` quick.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
