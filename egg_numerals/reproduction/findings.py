"""What an experiment found: each seed's figures."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np
from numpy.typing import NDArray

from egg_numerals.languages import Language
from egg_numerals.meanings import MeaningSpace
from egg_numerals.reproduction.procedures import Procedure
from egg_numerals.results import Record
from egg_numerals.studies.learnability import steps_to_criterion

# Format 1 has the same shape, but its presets were other models than today's.
FORMAT = 2


@dataclass(frozen=True)
class Findings:
    """One experiment under one preset.

    `cells` hold a record for each seed: its `curve`, which maps a figure to its values over time,
    and for a game its `final` figures and, in a small space, its `messages`. `cell_flags` are what
    each setting adds to the `flags`, and for a pupil say where its language came from.
    """

    flags: Record
    seeds: Sequence[int]
    cells: Mapping[str, Sequence[Record]]
    is_quick: bool
    origin: Record
    format: int = FORMAT
    cell_flags: Mapping[str, Mapping] = field(default_factory=dict)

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

    def follows(self, experiment: Procedure, preset: str) -> bool:
        """Whether this release would train these seeds just as they were trained."""
        flags, seeds = experiment.plan(preset, self.is_quick)
        planned = FORMAT, flags, experiment.cell_flags(preset, self.is_quick)
        return (self.format, self.flags, self.cell_flags) == planned and {*self.seeds} <= {*seeds}

    def joined_to(self, earlier: Findings) -> Findings:
        """Add the other seeds of `earlier` findings, which have the same flags."""
        seeds = sorted({*earlier.seeds, *self.seeds})

        def record(cell: str, seed: int) -> Record:
            own = self if seed in self.seeds else earlier
            return own.cells[cell][own.seeds.index(seed)]

        cells = {cell: [record(cell, seed) for seed in seeds] for cell in self.cells}
        return replace(self, seeds=seeds, cells=cells, origin=going_on(earlier.origin, self.origin))

    def has(self, figure: str) -> bool:
        """Not every pupil has every figure, and nor have the findings of an earlier release."""
        return all(figure in seeds[0]["curve"] for seeds in self.cells.values())

    def curves(self, cell: str, figure: str) -> NDArray:
        """Return [seed, time], with NaN where a figure is undefined."""
        return np.array([seed["curve"][figure] for seed in self.cells[cell]], dtype=float)

    def finals(self, cell: str, figure: str) -> NDArray:
        return np.array([seed["final"].get(figure) for seed in self.cells[cell]], dtype=float)

    def languages(self, cell: str) -> list[Language]:
        counts = self.space.counts
        return [Language(counts, np.array(seed["messages"])) for seed in self.cells[cell]]

    def steps_to(self, cell: str, criterion: float, figure: str) -> tuple[NDArray, NDArray]:
        """Return each seed's steps to a criterion (or else all of them), and who got there."""
        return steps_to_criterion(self.curves(cell, "steps"), self.curves(cell, figure), criterion)


ByPreset = Mapping[str, Findings]
Stored = Mapping[Procedure, ByPreset]


def going_on(origin: Record, later: Record) -> Record:
    """Return the origin of work that was begun, with the commits that went on with it `later`."""
    commits = f"{origin['commit']} and {later['commit']}".split(" and ")
    return origin | {"commit": " and ".join(dict.fromkeys(commits))}
