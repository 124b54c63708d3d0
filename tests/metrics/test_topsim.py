import csv
import math
import tracemalloc

import editdistance
import metric_oracles as oracle
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from egg_numerals.errors import InputError
from egg_numerals.languages import PAD, Language, compositional
from egg_numerals.meanings import MeaningSpace
from egg_numerals.metrics import (
    Bleu,
    thesis_topsims,
    topographic,
    topsim,
    topsim_score,
    topsim_scores,
)

SMALL = MeaningSpace(2, 5)
EXPECTED = list(csv.DictReader((oracle.THESIS / "expected_topsim.csv").read_text().splitlines()))
ROWS = st.lists(
    st.tuples(
        st.tuples(st.integers(1, 4), st.integers(0, 4), st.integers(0, 2)),
        st.lists(st.integers(0, 3), max_size=5),
    ),
    min_size=3,
    max_size=30,
)


@pytest.mark.parametrize("row", EXPECTED, ids=lambda row: "-".join(list(row.values())[:4]))
def test_the_published_languages_get_their_scores(row):
    language = oracle.thesis_language(row["language"])
    weights = tuple(map(float, row["bleu_weights"].split()))
    distances = row["meaning_distance"], Bleu(weights) if weights else "edit"
    for correlation in ("spearman", "pearson"):
        actual = topsim(language.meanings, language.messages, *distances, correlation)
        assert actual == pytest.approx(float(row[correlation]), abs=1e-6)


@settings(max_examples=200, deadline=None, derandomize=True, database=None)
@given(
    ROWS,
    st.sampled_from(["hamming", "euclidean", "manhattan", "cosine"]),
    st.sampled_from(list(oracle.MESSAGE_ORACLES)),
    st.sampled_from(["spearman", "pearson"]),
)
def test_topsim_agrees_with_scipy_and_editdistance(rows, meaning, message, correlation):
    arguments = *zip(*rows, strict=True), meaning, message, correlation
    assert topsim(*arguments) == pytest.approx(oracle.topsim(*arguments), abs=1e-8, nan_ok=True)


def test_the_histogram_agrees_with_the_oracle_across_blocks(monkeypatch):
    monkeypatch.setattr("egg_numerals.metrics.pairs._BLOCK_ROWS", 20)
    monkeypatch.setattr("egg_numerals.metrics.pairs._BLOCK_COLUMNS", 33)
    monkeypatch.setattr(topographic, "MAX_EXACT_RANKED", 0)
    language = oracle.noisy_language(MeaningSpace(3, 4), seed=0)
    scores = topsim_scores(language)
    assert list(scores) == ["hamming+edit", "hamming+bleu", "euclidean+edit", "euclidean+bleu"]
    for name, score in scores.items():
        expected = oracle.topsim(language.meanings, language.messages.tolist(), *name.split("+"))
        assert (score.value, score.interval) == (pytest.approx(expected, abs=1e-10), None)


@pytest.mark.parametrize("distance", ["hamming", "euclidean"])
@pytest.mark.parametrize("seed", range(3))
def test_topsim_agrees_with_egg(distance, seed):
    theirs = pytest.importorskip("egg.core").TopographicSimilarity.compute_topsim
    language = oracle.noisy_language(MeaningSpace(3, 3), seed)
    pair = language.meanings, language.messages
    assert topsim(*pair, distance) == pytest.approx(theirs(*pair, distance), abs=1e-10)


@pytest.mark.parametrize("distance", ["hamming", "euclidean"])
@pytest.mark.parametrize("seed", range(3))
def test_topsim_agrees_with_emlangkit(distance, seed):
    theirs = pytest.importorskip("emlangkit").metrics.compute_topographic_similarity
    language = oracle.noisy_language(MeaningSpace(3, 3), seed)
    expected, _ = theirs(language.messages, language.meanings, distance)
    assert topsim(language.meanings, language.messages, distance) == pytest.approx(expected)


def test_own_functions_get_the_items_as_given_and_each_pair_once():
    language = oracle.thesis_language("table_4_2")
    sets = [{"A": a, "B": b} for a, b in language.meanings.tolist()]
    calls = []

    def differing_kinds(first, second):
        calls.append((first, second))
        return sum(first[kind] != second[kind] for kind in first)

    actual = topsim(sets, language.spelled(""), differing_kinds, editdistance.eval)
    assert actual == pytest.approx(0.304312, abs=1e-6)
    assert len(calls) == 35 * 34 // 2


def test_own_functions_do_not_see_padding():
    messages = np.array([[1, PAD, PAD], [1, 1, PAD], [1, 1, 1], [PAD, PAD, PAD]])
    assert topsim([1, 2, 3, 0], messages, "euclidean", lambda a, b: abs(len(a) - len(b))) == 1


def test_distances_equal_but_for_rounding_tie():
    language = oracle.noisy_language(SMALL, seed=1)
    whole, tenths = (
        topsim(language.meanings * scale + 7, language.messages, "euclidean") for scale in (1, 0.1)
    )
    assert tenths == pytest.approx(whole, abs=1e-12)


def test_every_form_of_the_same_language_scores_alike():
    torch = pytest.importorskip("torch")
    language = oracle.random_language(MeaningSpace(4, 2), seed=0, vocab_size=12)
    meanings, messages = language.meanings, language.messages
    one_hot = torch.eye(12)[messages].requires_grad_()
    forms = [one_hot, one_hot.bfloat16(), list(torch.tensor(messages)), messages.astype(float)]
    forms += [messages.tolist(), language.spelled(), np.array(language.spelled()), messages * 10**9]
    expected = oracle.topsim(meanings, messages.tolist())
    for form in forms:
        assert topsim(torch.tensor(meanings).view(-1, 2, 2), form) == pytest.approx(expected)


def test_random_languages_score_about_zero():
    languages = [oracle.random_language(SMALL, seed) for seed in range(100)]
    assert abs(np.mean([topsim(each.meanings, each.messages) for each in languages])) < 0.015


def test_a_perfect_language_scores_exactly_one():
    assert thesis_topsims(compositional(MeaningSpace(3, 9), named=True))["hamming+edit"] == 1


@pytest.mark.parametrize(
    ("meanings", "messages", "distance", "reason"),
    [
        (SMALL.counts, ["aa"] * 35, "hamming", "every message is the same"),
        (SMALL.counts, [""] * 35, "hamming", "every message is the same"),
        ([1, 1, 1], ["a", "b", "bc"], "hamming", "every meaning is the same"),
        ([1, 2, 3], ["a", "b", "bc"], "hamming", "every two meanings are equally far apart"),
        ([1], ["a"], "hamming", "fewer than 3 meanings"),
        ([[0, 0], [0, 1], [1, 1]], ["a", "b", "bc"], "cosine", "all zeros"),
        ([[1e300, 0], [0, 1], [1, 1]], ["a", "b", "bc"], "euclidean", "too large"),
        (["red", "red", "blue"], ["a", "b", "bc"], "euclidean", "categories"),
    ],
)
def test_an_undefined_score_gives_its_reason(meanings, messages, distance, reason):
    for message_distance in oracle.MESSAGE_ORACLES:
        score = topsim_score(meanings, messages, distance, message_distance)
        assert score.value is None
        assert reason in score.reason
    assert math.isnan(topsim(meanings, messages, distance))


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        (([1, 2, 3], ["a", "b"]), "each of 3 meanings, got 2"),
        (([], []), "expected meanings"),
        (([[1], [1, 2]], ["a", "b"]), "one shape"),
        (([1, np.nan, 3], "abc"), "row 1 holds a NaN"),
        (([1, 2, 3], "abc", "chebyshev"), "choose from hamming, euclidean"),
        (([1, 2, 3], "abc", "hamming", "edit", "kendall"), "choose from spearman"),
        (([1, 2, 3], "abc", lambda a, b: math.nan), "function returned a NaN"),
    ],
)
def test_bad_input_is_named(arguments, complaint):
    with pytest.raises(InputError, match=complaint):
        topsim(*arguments)


@pytest.mark.parametrize("distance", ["hamming", "cosine"])
def test_an_estimate_is_seeded_and_its_interval_holds_the_exact_score(monkeypatch, distance):
    language = oracle.noisy_language(MeaningSpace(3, 10), seed=0)
    arguments = language.meanings, language.messages, distance
    exact = topsim(*arguments)
    monkeypatch.setattr(topographic, "MAX_EXACT", 1_000)
    first, again, other = (topsim_score(*arguments, seed=seed) for seed in (0, 0, 1))
    assert first == again != other
    low, high = first.interval
    assert exact - 0.02 < low < exact < high < exact + 0.02


def test_50_000_meanings_get_an_estimate_in_bounded_memory():
    language = oracle.noisy_language(MeaningSpace(5, 8), seed=0).take(np.arange(50_000))
    tracemalloc.start()
    score = topsim_score(language.meanings, language.messages)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert score.interval is not None
    assert peak < 50e6


def test_a_score_that_hangs_on_rare_rows_claims_no_precision():
    meanings = MeaningSpace(5, 7).counts
    messages = (np.arange(len(meanings)) < 10)[:, None].astype(np.int64)
    assert topsim_score(meanings, messages).interval == (-1, 1)


def test_a_large_constant_language_is_undefined():
    meanings = MeaningSpace(5, 7).counts
    language = Language(meanings, np.zeros((len(meanings), 2), dtype=np.int64))
    assert set(thesis_topsims(language).values()) == {None}
