from types import SimpleNamespace

import numpy as np
import pytest

from egg_numerals.errors import InputError
from egg_numerals.languages import from_interaction


def logs(message, lengths=None, **fields):
    lengths = None if lengths is None else np.array(lengths)
    return SimpleNamespace(
        sender_input=np.arange(2), message=np.array(message), message_length=lengths, **fields
    )


def relaxed(symbols):
    return np.eye(4)[np.array(symbols)] * 0.6 + 0.1


CONVENTIONS = {
    "end symbol and junk": ([[1, 0, 3, 0], [1, 2, 3, 0]], [2, 4], ["1", "1 2 3"]),
    "only the appended end symbol": ([[1, 2, 0], [2, 2, 0]], [3, 3], ["1 2", "2 2"]),
    "all empty": ([[0, 2, 0], [0, 1, 0]], [1, 1], ["", ""]),
    "expected lengths": (relaxed([[1, 0, 3, 0], [1, 2, 3, 0]]), [2.4, 3.4], ["1", "1 2 3"]),
    "no lengths logged": ([[1, 0, 3, 0], [1, 2, 3, 0]], None, ["1", "1 2 3"]),
    "no appended end symbol": ([[1, 0, 3], [1, 2, 3]], [2, 3], ["1", "1 2 3"]),
    "fixed length": ([[0, 1], [2, 0]], [2, 2], ["0 1", "2 0"]),
    "fixed length, all ending in 0": ([[0, 1, 0], [2, 2, 0]], [3, 3], ["0 1 0", "2 2 0"]),
    "fixed length, no lengths logged": ([[0, 1], [2, 0]], None, ["0 1", "2 0"]),
    "one symbol": ([0, 3], [1, 1], ["0", "3"]),
    "one relaxed symbol": (relaxed([0, 3]), [1.0, 1.0], ["0", "3"]),
    "one vector of bits": ([[0.0, 1, 0], [1, 1, 0]], [1.0, 1.0], ["0 1 0", "1 1 0"]),
}


@pytest.mark.parametrize("convention", CONVENTIONS)
def test_the_interaction_shows_whether_0_ends_a_message(convention):
    message, lengths, expected = CONVENTIONS[convention]
    assert from_interaction(logs(message, lengths)).spelled() == expected


def test_variable_length_can_be_stated():
    interaction = logs([[1, 0], [2, 0]], [2, 2])
    assert from_interaction(interaction, variable_length=False).spelled() == ["1 0", "2 0"]


def test_meanings_can_come_from_any_field():
    interaction = logs([1, 2], labels=np.array([5, 6]), aux_input={"size": np.array([7, 8])})
    sources = "labels", "size", lambda logged: logged.labels * 2
    meanings = [from_interaction(interaction, each).meanings.ravel().tolist() for each in sources]
    assert meanings == [[5, 6], [7, 8], [10, 12]]
    with pytest.raises(InputError, match=r"no 'colour', only .*'labels'"):
        from_interaction(interaction, "colour")
