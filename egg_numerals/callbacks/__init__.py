"""Callbacks for `core.Trainer`, in this package's games or in any other EGG game."""

from egg_numerals.callbacks.metrics import (
    Disentanglement,
    Information,
    LanguageCallback,
    MantelTest,
    SameConceptTest,
    Topsim,
)

__all__ = [
    "Disentanglement",
    "Information",
    "LanguageCallback",
    "MantelTest",
    "SameConceptTest",
    "Topsim",
]
