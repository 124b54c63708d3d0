from itertools import product
from math import isnan, log2

import numpy as np
import pytest

from egg_numerals import metrics
from egg_numerals.languages import as_language, compositional
from egg_numerals.languages.numerals import restricted_language
from egg_numerals.meanings import MeaningSpace


def surprisal(needs, words):
    """The definition: hear a word, and guess among its meanings in proportion to their need."""
    needs = np.divide(needs, sum(needs))
    return -sum(
        p * log2(p / needs[np.equal(words, w)].sum()) for p, w in zip(needs, words, strict=True)
    )


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("prior", ["uniform", "inverse_square"])
def test_the_cost_and_the_error_are_their_definitions(seed, prior):
    counts = MeaningSpace(2, 4).counts
    words = np.random.default_rng(seed).integers(5, size=len(counts))
    needs = np.ones(24) if prior == "uniform" else 1 / counts.clip(min=1).prod(axis=1) ** 2
    found = metrics.cost_of(as_language(counts, words), prior)
    assert found.communicative_cost == pytest.approx(surprisal(needs, words))
    errors = (
        min(needs[words == word] @ abs(kind[words == word] - guess) for guess in range(5))
        for kind, word in product(counts.T, set(words))
    )
    assert found.ideal_count_error == pytest.approx(sum(errors) / needs.sum() / 2)
    assert found.least_cost <= found.communicative_cost


def test_designed_languages_have_their_known_costs():
    assert metrics.cost_of(compositional(MeaningSpace(2, 5))) == metrics.Cost(35, 0, 0, 0)
    # Half of the time it says "many", which leaves one of four counts open.
    many = metrics.cost_of(restricted_language(MeaningSpace(1, 8), 4), "uniform")
    assert (many.n_words, many.communicative_cost, many.ideal_count_error) == (
        5,
        pytest.approx(1),
        0.5,
    )
    assert many.least_cost == pytest.approx(6 / 8)


@pytest.mark.parametrize("n_words", [1, 2, 3])
@pytest.mark.parametrize(
    "needs", [np.ones(7), 1 / np.arange(1, 8) ** 2, *np.random.default_rng(0).random((4, 7))]
)
def test_the_least_cost_is_that_of_the_best_of_all_languages(needs, n_words):
    languages = product(range(n_words), repeat=6)
    best = min(surprisal(needs, [0, *words]) for words in languages)
    assert metrics.least_cost(needs, n_words) == pytest.approx(best)


@pytest.mark.parametrize("space", [MeaningSpace(1, 20), MeaningSpace(1, 99), MeaningSpace(2, 9)])
def test_beyond_the_search_a_real_language_comes_close_to_the_bound(space):
    needs = np.sort(1 / space.counts.clip(min=1).prod(axis=1) ** 2)[::-1]
    sizes, costs = metrics.frontier(compositional(space))
    assert (sizes[0], sizes[-1], costs[-1]) == (1, space.size, 0)
    for n_words, least in zip(sizes, costs, strict=True):
        loads, words = np.zeros(n_words), []
        for need in needs:  # Each meaning goes to the word that is least needed so far.
            words.append(loads.argmin())
            loads[words[-1]] += need
        assert -1e-12 < surprisal(needs, words) - least < 0.001


def test_repeated_rows_share_their_meanings_need_and_synonyms_cost_nothing():
    language = as_language([[1], [1], [1], [2], [3]], ["a", "b", "b", "c", "c"])
    assert metrics.communicative_cost(language, "uniform") == pytest.approx(2 / 3)


def test_it_is_undefined_where_the_meanings_are_no_counts():
    language = as_language([[0.5], [-1]], ["a", "b"])
    assert isnan(metrics.communicative_cost(language))
    assert "only to counts" in metrics.cost_scores(language)["least_cost"].reason
