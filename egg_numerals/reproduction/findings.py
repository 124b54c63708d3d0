"""What an experiment found: each seed's figures."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from egg_numerals.languages import Language
from egg_numerals.meanings import MeaningSpace
from egg_numerals.results import Record
from egg_numerals.studies.learnability import steps_to_criterion

_SOLVED, _NOTABLE_GAIN = 0.99, 0.01


@dataclass(frozen=True)
class Findings:
    """One experiment under one preset.

    `cells` hold a record for each seed: its `curve`, which maps a figure to its values over time,
    and for a game its `final` figures and, in a small space, its `messages`.
    """

    flags: Record
    seeds: Sequence[int]
    cells: Mapping[str, Sequence[Record]]
    is_quick: bool
    origin: Record

    @property
    def space(self) -> MeaningSpace:
        return MeaningSpace(self.flags["n_kinds"], self.flags["max_count"])

    @property
    def steps(self) -> int:
        """The budget of a run, or of one generation's play."""
        return self.flags["n_epochs"] * self.flags["batches_per_epoch"]

    @property
    def is_chain(self) -> bool:
        return "n_generations" in self.flags

    def curves(self, cell: str, figure: str) -> NDArray:
        """Return [seed, time], with NaN where a figure is undefined."""
        return np.array([seed["curve"][figure] for seed in self.cells[cell]], dtype=float)

    def finals(self, cell: str, figure: str) -> NDArray:
        return np.array([seed["final"].get(figure) for seed in self.cells[cell]], dtype=float)

    def languages(self, cell: str) -> list[Language]:
        counts = self.space.counts
        return [Language(counts, np.array(seed["messages"])) for seed in self.cells[cell]]

    def steps_to(self, cells: Iterable[str], criterion: float) -> tuple[NDArray, NDArray]:
        """Return [cell, seed]: steps to a training accuracy (or else all), and who got there."""
        curves = [(self.curves(cell, "steps"), self.curves(cell, "train_acc")) for cell in cells]
        steps, accuracy = np.swapaxes(curves, 0, 1)
        return steps_to_criterion(steps, accuracy, criterion)

    def is_improving(self, cell: str, figure: str) -> bool:
        """Whether the mean curve ends under 0.99, its last quarter 0.01 above the one before."""
        mean = self.curves(cell, figure).mean(axis=0)
        *_, before, last = np.array_split(mean, 4)
        return bool(mean[-1] < _SOLVED and last.mean() - before.mean() > _NOTABLE_GAIN)
