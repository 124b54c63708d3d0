"""Emergent numerals: set games, iterated learning and language metrics for EGG."""

__version__ = "0.1.0"
