"""The forms in which meanings, messages and distances reach the metrics from Python."""

from dataclasses import replace
from itertools import product

import editdistance
import numpy as np
import pytest
import torch
from scipy.spatial.distance import pdist, squareform
from scipy.stats import spearmanr

from egg_numerals import metrics
from egg_numerals.errors import InputError
from egg_numerals.languages import Language, as_language

RNG = np.random.default_rng(0)
COUNTS = np.array(list(product(range(4), range(5))))
ONE_HOT = np.hstack([np.eye(4)[COUNTS[:, 0]], np.eye(5)[COUNTS[:, 1]]])
WORDS = ["ptkm"[a] + "aeiou"[b] + RNG.choice(list("xe")) for a, b in COUNTS]
EDITS = pdist(np.array(WORDS)[:, None], lambda a, b: editdistance.eval(a[0], b[0]))


def test_one_hot_meanings_get_one_answer_everywhere():
    plain = as_language(COUNTS, WORDS)
    for language in (as_language(ONE_HOT, WORDS), Language(ONE_HOT, plain.messages)):
        assert language.meanings.tolist() == COUNTS.tolist()
        assert metrics.posdis(language) == metrics.posdis(plain) > 0.5
        assert metrics.thesis_topsims(language) == metrics.thesis_topsims(plain)
    expected = spearmanr(pdist(COUNTS), EDITS).statistic
    assert metrics.topsim(ONE_HOT, WORDS, "euclidean") == pytest.approx(expected)
    assert len(as_language(ONE_HOT, WORDS, keep_one_hot=True).kinds) == 9


def test_a_part_of_a_language_of_counts_is_not_taken_for_one_hot():
    counts = np.array(list(product(range(2), repeat=3)))
    assert Language(counts, counts).take(np.array([1, 2, 4])).meanings.shape == (3, 3)


def test_a_function_gets_the_same_items_in_every_metric():
    def vowels_apart(first, second):
        return abs(sum(map("aeiou".count, first)) - sum(map("aeiou".count, second))) + (
            first[0] != second[0]
        )

    def by_name(first, second):
        return abs(first["a"] - second["a"])

    meanings = [{"a": a, "b": b} for a, b in COUNTS.tolist()]
    language, distances = as_language(meanings, WORDS), (by_name, vowels_apart)
    expected = metrics.topsim(meanings, WORDS, *distances)
    assert metrics.mantel_test(language, *distances).statistic == pytest.approx(expected)
    assert metrics.topsim_scores(language, {"own": distances})["own"].value == pytest.approx(
        expected
    )
    backwards = replace(language, messages=language.messages[::-1])
    expected = metrics.topsim(meanings, WORDS[::-1], *distances)
    assert metrics.mantel_test(backwards, *distances).statistic == pytest.approx(expected)


def test_a_matrix_stands_for_a_distance_everywhere():
    rated, language = pdist(RNG.random((20, 3))), as_language(COUNTS, WORDS)
    expected = pytest.approx(spearmanr(rated, EDITS).statistic)
    assert metrics.topsim(COUNTS, WORDS, squareform(rated)) == expected
    assert metrics.topsim(None, None, squareform(rated).tolist(), squareform(EDITS)) == expected
    assert metrics.mantel_test(language, squareform(rated)).statistic == expected
    assert metrics.mantel_test(as_language(None, WORDS), squareform(rated)).statistic == expected
    by_name = metrics.same_concept_test(language, "edit")
    assert metrics.same_concept_test(language, squareform(EDITS)) == by_name


@pytest.mark.parametrize(
    ("matrix", "complaint"),
    [
        (np.zeros((3, 3)), r"expected distances \[20, 20\], got \[3, 3\]"),
        (np.triu(squareform(EDITS)), "not symmetric"),
        (1 - squareform(EDITS) / 3, "similarities"),
        (np.full((20, 20), np.nan), "NaN"),
    ],
)
def test_what_is_no_matrix_of_distances_is_refused(matrix, complaint):
    with pytest.raises(InputError, match=complaint):
        metrics.topsim(COUNTS, WORDS, matrix)


def test_the_z_score_is_that_of_shuffled_topsims():
    shuffled = [spearmanr(pdist(RNG.permutation(COUNTS)), EDITS).statistic for _ in range(2000)]
    expected = (spearmanr(pdist(COUNTS), EDITS).statistic - np.mean(shuffled)) / np.std(shuffled)
    test = metrics.mantel_test(as_language(COUNTS, WORDS), "euclidean")
    assert test.z_score == pytest.approx(expected, rel=0.1)


def test_views_of_a_dict_and_nested_tuples_are_read():
    words = {((a,), (b, 0)): word for (a, b), word in zip(COUNTS.tolist(), WORDS, strict=True)}
    assert metrics.topsim(words.keys(), words.values()) == metrics.topsim(COUNTS, WORDS)
    ragged = [(a, (b, 0)) for a, b in COUNTS.tolist()]
    assert metrics.topsim(ragged, iter(WORDS)) == metrics.topsim(COUNTS, WORDS)


def test_real_valued_meanings_have_no_discrete_scores():
    language = as_language(embeddings := RNG.normal(size=(20, 30)).round(2), WORDS)
    assert "euclidean" in metrics.topsim_score(embeddings, WORDS).reason
    assert "real-valued" in metrics.mantel_test(language).reason
    assert np.isnan([metrics.posdis(language), metrics.mutual_information(language)]).all()
    assert metrics.topsim(COUNTS / 4, WORDS) == metrics.topsim(COUNTS, WORDS)  # Levels of a grid.


@pytest.mark.parametrize(
    "form",
    [
        lambda ids: [list(row) for row in torch.tensor(ids)],
        lambda ids: [[*row, -1] for row in ids.tolist()],
        lambda ids: np.eye(9)[ids].tolist(),
        lambda ids: list(torch.eye(9)[ids]),
        lambda ids: np.array([[" ".join(map(str, row))] for row in ids], dtype=object),
        lambda ids: np.array([[*map(str, row), ""] for row in ids]),
    ],
)
def test_messages_read_alike_in_any_container(form):
    assert as_language(COUNTS, form(COUNTS)).spelled() == as_language(COUNTS, COUNTS).spelled()


def test_meanings_may_be_printed_lists_but_hold_no_none():
    assert as_language(list(map(str, COUNTS.tolist())), WORDS).meanings.tolist() == COUNTS.tolist()
    with pytest.raises(InputError, match="holds None"):
        as_language([(a or None, b) for a, b in COUNTS], WORDS)
