"""A stand-in for the few names of `egg.core` that this package uses.

It has EGG's flags and parameter names and draws the same random numbers, so that a run means the
same under both engines. It does nothing that EGG does not.
"""

from egg_numerals.engine.builtin.settings import get_opts, init
from egg_numerals.engine.builtin.training import Callback, Interaction, Trainer
from egg_numerals.engine.builtin.wrappers import (
    RelaxedEmbedding,
    RnnReceiverDeterministic,
    RnnSenderGS,
    RnnSenderReinforce,
)

__all__ = [
    "Callback",
    "Interaction",
    "RelaxedEmbedding",
    "RnnReceiverDeterministic",
    "RnnSenderGS",
    "RnnSenderReinforce",
    "Trainer",
    "get_opts",
    "init",
]
