"""A study's results: a row for each run, and the means over seeds for each cell."""

from collections.abc import Sequence
from pathlib import Path

from egg_numerals.errors import InputError
from egg_numerals.files import refuse_foreign, write_csv
from egg_numerals.reports.tables import Entry, Table
from egg_numerals.results import flatten
from egg_numerals.studies.intervals import mean_interval
from egg_numerals.studies.study import Run, Study, spelled

HEADLINE = ("train_acc", "test_acc", "topsim.hamming+edit", "topsim.euclidean+edit")
FEW_SEEDS = 5
_CAPTION = "Means over seeds, with 95% bootstrap intervals."


def measures_of(run: Run) -> dict[str, float]:
    """Return the numbers in a run's summary, by names such as `topsim.hamming+edit`."""
    return {name: n for name, n in flatten(run.summary).items() if isinstance(n, int | float)}


def measure_names(study: Study) -> list[str]:
    return list(dict.fromkeys(name for run in study.runs for name in measures_of(run)))


def check_replaceable(folder: Path) -> None:
    """Refuse a folder in which a summary would overwrite anything but an earlier one."""
    marks = {"results.csv": "random_seed,status,", "table.md": _CAPTION, "table.tex": _CAPTION}
    refuse_foreign(folder, marks, lambda path: marks[path.name].encode() in path.read_bytes())


def write_results(study: Study, path: Path) -> None:
    """Write a CSV file with a row for each run, failed ones too, and a column for each variable."""
    axes, names = study.axes, measure_names(study)
    rows: list[list] = [
        [*axes, "random_seed", "status", *names, "engine", "run_dir", "error", "shortfall"]
    ]
    for run in study.runs:
        results = [run.status, *map(measures_of(run).get, names), run.summary.get("engine")]
        folder = str(run.folder.path) if run.folder else ""
        rows.append(
            [
                *map(run.labels.get, axes),
                run.seed,
                *results,
                folder,
                run.error,
                run.summary.get("shortfall"),
            ]
        )
    write_csv(path, rows)


def mean_table(study: Study, names: Sequence[str] = ()) -> Table:
    """Tabulate the named measures, by default the accuracies and two topsims."""
    known, axes, cells = measure_names(study), study.axes, study.cells()
    if known and (unknown := [name for name in names if name not in known]):
        raise InputError(f"no run has the measure {unknown[0]!r}: choose from {', '.join(known)}")
    names = names or [name for name in HEADLINE if name in known]
    rows: list[list[Entry]] = []
    partial = set()
    for labels, runs in cells:
        rows.append([*(spelled(labels.get(axis, "")) for axis in axes), len(runs)])
        for name in names:
            values = [own[name] for own in map(measures_of, runs) if name in own]
            rows[-1].append(mean_interval(values) if values else None)
            if 0 < len(values) < len(runs):
                partial.add(name)
    caption = [_CAPTION]
    if any(1 < len(runs) < FEW_SEEDS for _, runs in cells):
        caption.append(f"With fewer than {FEW_SEEDS} seeds, an interval is too narrow.")
    if partial:
        caption.append(f"Seeds with no value are left out of {', '.join(sorted(partial))}.")
    if n_short := sum(bool(run.summary.get("shortfall")) for run in study.runs):
        caption.append(f"Runs far short of what their channel allows: {n_short} (see results.csv).")
    if study.failed:
        caption.append(f"Runs with no result: {len(study.failed)} of {len(study.runs)}.")
    return Table([*axes, "seeds", *names], rows, " ".join(caption))
