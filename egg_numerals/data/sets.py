"""Sets of objects as count vectors, and the way to and from lists of objects."""

from collections.abc import Sequence

import torch
from torch import Tensor
from torch.nn.functional import one_hot
from torch.nn.utils.rnn import pad_sequence

from egg_numerals.errors import InputError


def count_objects(objects: Tensor | Sequence[Sequence[int]], n_kinds: int) -> Tensor:
    """Map lists of objects, or a tensor [set, object] padded with -1, to counts [set, kind]."""
    if not isinstance(objects, Tensor):
        lists = [torch.as_tensor(kinds, dtype=torch.long) for kinds in objects]
        objects = pad_sequence(lists, batch_first=True, padding_value=-1)
    strays = objects[(objects < -1) | (objects >= n_kinds)]
    if len(strays):
        raise InputError(f"expected kinds from 0 to {n_kinds - 1}, got {int(strays[0])}")
    return one_hot(objects + 1, n_kinds + 1).sum(dim=1)[:, 1:]


def list_objects(counts: Tensor, length: int) -> Tensor:
    """Map counts [set, kind] to sorted objects [set, length], filled up with the end token.

    The end token is the number of kinds.
    """
    positions = torch.arange(length, device=counts.device).repeat(len(counts), 1)
    return torch.searchsorted(counts.cumsum(dim=1), positions, right=True)


def _keys(counts: Tensor, max_count: int) -> Tensor:
    """Map counts [..., kind] to one integer per set, which sorts as the sets do."""
    n_kinds, base = counts.shape[-1], max_count + 1
    if base**n_kinds >= 2**63:
        raise InputError(f"{n_kinds} kinds with counts to {max_count} are too many sets to index")
    return (counts * base ** torch.arange(n_kinds - 1, -1, -1, device=counts.device)).sum(dim=-1)


def distinct_sets(counts: Tensor) -> tuple[Tensor, Tensor]:
    """Map counts [..., kind] to the distinct sets [set, kind] and each one's row among them."""
    keys, rows = _keys(counts, int(counts.max())).unique(return_inverse=True)
    distinct = counts.new_empty(len(keys), counts.shape[-1])
    distinct[rows] = counts
    return distinct, rows


class SetIndex:
    """Finds sets among `meanings` [set, kind], or for one that is missing the next in order."""

    def __init__(self, meanings: Tensor) -> None:
        self._max_count = int(meanings.max())
        self._keys, self._rows = _keys(meanings, self._max_count).sort()

    def rows(self, counts: Tensor) -> Tensor:
        places = torch.searchsorted(self._keys, _keys(counts, self._max_count))
        return self._rows[places.clamp(max=len(self._rows) - 1)]
