"""What an experiment found: each seed's figures, in a file small enough to keep in git."""

import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from egg_numerals.errors import InputError
from egg_numerals.files import write_text
from egg_numerals.languages import Language
from egg_numerals.meanings import MeaningSpace
from egg_numerals.reproduction.experiments import Experiment
from egg_numerals.results import FORMAT, Record

PRESETS = ("tuned", "thesis")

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
        has_reached = accuracy >= criterion
        return np.where(has_reached, steps, steps[..., -1:]).min(axis=2), has_reached.any(axis=2)

    def is_improving(self, cell: str, figure: str) -> bool:
        """Whether the mean curve ends under 0.99, its last quarter 0.01 above the one before."""
        mean = self.curves(cell, figure).mean(axis=0)
        *_, before, last = np.array_split(mean, 4)
        return bool(mean[-1] < _SOLVED and last.mean() - before.mean() > _NOTABLE_GAIN)


@dataclass(frozen=True)
class Archive:
    """The findings in a reproduction's folder. Its report is drawn from these alone."""

    folder: Path

    @property
    def work(self) -> Path:
        """Where the runs and the pupils are, for a resume. It is large, and safe to delete."""
        return self.folder / "work"

    def of(self, experiment: Experiment) -> dict[str, Findings]:
        """Return an experiment's findings, by the presets under which it has been run."""
        paths = {preset: self._path(experiment, preset) for preset in PRESETS}
        return {preset: _read(path) for preset, path in paths.items() if path.exists()}

    def check_fits(self, is_quick: bool, must_hold_some: bool = False) -> None:
        """Refuse a folder that is something else's, or would mix quick results with full ones."""
        if self.folder.is_file():
            raise InputError(f"{self.folder} is a file, and a reproduction needs a folder")
        stored = [_read(path) for path in self.folder.glob("data/*-*.json")]
        if any(findings.is_quick != is_quick for findings in stored):
            held, advice = ("full", "leave out") if is_quick else ("quick", "give")
            raise InputError(
                f"{self.folder} holds a {held} run: {advice} --quick, or choose another folder"
            )
        if must_hold_some and not stored:
            raise InputError(f"{self.folder} holds no results yet")
        if not stored and set(self.folder.glob("*")) - {self.work, self.folder / "data"}:
            raise InputError(f"{self.folder} holds other files: choose another folder with --out")

    def keep(self, experiment: Experiment, preset: str, findings: Findings) -> None:
        """Store findings. If the same ones are there already, they keep their origin."""
        old = self.of(experiment).get(preset)
        if old and (old.flags, old.cells) == (findings.flags, findings.cells):
            return
        path = self._path(experiment, preset)
        path.parent.mkdir(parents=True, exist_ok=True)
        stored = {"format": FORMAT, **asdict(findings)}
        write_text(path, json.dumps(stored, separators=(",", ":")) + "\n")

    def _path(self, experiment: Experiment, preset: str) -> Path:
        return self.folder / "data" / f"{experiment.name}-{preset}.json"


def _read(path: Path) -> Findings:
    try:
        stored: Any = json.loads(path.read_bytes())
        if (found := stored.pop("format")) != FORMAT:
            raise ValueError(f"its format is {found!r}, not {FORMAT}")
        return Findings(**stored)
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise InputError(f"{path} is damaged ({error}): delete it, and run its item") from None
