"""How far several senders say the same things."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np

from egg_numerals.errors import InputError
from egg_numerals.languages import Language
from egg_numerals.metrics.message_distances import paired_edit_shares

MAX_COMPARED = 5000


def agreement(languages: Sequence[Language]) -> dict[str, float]:
    """Compare each two languages meaning by meaning, and return the means over all of that.

    `messages` is the share that are the same, and `symbols` is 1 less the edit distance over the
    longer message's length. Evenly spaced rows stand in for more than `MAX_COMPARED`.
    """
    if len(languages) < 2:
        raise InputError(f"agreement is between two languages or more, got {len(languages)}")
    first = languages[0]
    if not all(np.array_equal(own.meanings, first.meanings) for own in languages):
        raise InputError("agreement needs languages with the same meanings, in the same order")
    rows = np.linspace(0, len(first) - 1, min(len(first), MAX_COMPARED)).round().astype(int)
    spelt = [
        [[own.symbols[n] for n in message if n >= 0] for message in own.messages[rows].tolist()]
        for own in languages
    ]
    distances = np.array([paired_edit_shares(*pair) for pair in combinations(spelt, 2)])
    return {"messages": float((distances == 0).mean()), "symbols": float(1 - distances.mean())}
