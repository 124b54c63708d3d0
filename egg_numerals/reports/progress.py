"""Charts of one run's records and summary. A study averages these same charts over its seeds."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from math import ceil, log2, nan
from statistics import fmean

from egg_numerals.reports.charts import MAX_MARKED_POINTS, Chart, Series
from egg_numerals.reports.words import TOPSIMS
from egg_numerals.results import Record, flatten

MAX_POINTS = 500

_SHARE = 0.0, 1.0
_MODES = {"train": "training", "validation": "validation"}
_PARTS = {"train": "trained on", "test": "held out"}


def progress_charts(
    options: Record, records: Sequence[Record], summary: Record
) -> dict[str, Chart]:
    """Return the charts that this run has figures for, by the names of their files."""
    charts = {
        **_learning(options, records),
        **_generations([record for record in records if record["mode"] == "language"]),
        "accuracy_by_count": _by_count(summary.get("acc_by_count") or {}),
    }
    drawn = {name: chart.without_empty_series() for name, chart in charts.items()}
    return {name: chart for name, chart in drawn.items() if chart.series}


def _learning(options: Record, records: Sequence[Record]) -> dict[str, Chart]:
    played = [r for r in records if r["phase"] == "play" and r["mode"] in _MODES]
    last = [r for r in played if r["generation"] == played[-1]["generation"]]
    steps_per_epoch = options["batches_per_epoch"] // options["update_freq"]
    x_label = "steps of play in the last generation" if options["n_generations"] > 1 else "steps"

    def curves(figure: str) -> list[Series]:
        kept = {name: _thinned([r for r in last if r["mode"] == m]) for m, name in _MODES.items()}
        return [
            Series(name, [r["epoch"] * steps_per_epoch for r in own], [r[figure] for r in own])
            for name, own in kept.items()
        ]

    return {
        "accuracy": Chart(curves("acc"), x_label, "accuracy", "Accuracy", _SHARE),
        "loss": Chart(curves("loss"), x_label, "loss", "Loss"),
    }


def _thinned(records: list[Record]) -> list[Record]:
    if len(records) <= MAX_POINTS:
        return records
    # Powers of two, so that runs of different lengths keep the same steps.
    stride = 2 ** ceil(log2(len(records) / MAX_POINTS))
    return [*records[:-1:stride], records[-1]]


def _generations(records: Sequence[Record]) -> dict[str, Chart]:
    if len(records) < 2:
        return {}
    rows = [flatten(record) for record in records]

    def chart(names: Mapping[str, str], y_label: str, title: str, is_share: bool = True) -> Chart:
        x = [row["generation"] for row in rows]
        series = [Series(name, x, [row.get(key) for row in rows]) for key, name in names.items()]
        return Chart(series, "generation", y_label, title, _SHARE if is_share else None)

    topsims = {key: words.removeprefix("topsim (")[:-1] for key, words in TOPSIMS.items()}
    bands = {f"topsim_bands.{name}": name for name in records[0].get("topsim_bands") or ()}
    accuracies = {f"{part}_acc": name for part, name in _PARTS.items()}
    return {
        "topsim_by_generation": chart(topsims, "topsim", "Topsim", is_share=False),
        "accuracy_by_generation": chart(accuracies, "accuracy", "Accuracy after play"),
        "topsim_bands": chart(bands, "probability", "Probability by topsim band"),
    }


def _by_count(accuracies: Record) -> Chart:
    series = []
    for part, own in accuracies.items():
        width = ceil(len(own) / MAX_POINTS)
        starts = range(0, len(own), width)
        known = [[acc for acc in own[n : n + width] if acc is not None] for n in starts]
        means = [fmean(values) if values else nan for values in known]
        line = Series(_PARTS[part], starts, means)
        series.append(line if len(own) <= MAX_MARKED_POINTS else replace(line, style="points"))
    return Chart(series, "count", "accuracy", "Accuracy by count", _SHARE)
