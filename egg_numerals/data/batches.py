"""Epochs of batches, in the form that EGG's Trainer takes."""

from collections.abc import Iterator
from dataclasses import dataclass
from math import ceil

import torch
from torch import Tensor

from egg_numerals.data.rounds import Batch, Collate


@dataclass(frozen=True)
class RandomBatches:
    """An epoch of `n_batches` full batches of `meanings`, drawn from torch's global generator.

    The meanings come in shuffled passes, or with `need` as their probabilities if it is given.
    """

    meanings: Tensor
    collate: Collate
    batch_size: int
    n_batches: int
    need: Tensor | None = None

    def __len__(self) -> int:
        return self.n_batches

    def __iter__(self) -> Iterator[Batch]:
        n_rounds, n_meanings = self.n_batches * self.batch_size, len(self.meanings)
        if self.need is None:
            passes = [torch.randperm(n_meanings) for _ in range(ceil(n_rounds / n_meanings))]
            rows = torch.cat(passes)[:n_rounds]
        else:
            rows = torch.multinomial(self.need, n_rounds, replacement=True)
        return (self.collate(self.meanings[batch]) for batch in rows.split(self.batch_size))


def each_once(meanings: Tensor, collate: Collate, batch_size: int) -> list[Batch]:
    """Serve every meaning once, in order, so that each evaluation meets the same rounds."""
    return [collate(batch) for batch in meanings.split(batch_size)]
