"""Designing a language with a given topographic similarity."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from egg_numerals.errors import InputError
from egg_numerals.languages import Language, compositional
from egg_numerals.meanings import MeaningSpace
from egg_numerals.metrics.distances import meaning_space, message_space
from egg_numerals.metrics.significance import standardized_matrices

MAX_SEARCHED = 2_000

_CLOSE_ENOUGH = 0.001
_ATTEMPTS = 8
_PARTNERS = 32  # swaps weighed at each step
_PATIENCE = 100  # steps without a useful swap


def language_with_topsim(
    space: MeaningSpace,
    target: float,
    seed: int = 0,
    *,
    named: bool = False,
    tolerance: float = 0.05,
) -> Language:
    """Swap the compositional language's messages until its Hamming+edit topsim is `target`.

    The search aims to within 0.001, but small spaces have gaps, widest just below 1. It gives the
    nearest language that it found, or an error if that is further off than `tolerance`. From three
    kinds on, only the `named` form reaches 1.
    """
    if not -1 <= target <= 1:
        raise InputError(f"a topsim lies between -1 and 1, got {target}")
    if space.size > MAX_SEARCHED:
        raise InputError(f"cannot search {space.size:,} meanings: the limit is {MAX_SEARCHED:,}")
    language = compositional(space, named=named)
    meaning, message = standardized_matrices(
        meaning_space(language.meanings, "hamming"), message_space(language.messages, "edit")
    )
    rng = np.random.default_rng(seed)
    attempts = []
    for _ in range(_ATTEMPTS):  # a swap that overshoots can leave no way back
        attempts.append(_approach(meaning, message.copy(), target, rng))
        order, reached = min(attempts, key=lambda attempt: abs(attempt[1] - target))
        if abs(reached - target) <= _CLOSE_ENOUGH:
            break
    if abs(reached - target) > tolerance:
        raise InputError(
            f"found no language of {space.size} meanings with a topsim within {tolerance} "
            f"of {target}: the nearest has {reached:.3f}"
        )
    return replace(language, messages=language.messages[order])


def _approach(
    meaning: NDArray, message: NDArray, target: float, rng: np.random.Generator
) -> tuple[NDArray, float]:
    """Make random swaps that bring the score nearer; return the messages' order and the score.

    Swaps leave the ranks of the distances as they are, so the score stays a plain sum of products
    and a swap's effect needs only two rows of each matrix.
    """
    order = np.arange(len(meaning))
    score, idle_steps = float((meaning * message).sum() / 2), 0
    while abs(score - target) > _CLOSE_ENOUGH and idle_steps < _PATIENCE:
        drawn = rng.integers(len(order), size=_PARTNERS + 1)
        row, partners = drawn[0], drawn[1:]
        gains = (meaning[row] - meaning[partners]) * (message[partners] - message[row])
        scores = score + gains.sum(axis=1) + 2 * meaning[row, partners] * message[row, partners]
        is_nearer = np.abs(scores - target) < abs(score - target) - 1e-12
        if not is_nearer.any():
            idle_steps += 1
            continue
        chosen = is_nearer.argmax()
        swap = [row, partners[chosen]]
        for swapped in (order, message, message.T):
            swapped[swap] = swapped[swap[::-1]]
        score, idle_steps = float(scores[chosen]), 0
    return order, score
