"""Rounds of a game: from the sets that the sender sees to everything else that a batch holds."""

from collections.abc import Callable
from dataclasses import dataclass

import torch
from torch import Tensor

from egg_numerals.data.sets import SetIndex, list_objects
from egg_numerals.errors import InputError

# EGG's sender_input, labels, receiver_input and aux_input.
Batch = tuple[Tensor, Tensor, Tensor | None, dict[str, Tensor]]
Collate = Callable[[Tensor], Batch]
Draw = Callable[[Tensor], Tensor]


def in_batch_rounds(counts: Tensor, shared: bool = True, others: Draw | None = None) -> Batch:
    """Set-Select in which the batch's own sets, and any `others` drawn for them, are on offer.

    The candidates are `shared`, or given once per row.
    """
    offered = torch.cat([counts, others(counts)]) if others else counts
    candidates = offered if shared else offered.expand(len(counts), -1, -1)
    return counts, torch.arange(len(counts)), candidates, {}


class Neighbours:
    """Draws sets from `pool` that are an object or two away from each of the given sets."""

    def __init__(self, pool: Tensor, n_each: int) -> None:
        self.n_each = n_each
        self._pool, self._index, self._max_count = pool, SetIndex(pool), int(pool.max())

    def __call__(self, counts: Tensor) -> Tensor:
        near = counts.repeat(self.n_each, 1)
        n_rows, n_kinds = near.shape
        signs = 2 * torch.randint(2, (n_rows, 2)) - 1
        signs[:, 1] *= torch.randint(2, (n_rows,))  # Half of them change in a second kind.
        kinds = torch.rand(n_rows, n_kinds).argsort(dim=1)[:, :2]
        near.scatter_add_(1, kinds, signs[:, :n_kinds])
        near = self._max_count - (self._max_count - near.abs()).abs()  # Turn back at each end.
        return self._pool[self._index.rows(near)]


class SelectRounds:
    """Set-Select with distinct distractors from `pool`, and the target at a random place."""

    def __init__(self, pool: Tensor, n_distractors: int) -> None:
        if n_distractors >= len(pool):
            raise InputError(f"{len(pool)} meanings cannot give {n_distractors} distractors")
        self.n_distractors = n_distractors
        self._pool, self._index = pool, SetIndex(pool)

    def __call__(self, counts: Tensor) -> Batch:
        targets = self._index.rows(counts)[:, None]
        others = _draw_distinct(len(counts), self.n_distractors, below=len(self._pool) - 1)
        distractors = self._pool[others + (others >= targets)]
        order = torch.rand(len(counts), self.n_distractors + 1).argsort(dim=1)
        candidates = torch.cat([counts[:, None], distractors], dim=1)
        return counts, order.argmin(dim=1), candidates.take_along_dim(order[..., None], dim=1), {}


def _draw_distinct(n_rows: int, n_draws: int, below: int) -> Tensor:
    """Draw a uniform subset per row with Floyd's method, whose cost does not grow with `below`."""
    drawn = torch.empty(n_rows, n_draws, dtype=torch.long)
    for column, top in enumerate(range(below - n_draws, below)):
        draw = torch.randint(top + 1, (n_rows,))
        is_taken = (drawn[:, :column] == draw[:, None]).any(dim=1)
        drawn[:, column] = draw.masked_fill(is_taken, top)
    return drawn


@dataclass(frozen=True)
class ReconstructRounds:
    """Set-Reconstruct. The receiver sees the target only under teacher forcing."""

    max_objects: int
    teacher_forcing: bool = False

    def __call__(self, counts: Tensor) -> Batch:
        objects = list_objects(counts, self.max_objects + 1)
        fed = objects if self.teacher_forcing else None
        return counts, objects, fed, {"n_objects": counts.sum(dim=1)}


def count_rounds(counts: Tensor) -> Batch:
    """Set-Reconstruct for a receiver that answers with one count per kind."""
    return counts, counts, None, {}
