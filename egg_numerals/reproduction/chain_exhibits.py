"""Figures 4.6 and 4.8, and the grid of lessons: how languages change over generations."""

from dataclasses import replace

from egg_numerals.metrics.topographic import BANDS
from egg_numerals.reports.charts import Chart
from egg_numerals.reports.page import Section
from egg_numerals.reports.tables import Entry, Table
from egg_numerals.reproduction import published
from egg_numerals.reproduction.evidence import ends
from egg_numerals.reproduction.findings import ByPreset, Findings
from egg_numerals.reproduction.mean_curves import SHARE, charts, series
from egg_numerals.reproduction.procedures import CHAIN
from egg_numerals.reproduction.wording import PRESET_NAMES, at_cap, effort
from egg_numerals.studies.intervals import mean_interval

_BAND_COLOURS = dict(
    zip(BANDS[-2::-1], ("#440154", "#3b528b", "#21918c", "#5ec962", "#d4b400"), strict=True)
)
_PROBABILITIES = {"designed pool": "callbacks.PoolShares.", "all languages": "topsim_bands."}


def set_chains(by_preset: ByPreset) -> Section:
    (first, chain), (_, plain) = published.FIGURE_4_6.values()
    theirs = (
        f"The thesis's one run of each goes from {first} to {chain}, and to {plain} in plain play."
    )
    figure, table = _topsims(by_preset, "euclidean+edit")
    return Section("", {"figure_4_6": figure}, [theirs, _effort(by_preset)], [table])


def linear_chains(by_preset: ByPreset) -> Section:
    bands, rows = [], []
    for name, prefix in _PROBABILITIES.items():
        for preset, found in by_preset.items():
            if found.has(prefix + BANDS[0]):
                bands.append(_band_chart(found, prefix, f"{name}, {PRESET_NAMES[preset]}"))
                for band in _BAND_COLOURS:
                    theirs = published.FIGURE_4_8.get(band, (None, None))
                    ours = _ends(found, CHAIN, prefix + band)
                    rows.append([name, PRESET_NAMES[preset], band, *theirs, *ours])
    caption = (
        "As in the thesis, the first rows share out the sender's probabilities of a pool of "
        "designed languages. Its pool is not published; ours has 100, with topsims spread evenly. "
        "Nearly all goes to whichever of them happens to name its symbols as the sender does, so "
        "these rows say little about the sender's own structure. "
        "The other rows share out the probabilities of all languages, by drawing from the sender."
    )
    header = ["among", "settings", "topsim", "published first", "published last", "first", "last"]
    figure, table = _topsims(by_preset, "hamming+edit")
    figures = {"figure_4_8": bands, "figure_4_8_topsim": figure}
    return Section("", figures, [_effort(by_preset)], [Table(header, rows, caption, 2), table])


def lessons(by_preset: ByPreset) -> Section:
    note = (
        "The thesis has no such experiment. A chain's name gives the share of the meanings that is "
        "passed on, and the length of the new sender's lesson. Plain play takes all the steps that "
        f"a chain with the default lesson may take. {effort(by_preset, 'steps of play at most')}"
    )
    return Section("", notes=[note], tables=[_topsims(by_preset, "hamming+edit")[1]])


def _topsims(by_preset: ByPreset, distances: str) -> tuple[list[Chart], Table]:
    drawn, rows = [], []
    for preset, found in by_preset.items():
        # Version 0.1.0 stored Spearman's rho.
        figure = next(filter(found.has, (f"pearson.{distances}", f"topsim.{distances}")))
        drawn += charts(found, PRESET_NAMES[preset], figure, "train_acc")
        for cell in found.cells:
            accuracy, steps = _ends(found, cell, "train_acc")[1], found.finals(cell, "steps")
            end = [accuracy, mean_interval(steps), at_cap(found, cell, figure)]
            rows.append([PRESET_NAMES[preset], cell, *_ends(found, cell, figure), *end])
    header = ["settings", "training", "first", "last", "last accuracy", "steps", "at cap"]
    caption = (
        f"{distances.capitalize()} topsim of the greedy language, in the first generation and over "
        "the last tenth of them."
    )
    return drawn, Table(header, rows, caption)


def _band_chart(found: Findings, prefix: str, title: str) -> Chart:
    lines = [
        replace(series(found, CHAIN, prefix + band, band), colour=colour)
        for band, colour in _BAND_COLOURS.items()
    ]
    return Chart(lines, "generation", "probability of the topsim band", title.capitalize(), SHARE)


def _ends(found: Findings, cell: str, figure: str) -> list[Entry]:
    curves = found.curves(cell, figure)
    return [mean_interval(curves[:, 0]), mean_interval(ends(curves)[2])]


def _effort(by_preset: ByPreset) -> str:
    return (
        f"{effort(by_preset, 'steps of play a generation at most')} In plain play one pair takes "
        "the same steps as its chain, and is measured where each generation ends."
    )
