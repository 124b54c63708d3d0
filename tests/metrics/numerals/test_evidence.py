"""The scores, against slower and plainer ways to compute them."""

import numpy as np
import pytest
from scipy.stats import entropy

from egg_numerals.languages import Language
from egg_numerals.languages.numerals import ordinal_language, positional_language
from egg_numerals.meanings import MeaningSpace
from egg_numerals.metrics.numerals import read_numerals


def one_hot(table):
    return np.hstack([column[:, None] == np.unique(column) for column in table.T]).astype(float)


def error_of_the_average(words):
    others = [np.delete(words, row, axis=0).mean(axis=0) for row in range(len(words))]
    return np.square(words - others).sum()


def test_the_fit_of_digits_is_that_of_leaving_each_count_out():
    # In a full grid of digits, generalised cross-validation equals leave-one-out.
    counts = np.arange(36)
    digits = np.column_stack(np.divmod(counts, 6))
    messages = digits + np.array([0, 6])
    messages[[4, 17, 30], [1, 0, 1]] = 7, 0, 11
    design, words = one_hot(digits), one_hot(messages)
    error = 0
    for row in counts:
        parts = np.linalg.lstsq(np.delete(design, row, 0), np.delete(words, row, 0), rcond=None)[0]
        error += np.square(words[row] - design[row] @ parts).sum()
    evidence = read_numerals(Language(counts[:, None], messages)).kinds[0].evidence
    expected = 1 - error / error_of_the_average(words)
    assert evidence["positional"].score == pytest.approx(expected, abs=1e-5)


def test_the_fit_of_neighbours_is_that_of_averaging_them():
    language = ordinal_language(MeaningSpace(1, 20))
    words = one_hot(language.messages)
    predicted = np.vstack([words[1], (words[:-2] + words[2:]) / 2, words[-2]])
    expected = 1 - np.square(words - predicted).sum() / error_of_the_average(words)
    evidence = read_numerals(language).kinds[0].evidence
    assert evidence["ordinal"].score == pytest.approx(expected, abs=1e-5)


def test_few_counts_get_an_exact_p_value():
    evidence = read_numerals(ordinal_language(MeaningSpace(1, 6))).kinds[0].evidence
    assert evidence["ordinal"].p_value == 2 / 720  # the true order and its reverse


def test_a_carrier_reports_the_mutual_information():
    language = positional_language(MeaningSpace(2, 9), 4)
    carriers = read_numerals(language).positions.carriers
    assert len(carriers) == 4
    for carrier in carriers:
        counts = language.meanings[:, language.kinds.index(carrier.kind)]
        table = one_hot(language.messages[:, [carrier.position - 1]]).T @ one_hot(counts[:, None])
        bits = [entropy(part, base=2) for part in (table.sum(0), table.sum(1), table.ravel())]
        assert carrier.evidence.score == pytest.approx(bits[0] + bits[1] - bits[2])
        assert carrier.share == pytest.approx(1)
