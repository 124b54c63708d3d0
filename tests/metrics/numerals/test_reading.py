"""Positions, words, odd input, and the forms a reading takes."""

import json
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from egg_numerals.errors import InputError
from egg_numerals.languages import Language, as_language, compositional, holistic
from egg_numerals.languages.numerals import positional_language, tally_language
from egg_numerals.meanings import MeaningSpace
from egg_numerals.metrics.numerals import economy, read_numerals

PAIRS = MeaningSpace(2, 9)


def test_positions_and_words_are_found_wherever_they_stand():
    messages = [[b % 3, "x", a // 3, b // 3, a % 3] for a, b in PAIRS.counts.tolist()]
    reading = read_numerals(as_language(PAIRS.counts, [list(map(str, m)) for m in messages]))
    assert [kind.positions for kind in reading.kinds] == [(3, 5), (1, 4)]
    assert [kind.lexicon.words[7] for kind in reading.kinds] == [("2", "1"), ("1", "2")]
    assert reading.shared_words.convincing
    assert "A is carried by positions 3, 5." in " ".join(reading.sentences())


def test_kinds_with_their_own_words_share_none():
    a, b = PAIRS.counts.T
    reading = read_numerals(Language(PAIRS.counts, np.column_stack([a, (b + 3) % 10])))
    assert reading.as_json()["shared_words"]["shared"] is False
    assert read_numerals(compositional(PAIRS)).as_json()["shared_words"]["shared"] is True


def test_a_lexicon_says_how_often_its_words_are_used():
    messages = PAIRS.counts.copy()
    messages[[20, 41, 62], 0] = 0
    lexicon = read_numerals(Language(PAIRS.counts, messages)).kinds[0].lexicon
    assert lexicon.words == {count: (str(count),) for count in range(10)}
    assert lexicon.consistency == 96 / 99


def test_a_kind_that_is_never_mentioned_has_no_words():
    first, second = read_numerals(Language(PAIRS.counts, PAIRS.counts[:, :1])).kinds
    assert (first.code, second.code, second.lexicon) == ("arbitrary", "unclear", None)


def test_repeats_are_not_evidence():
    reading = read_numerals(holistic(PAIRS).take(np.tile(np.arange(99), 20)))
    assert (reading.code, reading.finds_structure) == ("holistic", False)


def test_a_meaning_is_read_by_its_commonest_message():
    digits = positional_language(MeaningSpace(1, 30), 4)
    slips = np.random.default_rng(0).permutation(digits.messages)
    messages = np.vstack([slips, digits.messages, digits.messages])
    reading = read_numerals(Language(np.tile(digits.meanings, (3, 1)), messages))
    assert reading.kinds == read_numerals(digits).kinds
    assert "commonest message" in reading.notes[0]


def test_a_kind_that_never_varies_is_left_out():
    digits = positional_language(MeaningSpace(1, 30), 4)
    reading = read_numerals(Language(np.insert(digits.meanings, 0, 7, axis=1), digits.messages))
    assert (reading.base, [kind.kind for kind in reading.kinds]) == (4, ["B"])
    assert reading.notes == ("Left out, as the count never changes: A.",)


def test_a_large_language_says_what_was_left_out():
    reading = read_numerals(positional_language(MeaningSpace(2, 249), 16))
    assert reading.base == 16
    assert "seeded sample" in reading.notes[0]
    assert "128 smallest counts" in reading.notes[1]


@pytest.mark.parametrize(
    ("meanings", "reason"),
    [
        ([0.5, 1, 2], "not counts"),
        ([-1, 0, 1], "not counts"),
        ([np.nan, 0, 1], "not counts"),
        ([1e300, 0, 1], "not counts"),
        (["red", "green", "blue"], "not counts"),
        ([4, 4, 4], "fewer than two different meanings"),
        ([], "fewer than two different meanings"),
    ],
)
def test_other_meanings_are_not_read(meanings, reason):
    messages = np.arange(len(meanings))[:, None]
    reading = read_numerals(Language(np.array(meanings)[:, None], messages))
    assert (reading.code, reading.base) == (None, None)
    assert reason in reading.sentences()[0]


def test_a_picture_is_not_read_as_counts():
    pixels = np.random.default_rng(0).integers(256, size=(50, 784))
    assert "more than 20 kinds" in read_numerals(Language(pixels, pixels[:, :3])).notes[0]


def test_scattered_counts_are_not_tested_for_a_base():
    reading = read_numerals(as_language([[0], [1], [2], [4], [6]], list("abcde")))
    assert list(reading.kinds[0].evidence) == ["tally", "ordinal"]


def test_whole_floats_are_counts():
    digits = positional_language(MeaningSpace(1, 30), 4)
    assert read_numerals(replace(digits, meanings=digits.meanings * 1.0)) == read_numerals(digits)


@st.composite
def any_language(draw):
    n_kinds = draw(st.integers(1, 3))
    counts = st.integers(0, 9) | st.integers(0, 2**53)
    meaning = st.lists(counts, min_size=n_kinds, max_size=n_kinds)
    rows = st.tuples(meaning, st.text("abc", max_size=4))
    n_rows = draw(st.integers(1, 30))
    meanings, messages = zip(*draw(st.lists(rows, min_size=n_rows, max_size=n_rows)), strict=True)
    return as_language(np.array(meanings), [list(message) for message in messages])


@settings(max_examples=100, deadline=None, derandomize=True, database=None)
@given(any_language())
def test_any_language_gets_a_repeatable_reading_in_plain_json(language):
    data = json.loads(json.dumps(read_numerals(language).as_json(), allow_nan=False))
    assert data["sentences"] == read_numerals(language).sentences()
    assert data["base"] is None or data["code"] == "positional"


def test_economy_weighs_lengths_by_need():
    tally = tally_language(MeaningSpace(1, 3))
    assert economy(tally, "uniform").mean_length == pytest.approx(2)
    expected = (1 + 2 / 4 + 3 / 9) / (1 + 1 / 4 + 1 / 9)
    assert economy(tally).mean_length == pytest.approx(expected)


def test_economy_counts_symbols_in_use_and_each_meaning_once():
    language = as_language([[1], [1], [2], [3]], ["a", "abb", "cccc", "unused"]).take(np.arange(3))
    costs = economy(language, "uniform")
    assert (costs.lexicon_size, costs.mean_length) == (3, pytest.approx(3))


def test_economy_needs_counts():
    with pytest.raises(InputError, match="only to counts"):
        economy(as_language([[0.5], [1.0]], ["a", "b"]))
