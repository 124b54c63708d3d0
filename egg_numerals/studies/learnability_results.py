"""Pupils' curves as a table, a tidy CSV file and figures."""

from collections import defaultdict
from collections.abc import Sequence
from math import nan
from pathlib import Path

from egg_numerals.files import write_records
from egg_numerals.reports.charts import Chart, Series
from egg_numerals.reports.curves import save_charts
from egg_numerals.reports.tables import Entry, Table
from egg_numerals.results import Record
from egg_numerals.studies.bands import mean_series
from egg_numerals.studies.intervals import mean_interval
from egg_numerals.studies.learnability import Pupil, steps_to_criterion

Curve = list[Record]
# By learner, then by language, then by seed.
Curves = dict[str, dict[str, dict[int, Curve]]]

AXES = {
    "train_loss": "training loss",
    "train_acc": "training accuracy",
    "held_out_acc": "held-out accuracy",
}
LEARNER_TITLES = {
    "select": "Set-Select receiver",
    "reconstruct": "Set-Reconstruct receiver",
    "sender": "Sender",
}


def read_curves(pupils: Sequence[Pupil]) -> Curves:
    curves: Curves = defaultdict(lambda: defaultdict(dict))
    for pupil in pupils:
        curves[pupil.learner][pupil.name][pupil.options.random_seed] = pupil.curve()
    return curves


def _steps_to(criterion: float, curve: Curve) -> tuple[int, bool]:
    steps, accuracy = ([point[name] for point in curve] for name in ("steps", "train_acc"))
    return steps_to_criterion(steps, accuracy, criterion)


def criterion_table(curves: Curves, criterion: float) -> Table:
    rows: list[list[Entry]] = []
    for learner, languages in curves.items():
        for name, seeds in languages.items():
            ends = [curve[-1] for curve in seeds.values()]
            steps, reached = zip(
                *(_steps_to(criterion, own) for own in seeds.values()), strict=True
            )
            finals = [mean_interval([end.get(measure) for end in ends]) for measure in AXES]
            n_reached = sum(reached)
            rows.append([learner, name, f"{n_reached}/{len(seeds)}", mean_interval(steps), *finals])
    return Table(
        ["learner", "language", "reached", f"steps to {criterion:g}", *AXES.values()],
        rows,
        "Means over seeds, with 95% Student's t intervals. A seed that never reached the criterion "
        "counts with all its steps, so that row's mean is a lower bound.",
    )


def save_curves(curves: Curves, folder: Path) -> None:
    """Write curves.csv, and a figure for each learner."""
    points = [
        {"learner": learner, "language": name, "random_seed": seed, **point}
        for learner, languages in curves.items()
        for name, seeds in languages.items()
        for seed, curve in seeds.items()
        for point in curve
    ]
    write_records(folder / "curves.csv", points)
    for learner, languages in curves.items():
        charts = [_chart(languages, figure, LEARNER_TITLES[learner]) for figure in AXES]
        save_charts([chart for chart in charts if chart.series], folder / learner, len(charts))


def _chart(languages: dict[str, dict[int, Curve]], figure: str, title: str) -> Chart:
    def series(curve: Curve) -> Series:
        steps = [point["steps"] for point in curve]
        return Series("", steps, [point.get(figure, nan) for point in curve])

    means = [mean_series(name, [*map(series, seeds.values())]) for name, seeds in languages.items()]
    limits = (0, 1) if figure.endswith("acc") else None
    return Chart(means, "steps", AXES[figure], title, limits).without_empty_series()
