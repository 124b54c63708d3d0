"""A study's runs, as they stand on disk."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from egg_numerals.errors import InputError
from egg_numerals.files import write_text
from egg_numerals.results import Record, RunFolder, flatten, unused_name
from egg_numerals.studies.grids import Label

MANIFEST, FORMAT = "study.json", 1
UNFINISHED = "it has not finished"
_NO_MEASURES = "engine", "shortfall", "undefined", "topsim_undefined"
_PLACE = "generation", "phase", "epoch", "steps", "mode"


@dataclass(frozen=True)
class Run:
    """One seed of one cell. Until it has a `summary`, `error` says why not."""

    labels: Mapping[str, Label]
    seed: int | None
    folder: RunFolder | None
    summary: Record = field(default_factory=dict)
    error: str = ""

    @classmethod
    def read(
        cls, labels: Mapping[str, Label], seed: int | None, folder: RunFolder, error: str = ""
    ) -> Run:
        """Take the summary from the folder, or else give `error` as the reason."""
        if not folder.is_finished:
            return cls(labels, seed, folder, error=error or UNFINISHED)
        try:
            folder.config(), folder.records()
            return cls(labels, seed, folder, folder.summary())
        except InputError as damage:
            return cls(labels, seed, folder, error=str(damage))

    @cached_property
    def measures(self) -> dict[str, Any]:
        """The summary's numbers and categories, by names such as `topsim.hamming+edit`."""
        return _measures(self.summary)

    @property
    def status(self) -> str:
        return {"": "finished", UNFINISHED: "unfinished"}.get(self.error, "failed")

    @property
    def name(self) -> str:
        seed = [] if self.seed is None else [f"seed {self.seed}"]
        return ", ".join(filter(None, [describe(self.labels), *seed])) or "a run"


@dataclass(frozen=True)
class Study:
    path: Path
    runs: Sequence[Run]

    @property
    def axes(self) -> list[str]:
        return list(dict.fromkeys(name for run in self.runs for name in run.labels))

    @property
    def failed(self) -> list[Run]:
        """The runs with no result."""
        return [run for run in self.runs if run.error]

    def measure_names(self) -> list[str]:
        return list(dict.fromkeys(name for run in self.runs for name in run.measures))

    def results(self) -> list[Record]:
        """Return a row for each run, failed ones too. `pandas.DataFrame` takes it as it is."""
        axes, names = self.axes, self.measure_names()
        return [
            {
                **_identity(run, axes),
                "status": run.status,
                **{unused_name(name, axes): run.measures.get(name) for name in names},
                "engine": run.summary.get("engine"),
                "run_dir": str(run.folder.path) if run.folder else "",
                "error": run.error,
                "shortfall": run.summary.get("shortfall"),
            }
            for run in self.runs
        ]

    def curve_columns(self) -> list[str]:
        """The columns of `curves` that say whose record a row is, and of when."""
        return [*self.axes, "random_seed", *_PLACE]

    def curves(self) -> list[Record]:
        """Return a row for each record of each finished run whose folder is still there."""
        rows, axes = [], self.axes
        for _, runs in self.cells():
            for run in runs:
                for record in run.folder.records() if run.folder else ():
                    own = {unused_name(name, axes): n for name, n in _measures(record).items()}
                    rows.append(_identity(run, axes) | own)
        return rows

    def cells(self) -> list[tuple[Mapping[str, Label], list[Run]]]:
        """Return each cell's labels and its finished runs, by rising seed."""
        cells: dict[tuple, tuple[Mapping[str, Label], dict]] = {}
        for run in self.runs:
            _, by_seed = cells.setdefault(tuple(run.labels.items()), (run.labels, {}))
            if not run.error:
                by_seed[run.seed] = run  # The same seed twice is no second opinion.
        return [
            (labels, sorted(by_seed.values(), key=lambda run: run.seed or 0))
            for labels, by_seed in cells.values()
        ]


def _measures(record: Record) -> dict[str, Any]:
    return {
        name: value
        for name, value in flatten(record).items()
        if isinstance(value, int | float | str) and name.partition(".")[0] not in _NO_MEASURES
    }


def _identity(run: Run, axes: Sequence[str]) -> Record:
    return {axis: run.labels.get(axis) for axis in axes} | {"random_seed": run.seed}


def describe(labels: Mapping[str, Label]) -> str:
    return ", ".join(f"{name}={spelled(label)}" for name, label in labels.items())


def spelled(label: Label) -> str:
    """Write a label as a grid does."""
    return label if isinstance(label, str) else json.dumps(label)


def write_manifest(study: Study) -> None:
    """List the runs, so that the study can be read without its grid, wherever it is moved to."""
    runs = [
        {
            "labels": run.labels,
            "seed": run.seed,
            "folder": run.folder.path.relative_to(study.path).as_posix(),
            "error": run.error,
        }
        for run in study.runs
        if run.folder
    ]
    write_text(study.path / MANIFEST, json.dumps({"format": FORMAT, "runs": runs}, indent=1) + "\n")


def read_manifest(path: Path) -> Study:
    try:
        manifest = json.loads((path / MANIFEST).read_bytes())
        if manifest["format"] != FORMAT:
            raise ValueError(f"its format is {manifest['format']!r}, not {FORMAT}")
        for run in manifest["runs"]:
            labels = dict(run["labels"]).values()
            if not isinstance(run["seed"], int) or not all(isinstance(x, Label) for x in labels):
                raise ValueError("a seed or a label is of the wrong type")
        runs = [
            Run.read(
                dict(run["labels"]), run["seed"], RunFolder(path / run["folder"]), run["error"]
            )
            for run in manifest["runs"]
        ]
    except (ValueError, KeyError, TypeError) as error:
        raise InputError(
            f"{path / MANIFEST} is not the run list of a study ({error}): if it was one, delete "
            "it and run the grid again, which finds the finished runs"
        ) from None
    return Study(path, runs)
