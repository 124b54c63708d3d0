"""Randomness as a function of where a run is, so that a resume needs no generator state."""

import random
import zlib

import numpy as np
import torch


def reseed(*place: int | str) -> None:
    """Seed Python, NumPy and torch from a run's seed and the name of a place in the run."""
    seed = zlib.crc32(repr(place).encode())
    random.seed(seed)
    np.random.seed(seed)  # noqa: NPY002 (other games draw from the global generator)
    torch.manual_seed(seed)
