"""Reading an Interaction that either engine saved, without running any pickled code."""

import pickle
from pathlib import Path

import torch

from egg_numerals.errors import InputError

_CLASS_PATHS = (
    "egg.core.interaction.Interaction",
    "egg_numerals.engine.builtin.training.Interaction",
)


class SavedInteraction:
    """Takes a saved Interaction's fields in place of its class, so that no engine is needed."""


def load_interaction(path: str | Path) -> SavedInteraction:
    """Load what `InteractionSaver` or `torch.save(interaction)` wrote, onto the CPU."""
    try:
        with torch.serialization.safe_globals([(SavedInteraction, name) for name in _CLASS_PATHS]):
            saved = torch.load(path, map_location="cpu", weights_only=True)
    except pickle.UnpicklingError:
        raise InputError(
            f"{path} is not an Interaction of plain tensors, and loading anything else, "
            "such as a checkpoint, could run code"
        ) from None
    except RuntimeError, EOFError, KeyError, IndexError, ValueError:
        raise InputError(f"{path} is damaged, or torch.save did not write it") from None
    if not isinstance(saved, SavedInteraction):
        raise InputError(f"{path} holds a {type(saved).__name__}, not an Interaction")
    return saved
