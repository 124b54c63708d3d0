"""Charts of findings: a mean curve over the seeds for each cell."""

from dataclasses import replace

from egg_numerals.reports.charts import COLOURS, Chart, Series
from egg_numerals.reproduction.findings import Findings
from egg_numerals.studies.intervals import mean_interval
from egg_numerals.studies.learnability_results import AXES

SHARE = 0.0, 1.0
_AXES = {
    **AXES,
    "train_token_acc": "training accuracy per token",
    "held_out_token_acc": "held-out accuracy per token",
    "pearson.hamming+edit": "topsim (Hamming, edit)",
    "pearson.euclidean+edit": "topsim (Euclidean, edit)",
    "topsim.hamming+edit": "topsim (Hamming, edit; Spearman)",
    "topsim.euclidean+edit": "topsim (Euclidean, edit; Spearman)",
}
# A sort of language has one colour in every figure, and a message of length 2 is dashed.
_COLOURS = {
    "emergent": COLOURS[1],
    "emergent, reconstruct": COLOURS[1],
    "emergent, select": COLOURS[4],
    "printed": COLOURS[3],
    "compositional": COLOURS[0],
    "holistic": COLOURS[2],
    "seq2seq": COLOURS[7],
    "set2seq": COLOURS[7],
}


def charts(found: Findings, title: str, *figures: str) -> list[Chart]:
    """Draw those of `figures` that were recorded."""
    return [_chart(found, figure, title) for figure in figures if found.has(figure)]


def series(found: Findings, cell: str, figure: str, name: str) -> Series:
    times = found.curves(cell, _time(found))[0]
    return Series(name, times, *mean_interval(found.curves(cell, figure)))


def _chart(found: Findings, figure: str, title: str) -> Chart:
    lines = []
    for cell in found.cells:
        sort, _, length = cell.partition(" (")
        line = replace(series(found, cell, figure, cell), colour=_COLOURS.get(sort))
        lines.append(replace(line, style="dashed") if length == "2)" else line)
    limits = None if figure == "train_loss" else SHARE
    return Chart(lines, _time(found), _AXES[figure], title[0].upper() + title[1:], limits)


def _time(found: Findings) -> str:
    return "generation" if found.is_chain else "steps"
