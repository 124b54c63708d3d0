"""Meanings served as EGG batches, straight from tensors."""

# Each name loads on first use, so that a game's --help needs no torch.
lazy from egg_numerals.data.batches import RandomBatches, each_once
lazy from egg_numerals.data.rounds import (
    Batch,
    Collate,
    Neighbours,
    ReconstructRounds,
    SelectRounds,
    count_rounds,
    in_batch_rounds,
)
lazy from egg_numerals.data.sets import SetIndex, count_objects, distinct_sets, list_objects

__all__ = [
    "Batch",
    "Collate",
    "Neighbours",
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
