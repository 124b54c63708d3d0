"""Abbreviation, segmentation, reconstruction and agreement."""

from collections import Counter
from dataclasses import replace
from itertools import permutations, product
from math import isnan, log2

import editdistance
import numpy as np
import pytest
from scipy import stats

from egg_numerals import metrics
from egg_numerals.errors import InputError
from egg_numerals.languages import as_language, compositional, holistic
from egg_numerals.languages.numerals import positional_language, tally_language
from egg_numerals.meanings import MeaningSpace


def random_messages(seed, n_rows, n_symbols=3, longest=6):
    rng = np.random.default_rng(seed)
    usage = rng.dirichlet(np.ones(n_symbols), n_symbols)  # Each symbol favours some followers.
    messages = [[int(rng.integers(n_symbols))] for _ in range(n_rows)]
    for message in messages:
        for _ in range(rng.integers(longest)):
            message.append(int(rng.choice(n_symbols, p=usage[message[-1]])))
    return messages


def test_abbreviation_is_spearmans_rho_with_the_p_value_of_all_orders():
    lengths, needs = [1, 2, 1, 3, 4, 3], 1 / np.arange(1, 7) ** 2
    language = as_language(MeaningSpace(1, 6).counts, [[0] * n for n in lengths])
    found, rho = (
        metrics.abbreviation_test(language, permutations=9999),
        stats.spearmanr(needs, lengths)[0],
    )
    others = np.array([stats.spearmanr(needs, own)[0] for own in set(permutations(lengths))])
    assert found.statistic == pytest.approx(rho)
    assert found.p_value == pytest.approx(np.mean(others <= rho + 1e-9), abs=0.01)


def test_a_tally_obeys_zipf_its_mirror_defies_him_and_random_lengths_seldom_pass():
    tally = tally_language(MeaningSpace(1, 20))
    found = metrics.abbreviation_test(tally)
    assert (found.statistic, found.p_value) == (-1, 0.001)
    assert metrics.abbreviation_test(replace(tally, messages=tally.messages[::-1])).p_value == 1
    languages = (as_language(tally.meanings, random_messages(seed, 20)) for seed in range(200))
    alarms = [metrics.abbreviation_test(own, permutations=99).p_value <= 0.05 for own in languages]
    assert 0.01 < np.mean(alarms) < 0.09


def test_with_no_prior_a_corpus_gives_the_frequencies():
    corpus = as_language(None, ["a"] * 5 + ["bb"] * 3 + ["ccc"] * 2 + ["dddd"])
    assert metrics.abbreviation_test(corpus, None).statistic == -1
    assert "same length" in metrics.abbreviation_test(compositional(MeaningSpace(2, 3))).reason


def cuts(language, threshold):
    return [set(np.flatnonzero(row).tolist()) for row in metrics.boundaries(language, threshold)]


@pytest.mark.parametrize("threshold", [0, 0.3, 0.8])
@pytest.mark.parametrize("seed", range(4))
def test_boundaries_are_where_the_branching_entropy_rises(seed, threshold):
    messages = [tuple(own) for own in random_messages(seed, 60)]
    runs = Counter(m[i:j] for m in messages for j in range(len(m) + 1) for i in range(j))

    def entropy(run):
        shares = [runs[(*run, symbol)] / runs[run] for symbol in range(3)]
        return -sum(share * log2(share) for share in shares if share)

    expected = [
        {
            j
            for j in range(len(m))
            for i in range(j - 1)
            if entropy(m[i:j]) - entropy(m[i : j - 1]) > threshold + 1e-9
        }
        for m in messages
    ]
    language = as_language(None, messages)
    assert cuts(language, threshold) == expected
    pieces = metrics.segmented(language, threshold)
    assert pieces.spelled("") == language.spelled("")
    scores = metrics.segmentation_scores(language, threshold)
    assert scores["mean_boundaries"].value == pytest.approx(pieces.lengths.mean() - 1)
    assert scores["n_segments"].value == len(np.unique(pieces.messages[pieces.messages >= 0]))


@pytest.mark.parametrize("seed", range(3))
def test_boundaries_agree_with_emlangkit(seed):
    has = pytest.importorskip("emlangkit.metrics.has")
    messages = np.array([own for own in random_messages(seed, 400) if len(own) == 6])
    theirs = has.compute_boundaries(
        messages, has.compute_branching_entropy(*has.has_init(messages)), 0.2
    )
    inside = [{cut for cut in own if cut < 6} for own in theirs]  # It also cuts past the end.
    assert any(inside)
    assert cuts(as_language(None, messages), 0.2) == inside


def test_the_words_of_a_designed_language_are_found():
    first, second = ["abc", "de", "fgh", "ij"], ["klm", "no", "pq", "rst"]
    words = list(product(first, second))
    language = as_language(list(product(range(4), repeat=2)), ["".join(own) for own in words])
    pieces = metrics.segmented(language)
    assert pieces.spelled() == [" ".join(own) for own in words]
    assert metrics.topsim(pieces.meanings, pieces.messages) == pytest.approx(1)


@pytest.mark.parametrize("bag", [False, True])
@pytest.mark.parametrize("seed", range(3))
def test_tre_is_what_least_squares_leaves(seed, bag):
    counts, messages = MeaningSpace(3, 3).counts, random_messages(seed, 63)
    targets = np.zeros((63, 6, 3))
    for row, message in enumerate(messages):
        targets[row, range(len(message)), message] = 1
    targets = targets.sum(axis=1) if bag else targets.reshape(63, -1)
    parts = np.eye(4)[counts].reshape(63, -1)
    misses = targets - parts @ np.linalg.lstsq(parts, targets, rcond=None)[0]
    expected = (misses**2).sum() / targets.var(axis=0).sum() / 63
    assert metrics.tre(as_language(counts, messages), bag) == pytest.approx(expected)


def test_tre_of_designed_languages():
    space = MeaningSpace(3, 9)
    assert metrics.tre(positional_language(space, 3)) == 0
    assert metrics.tre(tally_language(space), bag=True) == 0 < metrics.tre(tally_language(space))
    # By chance, each of the 27 free parts explains one of the 998 degrees of freedom.
    assert metrics.tre(holistic(space)) == pytest.approx(1 - 27 / 998, abs=0.01)
    assert isnan(metrics.tre(compositional(MeaningSpace(1, 9))))


def test_agreement_compares_each_two_senders_by_their_spelling():
    counts = MeaningSpace(1, 30).counts
    said = [random_messages(seed, 30, longest=3) for seed in range(3)]
    pairs = [own for a, b in permutations(said, 2) for own in zip(a, b, strict=True)]
    shares = [editdistance.eval(a, b) / max(len(a), len(b)) for a, b in pairs]
    found = metrics.agreement([as_language(counts, own) for own in said])
    assert found == pytest.approx(
        {"messages": shares.count(0) / 180, "symbols": 1 - np.mean(shares)}
    )
    letters = [as_language([[1], [2]], own) for own in (["b", "c"], ["b", "a"])]
    assert metrics.agreement(letters)["messages"] == 0.5
    with pytest.raises(InputError, match="same meanings"):
        metrics.agreement([letters[0], as_language(counts, said[0])])
