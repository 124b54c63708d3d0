import numpy as np
import pytest

from egg_numerals.errors import InputError
from egg_numerals.languages import PAD, as_language, without_repeats


def test_the_end_symbol_and_what_follows_it_are_cut():
    language = as_language([1, 2, 3], [[1, 2, 3], [1, 2, 0], [0, 0, 0]]).cut_at(0)
    assert language.lengths.tolist() == [3, 2, 0]
    assert as_language([1, 2], ["ab.c", "c"]).cut_at(".").spelled("") == ["ab", "c"]


def test_plain_numbers_are_their_own_ids_and_other_symbols_keep_their_spelling():
    assert as_language([1, 2], ["12 0", "3"]).messages.tolist() == [[12, 0], [3, PAD]]
    assert as_language([1, 2], ["07 7", "-1"]).spelled() == ["07 7", "-1"]


def test_one_number_per_row_is_a_one_symbol_message():
    for messages in ([12, 3], np.array([12, 3]), np.array([[[12]], [[3]]])):
        assert as_language([1, 2], messages).spelled() == ["12", "3"]


def test_repeats_go_but_synonyms_and_homonyms_stay():
    language = without_repeats(as_language([2, 2, 2, 1], ["a", "a", "b", "a"]))
    assert (language.meanings.ravel().tolist(), language.spelled()) == ([2, 2, 1], ["a", "b", "a"])


@pytest.mark.parametrize(
    ("messages", "complaint"),
    [
        (np.array([[0.2, 0.8], [0.6, 0.4]]), "got fractions"),
        ([[0.2, 0.8], [0.6, 0.4]], "got fractions"),
        (np.array([[-1, 1], [1, 1]]), "cannot be negative"),
        (np.full((2, 2, 2), np.nan), "NaN"),
        (np.zeros((2, 2, 2, 2)), r"got \[2, 2, 2, 2\]"),
        ([[[0, 2]], [[1, 0]]], "nested list"),
        (["a", None], "message 1, got None"),
        (["a" * 1_001, "b"], "the limit is 1,000"),
    ],
)
def test_what_is_not_a_message_is_refused(messages, complaint):
    with pytest.raises(InputError, match=complaint):
        as_language([1, 2], messages)
