"""Meanings served as EGG batches, straight from tensors."""

import lazy_loader

# The names are in __init__.pyi. Each loads on first use, so that a game's --help needs no torch.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
