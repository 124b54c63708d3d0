"""Walking over every unordered pair of rows, in blocks that fit the processor's cache."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

_BLOCK_ROWS = 256
_BLOCK_COLUMNS = 1024


@dataclass(frozen=True)
class Block:
    """Each of `rows` paired with each of `columns`."""

    rows: slice
    columns: slice

    def pairs(self, grid: NDArray) -> NDArray:
        """Flatten grid [row, column]; on the diagonal, drop self-pairs and mirror images."""
        if self.rows != self.columns:
            return grid.ravel()
        return grid[~np.tri(len(grid), dtype=bool)]


def blocks(rows: range) -> Iterator[Block]:
    """Cover each unordered pair of `rows` once."""
    for top in rows[::_BLOCK_ROWS]:
        band = slice(top, min(top + _BLOCK_ROWS, rows.stop))
        yield Block(band, band)
        for left in range(band.stop, rows.stop, _BLOCK_COLUMNS):
            yield Block(band, slice(left, min(left + _BLOCK_COLUMNS, rows.stop)))


@dataclass(frozen=True, eq=False)
class Distances:
    """The distances between the rows of a language, computed a block at a time.

    Where they take few values, `levels` lists those, and `measure` gives indices into it.
    """

    measure: Callable[[Block], NDArray]
    levels: NDArray | None = None

    def decode(self, measured: NDArray) -> NDArray:
        return measured if self.levels is None else self.levels[measured]

    def matrix(self, n_rows: int) -> NDArray[np.float64]:
        """Return all distances as [row, row], with zeros on the diagonal."""
        matrix = np.zeros((n_rows, n_rows))
        for block in blocks(range(n_rows)):
            matrix[block.rows, block.columns] = self.decode(self.measure(block))
        upper = np.triu(matrix, 1)
        return upper + upper.T
