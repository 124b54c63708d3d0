import metric_oracles as oracle
import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.spatial.distance import squareform

from egg_numerals.errors import InputError
from egg_numerals.metrics import (
    Bleu,
    edit_distance,
    meaning_distance_matrix,
    message_distance_matrix,
)


@pytest.mark.parametrize(
    ("first", "second", "raw", "by_mean", "by_max"),
    [
        ("kitten", "sitting", 3, 6 / 13, 3 / 7),
        ([1, 2, 3], [2, 3], 1, 0.4, 1 / 3),
        ([12], [1, 2], 2, 4 / 3, 1),
        ([-1], [-2], 1, 1, 1),  # these two hash alike
        ("", "abc", 3, 2, 1),
        ("", "", 0, 0, 0),
    ],
)
def test_edit_distances_have_the_right_scale(first, second, raw, by_mean, by_max):
    assert edit_distance(first, second) == raw
    names = ("edit", "edit_by_mean_length", "edit_by_max_length")
    distances = [message_distance_matrix([first, second], name)[0, 1] for name in names]
    assert distances == pytest.approx([raw, by_mean, by_max])


def test_bleu_follows_the_example_of_section_3_3():
    assert Bleu.of_order(1)("3A2B", "2A2B") == pytest.approx(1 - 3 / 4)
    assert Bleu.of_order(2)("3A2B", "2A2B") == pytest.approx(1 - 2 / 4)
    assert Bleu()("5B5A", "1C2E") == 1


def test_messages_too_short_for_an_ngram_overlap_only_if_equal():
    trigrams = Bleu.of_order(3)
    assert [trigrams("ab", other) for other in ("ab", "ba", "a", "abc")] == [0, 1, 1, 1]


@pytest.mark.parametrize("name", oracle.MESSAGE_ORACLES)
@pytest.mark.parametrize(
    ("n_rows", "vocab_size", "max_len"), [(110, 3, 5), (25, 60_000, 9), (12, 4, 70), (5, 2, 300)]
)
def test_message_distances_match_the_oracle(name, n_rows, vocab_size, max_len):
    rng = np.random.default_rng(max_len)
    lengths = rng.integers(max_len + 1, size=n_rows)
    messages = [rng.integers(vocab_size, size=length).tolist() for length in lengths]
    expected = squareform(oracle.message_pairs(messages, name))
    assert_allclose(message_distance_matrix(messages, name), expected, atol=1e-12)


@pytest.mark.parametrize("weights", [("1",), ("0", "0", "1"), ("0.2", "0.3", "0.1", "0.9")])
def test_bleu_takes_any_weights(weights):
    rng = np.random.default_rng(0)
    messages = [rng.integers(3, size=rng.integers(6)).tolist() for _ in range(25)]
    expected = [[oracle.bleu(a, b, weights) for b in messages] for a in messages]
    actual = message_distance_matrix(messages, Bleu(tuple(map(float, weights))))
    assert_allclose(np.triu(actual, 1), np.triu(expected, 1), atol=1e-12)


@pytest.mark.parametrize("weights", [(), (0, 0), (-1, 2), (float("nan"), 1)])
def test_senseless_bleu_weights_are_refused(weights):
    with pytest.raises(InputError, match="BLEU weights"):
        Bleu(weights)


@pytest.mark.parametrize("name", ["hamming", "euclidean", "manhattan", "cosine"])
@pytest.mark.parametrize(
    ("shape", "scale"),
    [((1_300, 2), 1), ((30, 300), 1), ((30, 1), 9), ((30, 3), 40), ((30, 3), 1e6), ((30, 3), 0.1)],
)
def test_meaning_distances_match_scipy(name, shape, scale):
    meanings = np.random.default_rng(0).choice([-3, -1, 1, 2, 5], size=shape) * scale
    actual = squareform(meaning_distance_matrix(meanings, name))
    assert_allclose(actual, oracle.meaning_pairs(meanings, name), atol=1e-9)


def test_unsigned_meanings_do_not_wrap_around():
    assert meaning_distance_matrix(np.array([[0, 9], [200, 0]], np.uint8), "manhattan")[0, 1] == 209
