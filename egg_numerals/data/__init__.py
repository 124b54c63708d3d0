"""Meanings served as EGG batches, straight from tensors."""

from egg_numerals.data.batches import RandomBatches, each_once
from egg_numerals.data.rounds import (
    Batch,
    Deal,
    ReconstructRounds,
    SelectRounds,
    count_rounds,
    in_batch_rounds,
)
from egg_numerals.data.sets import SetIndex, count_objects, distinct_sets, list_objects

__all__ = [
    "Batch",
    "Deal",
    "RandomBatches",
    "ReconstructRounds",
    "SelectRounds",
    "SetIndex",
    "count_objects",
    "count_rounds",
    "distinct_sets",
    "each_once",
    "in_batch_rounds",
    "list_objects",
]
