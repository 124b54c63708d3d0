from collections import defaultdict
from itertools import combinations
from statistics import fmean

import editdistance
import numpy as np
import pytest
from matplotlib.image import imread
from reports.pages import Parsed

from egg_numerals.languages import PAD, Language
from egg_numerals.meanings import MeaningSpace
from egg_numerals.reports.charts import Chart, Series
from egg_numerals.reports.curves import as_svg, draw, paper_figure
from egg_numerals.reports.message_grid import message_grid
from egg_numerals.reports.progress import progress_charts
from egg_numerals.reports.structure import distance_chart

pytestmark = pytest.mark.drawn

GAPPY = Series(r"_$\bad{$", [0, 10, 20, 30], [1, 3, None, 2], [0, 2, None, 1], [2, 4, None, 3])


def spoken_counts(n_kinds, max_count):
    counts = MeaningSpace(n_kinds, max_count).counts
    return Language(counts, counts)


def said(message):
    return message and [symbol for symbol, _ in message.tiles]


def test_matplotlib_draws_the_estimates_and_takes_labels_as_text(tmp_path):
    with paper_figure(tmp_path / "a.b", 3, 2) as figure:
        draw(axes := figure.add_subplot(), Chart([GAPPY], r"$\bad{$", "y"))
    np.testing.assert_equal(axes.lines[0].get_ydata(), [1, 3, np.nan, 2])
    bar, band = axes.collections
    assert {*map(tuple, band.get_paths()[0].vertices)} == {(0, 0), (10, 2), (10, 4), (0, 2)}
    assert bar.get_segments()[0].tolist() == [[30, 1], [30, 3]]
    assert [text.get_text() for text in axes.get_legend().get_texts()] == [GAPPY.name]
    assert imread(tmp_path / "a.b.png").shape[1] > 500
    assert b"/Type3" not in (tmp_path / "a.b.pdf").read_bytes()


@pytest.mark.parametrize("values", [[0, 0], [1, 1 + 1e-15], [-3e-7, 2e-7], [0, 5e12], [None, None]])
def test_a_chart_for_a_page_takes_any_range_and_keeps_text_as_text(values):
    drawing = Parsed(as_svg(Chart([Series("<script>", [1, 2], values)], "a & b", "y")))
    assert {"<script>", "a & b", "y"} <= set(drawing.texts)
    drawing.assert_self_contained()


def test_the_grid_has_the_first_kind_across_and_marks_held_out_meanings():
    counts = MeaningSpace(2, 2).counts
    splits = np.where((counts == [2, 1]).all(axis=1), "test", "train")
    grid = message_grid(Language(counts, counts, splits=splits))
    assert (grid.columns, grid.rows) == (["0A", "1A", "2A"], ["0B", "1B", "2B"])
    assert [said(message) for message in grid.cells[0]] == [None, ["1", "0"], ["2", "0"]]
    assert [message.is_held_out for message in grid.cells[1]] == [False, False, True]
    assert len({tile for row in grid.cells for m in row if m for tile in m.tiles}) == 3


def test_one_kind_is_laid_out_in_tens():
    grid = message_grid(spoken_counts(1, 99))
    assert (grid.rows[4], grid.columns[7], said(grid.cells[4][7])) == ("40", "+7", ["47"])


def test_a_large_language_is_shown_in_part_and_says_so():
    grid = message_grid(spoken_counts(4, 9))
    assert said(grid.cells[3][2]) == ["2", "3", "1", "1"]
    assert "also has 1C 1D. These are 100 of the 9,999 meanings" in grid.caption


def test_distances_are_those_of_every_unordered_pair():
    counts = MeaningSpace(3, 2).counts
    messages = np.random.default_rng(0).integers(0, 3, (len(counts), 4))
    messages[::2, 3] = PAD
    found = defaultdict(list)
    for (a, said_a), (b, said_b) in combinations(zip(counts, messages, strict=True), 2):
        words = (message[message != PAD].tolist() for message in (said_a, said_b))
        found[(a != b).sum()].append(editdistance.eval(*words))
    pairs, mean = distance_chart(Language(counts, messages), "hamming").series
    assert list(mean.mean) == pytest.approx([fmean(found[x]) for x in (1, 2, 3)])
    shares = {(x, y): own.count(y) / len(own) for x, own in found.items() for y in own}
    places = zip(pairs.x, pairs.mean, strict=True)
    assert dict(zip(places, pairs.sizes, strict=True)) == pytest.approx(shares)


def test_long_curves_are_thinned_and_many_counts_are_binned():
    options = {"batches_per_epoch": 6, "update_freq": 2, "n_generations": 1}
    place = {"generation": 1, "phase": "play", "mode": "train", "loss": 0.0}
    records = [place | {"epoch": n, "acc": n / 3000} for n in range(1, 3001)]
    summary = {"acc_by_count": {"train": [0.0, 1.0, None, 1.0] * 250, "test": [None] * 1000}}
    charts = progress_charts(options, records, summary)
    [curve], [by_count] = charts["accuracy"].series, charts["accuracy_by_count"].series
    assert len(curve.x) <= 501
    assert (curve.x[-1], curve.mean) == (9000, pytest.approx(np.array(curve.x) / 9000))
    assert (list(by_count.x[:3]), by_count.mean[:3]) == ([0, 2, 4], [0.5, 1.0, 0.5])
