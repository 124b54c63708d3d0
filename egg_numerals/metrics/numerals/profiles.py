"""What the messages for each count of one kind contain, averaged over the other kinds."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from egg_numerals.languages import PAD, Language
from egg_numerals.languages.grouping import row_ids

# [count, count]: the inner products of centred profiles, scaled to a trace of 1.
Likeness = NDArray[np.float64]


@dataclass(frozen=True)
class Profiles:
    """The messages of a language, grouped by the count of one kind."""

    language: Language
    counts: NDArray[np.int64]
    count_of_row: NDArray[np.int64]

    @classmethod
    def of(cls, language: Language, kind: int) -> "Profiles":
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
    def copies(self) -> NDArray[np.float64]:
        """The mean number of copies of each symbol in use, as [count, symbol]."""
        return self.average(self.language.messages)

    @cached_property
    def likeness_by_place(self) -> list[Likeness]:
        """Compare symbols place by place from the start, and from the end if lengths vary."""
        messages, lengths = self.language.messages, self.language.lengths
        width = messages.shape[1]
        places = [np.arange(width)]
        if np.ptp(lengths):
            places.append(lengths[:, None] - 1 - np.arange(width))
        views = (np.where(messages == PAD, PAD, messages * width + place) for place in places)
        return _likenesses(map(self.average, views))

    @cached_property
    def likeness(self) -> list[Likeness]:
        """Add the view without order, in which joining two words adds up their profiles.

        If that view has a single axis it can only show a tally, and digits fit it by luck.
        """
        unordered = _likenesses([self.copies])
        has_axes = (view for view in unordered if np.linalg.matrix_rank(view, 1e-9) > 1)
        return [*self.likeness_by_place, *has_axes]


def _likenesses(views: Iterable[NDArray]) -> list[Likeness]:
    """Map each view [count, feature] to its likeness, unless all counts look the same in it."""
    centred = (view - view.mean(axis=0) for view in views)
    return [view @ view.T / total for view in centred if (total := np.square(view).sum()) > 1e-12]
