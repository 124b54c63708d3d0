"""What the messages for each count of one kind contain, averaged over the other kinds."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from egg_numerals.languages import PAD, Language
from egg_numerals.languages.grouping import row_ids

# [count, count]: the inner products of centred profiles, scaled to a trace of 1.
Likeness = NDArray[np.float64]

_ROUNDING = 1e-9


@dataclass(frozen=True)
class Profiles:
    """The messages of a language, grouped by the count of one kind."""

    language: Language
    counts: NDArray[np.int64]
    count_of_row: NDArray[np.int64]

    @classmethod
    def of(cls, language: Language, kind: int) -> Profiles:
        return cls(language, *np.unique(language.meanings[:, kind], return_inverse=True))

    def average(self, features: NDArray) -> NDArray[np.float64]:
        """Map ids [row, position] to the mean number of each, as [count, id], in order of id."""
        present = features != PAD
        columns = row_ids(features[present])
        shape = (len(self.counts), int(columns.max(initial=-1)) + 1)
        cells = np.repeat(self.count_of_row, present.sum(axis=1)) * shape[1] + columns
        totals = np.bincount(cells, minlength=shape[0] * shape[1]).reshape(shape)
        return totals / np.bincount(self.count_of_row)[:, None]

    @cached_property
    def symbols(self) -> NDArray[np.int64]:
        """The ids of the symbols in use."""
        return np.flatnonzero(np.bincount(self.language.messages.ravel() - PAD)[1:])

    @cached_property
    def copies(self) -> NDArray[np.float64]:
        """The mean number of copies of each symbol in use, as [count, symbol]."""
        return self.average(self.language.messages)

    @cached_property
    def likeness(self) -> list[Likeness]:
        """One likeness for each view of the messages in which the counts differ."""
        centred = (view - view.mean(axis=0) for view in self._views())
        products = (view @ view.T for view in centred)
        return [product / product.trace() for product in products if product.trace() > _ROUNDING]

    def _views(self) -> Iterator[NDArray[np.float64]]:
        """Yield profiles [count, feature]: by place from the start, from the end, and unordered."""
        messages, lengths = self.language.messages, self.language.lengths
        width = messages.shape[1]
        from_start = np.arange(width)
        yield self.average(np.where(messages == PAD, PAD, messages * width + from_start))
        if np.ptp(lengths):
            from_end = lengths[:, None] - 1 - from_start
            yield self.average(np.where(messages == PAD, PAD, messages * width + from_end))
        # With a single axis this view can only show a tally, and digits would fit it by luck.
        if np.linalg.matrix_rank(self.copies - self.copies[0], _ROUNDING) > 1:
            yield self.copies
