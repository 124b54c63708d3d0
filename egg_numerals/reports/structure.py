"""What a report says about a language: its distances and its economy."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import cycle

import numpy as np
from numpy.typing import NDArray

from egg_numerals.languages import Language
from egg_numerals.metrics import meaning_distance_matrix, message_distance_matrix
from egg_numerals.metrics.numerals import Economy, economy
from egg_numerals.reports.charts import COLOURS, Chart, Series
from egg_numerals.reports.page import Section
from egg_numerals.reports.tables import Table

MAX_PAIRED_MEANINGS = 500
DISTANCES_NOTE = (
    f"The distances are between all meanings, or a seeded sample of {MAX_PAIRED_MEANINGS}, taken "
    "in pairs. A dot's area is its share of the pairs in its column."
)
_MOST_BINS = 14
_MOST_NAMED = 10
_BESIDE_COLOUR = "#909090"


def distance_figure(language: Language) -> list[Chart]:
    """Plot the messages' distances against each distance of meanings, unless all are the same."""
    rng, n_paired = np.random.default_rng(0), min(len(language), MAX_PAIRED_MEANINGS)
    paired = language.take(rng.choice(len(language), n_paired, replace=False))
    # With one kind, every two meanings are at Hamming distance 1.
    distances = ["hamming", "euclidean"] if len(language.kinds) > 1 else ["euclidean"]
    charts = (distance_chart(paired, distance) for distance in distances)
    return [chart for chart in charts if not chart.is_flat]


def distance_chart(language: Language, meaning_distance: str) -> Chart:
    """Plot message distance against meaning distance, over all unordered pairs of rows."""
    pairs = np.triu_indices(len(language), 1)
    x = _binned(meaning_distance_matrix(language.meanings, meaning_distance)[pairs])
    y = message_distance_matrix(language.messages, "edit")[pairs].astype(np.int64)
    columns, column_of = np.unique(x, return_inverse=True)
    tally = np.zeros((len(columns), y.max() + 1))
    np.add.at(tally, (column_of, y), 1)
    shares = tally / tally.sum(axis=1, keepdims=True)
    across, up = np.nonzero(shares)
    series = [
        Series("pairs", columns[across], up, style="points", sizes=shares[across, up]),
        Series("mean", columns, shares @ np.arange(shares.shape[1])),
    ]
    name = meaning_distance.title()
    x_label = f"{name} distance between meanings{', rounded' * (meaning_distance != 'hamming')}"
    return Chart(series, x_label, "edit distance between messages", f"Edit against {name} distance")


def _binned(distances: NDArray) -> NDArray:
    width = np.ceil(distances.max() / _MOST_BINS)
    return np.round(distances / width) * width


def economy_section(
    emergent: Mapping[str, Sequence[Economy]], beside: Mapping[str, Language]
) -> Section:
    """Plot lexicon size against mean length, for groups of runs and for other languages."""
    others = {name: economy(language) for name, language in beside.items()}
    backdrop = _points("other languages", list(others.values()), _BESIDE_COLOUR)
    if len(others) <= _MOST_NAMED:
        backdrop = replace(backdrop, labels=list(others))
    groups = [_points(*group, colour) for group, colour in zip(emergent.items(), cycle(COLOURS))]
    labels = "lexicon size (symbols in use)", "mean message length", "Length against lexicon size"
    panels = [groups[start : start + len(COLOURS)] for start in range(0, len(groups), len(COLOURS))]
    charts = [
        Chart([backdrop, *panel], *labels).without_empty_series()
        for panel in panels
        if any(np.size(group.x) for group in panel)
    ]
    note = (
        "Each point is one language, and some coincide. A mean length is over the language's own "
        "meanings, with a count n needed in proportion to 1/n², so compare languages that cover "
        "the same counts."
    )
    rows: list = [
        [name, len(beside[name]), own.lexicon_size, own.mean_length] for name, own in others.items()
    ]
    header = ["language", "meanings", "lexicon size", "mean length"]
    details = {"The other languages": Table(header, rows)} if rows else {}
    return Section("Lexicon size and length", {"economy": charts}, [note], details=details)


def _points(name: str, economies: Sequence[Economy], colour: str) -> Series:
    sizes, lengths = [e.lexicon_size for e in economies], [e.mean_length for e in economies]
    return Series(name, sizes, lengths, style="points", colour=colour)
