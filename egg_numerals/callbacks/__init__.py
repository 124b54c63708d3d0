"""Callbacks for `core.Trainer`, in this package's games or in any other EGG game."""

from egg_numerals.callbacks.metrics import (
    Abbreviation,
    CommunicativeCost,
    Disentanglement,
    Information,
    LanguageCallback,
    MantelTest,
    Numerals,
    SameConceptTest,
    Segmentation,
    Topsim,
    TreeReconstruction,
)

__all__ = [
    "Abbreviation",
    "CommunicativeCost",
    "Disentanglement",
    "Information",
    "LanguageCallback",
    "MantelTest",
    "Numerals",
    "SameConceptTest",
    "Segmentation",
    "Topsim",
    "TreeReconstruction",
]
