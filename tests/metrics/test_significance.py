from itertools import combinations, permutations

import metric_oracles as oracle
import numpy as np
import pytest
from scipy.spatial.distance import squareform
from scipy.stats import rankdata, spearmanr

from egg_numerals.languages import Language, as_language, compositional
from egg_numerals.meanings import MeaningSpace
from egg_numerals.metrics import Bleu, mantel_test, same_concept_test, same_concept_tests

SMALL = MeaningSpace(2, 5)
TABLE_4_6 = {
    "compositional": ["0.96 7.84e-39", "0.28 2.01e-02", "0.28 2.01e-02"],
    "table_4_2": ["0.27 2.42e-02", "0.26 2.74e-02", "0.33 5.07e-03"],
    "table_4_3": ["0.29 1.49e-02", "0.38 1.16e-03", "0.38 1.06e-03"],
}


@pytest.mark.parametrize("name", TABLE_4_6)
def test_the_published_procedure_gives_table_4_6(name):
    tests = same_concept_tests(oracle.thesis_language(name), procedure="published").values()
    assert [f"{test.statistic:.2f} {test.p_value:.2e}" for test in tests] == TABLE_4_6[name]


@pytest.mark.parametrize(
    "language", [oracle.thesis_language("table_4_2"), oracle.noisy_language(MeaningSpace(3, 3), 0)]
)
def test_the_sound_test_contrasts_all_pairs_and_no_self_pairs(language):
    rows = zip(language.meanings.tolist(), language.messages.tolist(), strict=True)
    pairs = [
        (set(a).isdisjoint(b), oracle.bleu(first, second, ("0", "1")))
        for (a, first), (b, second) in combinations(rows, 2)
        if sorted(a) == sorted(b) or set(a).isdisjoint(b)
    ]
    expected = spearmanr(*zip(*pairs, strict=True)).statistic
    assert same_concept_test(language, Bleu.of_order(2)).statistic == pytest.approx(expected)


@pytest.mark.parametrize("test", [mantel_test, same_concept_test])
def test_about_5_percent_of_random_languages_are_significant(test):
    p_values = [
        test(oracle.random_language(SMALL, seed), permutations=39, seed=seed).p_value
        for seed in range(500)
    ]
    assert 0.03 <= np.mean(np.array(p_values) <= 0.05) <= 0.07


def test_the_published_procedure_calls_too_many_random_languages_significant():
    p_values = [
        same_concept_test(oracle.random_language(SMALL, seed), procedure="published").p_value
        for seed in range(200)
    ]
    assert np.mean(np.array(p_values) <= 0.05) > 0.12


def test_mantel_approaches_the_p_value_of_all_permutations():
    language = oracle.noisy_language(MeaningSpace(2, 2), seed=3, noise=0.5).take(np.arange(6))
    meaning = squareform(rankdata(oracle.meaning_pairs(language.meanings, "hamming")))
    message = squareform(rankdata(oracle.message_pairs(language.messages.tolist(), "edit")))
    sums = [(meaning * message[np.ix_(order, order)]).sum() for order in permutations(range(6))]
    expected = np.mean(np.array(sums) >= sums[0])
    result = mantel_test(language, permutations=5_000)
    assert 0.03 < expected < 0.97
    assert result.p_value == pytest.approx(expected, abs=0.02)
    assert result.statistic == pytest.approx(oracle.topsim(language.meanings, language.messages))


@pytest.mark.parametrize("test", [mantel_test, same_concept_test])
def test_a_large_language_is_tested_on_a_seeded_subsample(test):
    language = oracle.noisy_language(MeaningSpace(2, 99), seed=0)
    first, again, other = (test(language, permutations=99, seed=seed) for seed in (0, 0, 1))
    assert (first.p_value, first.n_meanings, first.is_subsample) == (0.01, 300, True)
    assert first == again != other


@pytest.mark.parametrize("test", [mantel_test, same_concept_test])
def test_repeating_or_reordering_rows_adds_no_evidence(test):
    language = oracle.random_language(SMALL, seed=0)
    repeated = language.take(np.tile(np.arange(35)[::-1], 5))
    assert test(repeated, permutations=99) == test(language, permutations=99)


@pytest.mark.parametrize("test", [mantel_test, same_concept_test])
def test_a_constant_language_has_no_p_value(test):
    result = test(as_language(SMALL.counts, ["aa"] * 35))
    assert (result.statistic, result.p_value) == (None, None)
    assert "message" in result.reason


@pytest.mark.parametrize(
    ("language", "procedure", "reason"),
    [
        (compositional(MeaningSpace(1, 9)), "permutation", "in another order"),
        (compositional(MeaningSpace(2, 1)), "permutation", "a count in common"),
        (Language(SMALL.counts / 3, SMALL.counts), "permutation", "not counts"),
        (compositional(MeaningSpace(3, 3)), "published", "two kinds"),
        (compositional(MeaningSpace(2, 1)), "published", "no meaning without its counts"),
        (compositional(SMALL).take(np.arange(30)), "published", "no mirror image"),
    ],
)
def test_the_concept_test_says_when_it_does_not_apply(language, procedure, reason):
    assert reason in same_concept_test(language, procedure=procedure).reason
