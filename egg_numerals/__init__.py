"""Emergent numerals: set games, iterated learning and language metrics for EGG."""

import lazy_loader

__version__ = "0.2.0"
# The names are in __init__.pyi. Each loads on first use, since some need torch.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
