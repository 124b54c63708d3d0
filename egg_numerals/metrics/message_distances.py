"""Distances between messages [row, position]."""

import math
import sys
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from rapidfuzz.distance import LCSseq, Levenshtein
from rapidfuzz.process import cdist, cpdist

from egg_numerals.errors import InputError
from egg_numerals.languages import PAD
from egg_numerals.languages.encoding import Messages, encode_sequences
from egg_numerals.languages.grouping import joint_ids
from egg_numerals.metrics.pairs import Block, Distances

_MAX_TABULATED = 2**20


@dataclass(frozen=True)
class _Count:
    """A whole number from 0 to `largest` for each pair of messages."""

    measure: Callable[[Block], NDArray]
    largest: int


def edit_distance(first: Sequence[Hashable], second: Sequence[Hashable]) -> int:
    """Return the Levenshtein distance of one pair of messages."""
    pair, _ = encode_sequences([_listed(first), _listed(second)])
    return Levenshtein.distance(*(ids[ids != PAD].tolist() for ids in pair))


def paired_edit_shares(first: Sequence[Sequence], second: Sequence[Sequence]) -> NDArray:
    """Return `edit_by_max_length` between each message and the one in the same row of `second`."""
    return cpdist(first, second, scorer=Levenshtein.normalized_distance, dtype=np.float64)


def edit(messages: Messages) -> Distances:
    """The fewest insertions, deletions and substitutions that turn one message into the other."""
    edits = _compare(messages, Levenshtein.distance)
    return Distances(edits.measure, np.arange(edits.largest + 1))


def edit_by_mean_length(messages: Messages) -> Distances:
    """The edit distance over the two messages' mean length, as in EGG and emlangkit."""
    counts = [_compare(messages, Levenshtein.distance), _lengths(messages, np.add)]
    return _derived(counts, lambda edits, both: 2.0 * edits / np.maximum(both, 1), len(messages))


def edit_by_max_length(messages: Messages) -> Distances:
    """The edit distance over the longer message's length: from 0 to 1."""
    counts = [_compare(messages, Levenshtein.distance), _lengths(messages, np.maximum)]
    return _derived(counts, lambda edits, longer: edits / np.maximum(longer, 1), len(messages))


@dataclass(frozen=True)
class Bleu:
    """The thesis's equation 3.6: one minus the weighted Jaccard overlaps of the n-gram sets.

    `weights` are those of unigrams, bigrams and so on. Call it on one pair of messages, or pass it
    as a `message_distance`.
    """

    weights: tuple[float, ...] = (0.5, 0.5)

    def __post_init__(self) -> None:
        object.__setattr__(self, "weights", tuple(self.weights))
        if not any(self.weights) or not all(0 <= weight < math.inf for weight in self.weights):
            raise InputError(f"BLEU weights must be 0 or more and not all 0, got {self.weights}")

    @classmethod
    def of_order(cls, order: int) -> Bleu:
        """Return BLEU-n, which weighs that order alone."""
        if order < 1:
            raise InputError(f"the order of an n-gram is at least 1, got {order}")
        return cls((0.0,) * (order - 1) + (1.0,))

    def __call__(self, first: Sequence[Hashable], second: Sequence[Hashable]) -> float:
        pair, _ = encode_sequences([_listed(first), _listed(second)])
        return float(self.between(pair).matrix(2)[0, 1])

    def between(self, messages: Messages) -> Distances:
        weights = {order: weight for order, weight in enumerate(self.weights, start=1) if weight}
        counts = []
        for order in weights:
            ngrams = _ngram_sets(messages, order)
            # What two sorted sets share is their longest common subsequence.
            counts += [_compare(ngrams, LCSseq.similarity), _lengths(ngrams, np.add)]

        def formula(*sizes: NDArray) -> NDArray:
            distance: Any = 1 - math.fsum(self.weights)
            for weight, common, both in zip(weights.values(), sizes[::2], sizes[1::2], strict=True):
                union = np.maximum(both.astype(np.int64) - common, np.maximum(common, 1))
                distance = distance + weight * (1 - common / union)
            return distance

        return _derived(counts, formula, len(messages))


def _listed(message: Any) -> Sequence[Hashable]:
    return message.tolist() if hasattr(message, "tolist") else message


def _ngram_sets(messages: Messages, order: int) -> Messages:
    """Return each message's distinct n-grams, as sorted ids and then `PAD`.

    A message too short for any n-gram gets itself as its only one, so it overlaps just its equals.
    """
    n_starts = max(messages.shape[1] - order + 1, 1)
    padded = np.full((len(messages), n_starts + order - 1), PAD)
    padded[:, : messages.shape[1]] = messages
    ids = np.zeros(len(messages) * n_starts, dtype=np.int64)
    for offset in range(order):
        ids = joint_ids(ids, padded[:, offset : offset + n_starts].ravel() - PAD)
    ngrams, absent = ids.reshape(-1, n_starts), len(ids)
    ngrams[:, 1:][padded[:, order:] == PAD] = absent
    ngrams.sort(axis=1)
    ngrams[:, 1:][ngrams[:, 1:] == ngrams[:, :-1]] = absent
    ngrams.sort(axis=1)
    return np.where(ngrams == absent, PAD, ngrams)


def _as_strings(messages: Messages) -> list:
    """Spell each id as one character: RapidFuzz compares short strings many at a time."""
    if messages.shape[1] == 0 or messages.max() >= sys.maxunicode:
        return [ids[ids != PAD].tolist() for ids in messages]
    code_points = np.ascontiguousarray(messages - PAD, dtype=np.uint32)
    return code_points.view(f"U{messages.shape[1]}").ravel().tolist()  # drops the trailing zeros


def _compare(messages: Messages, scorer: Callable) -> _Count:
    strings = _as_strings(messages)
    longest = max(map(len, strings))
    dtype = np.min_scalar_type(longest)

    def measure(block: Block) -> NDArray:
        return cdist(strings[block.rows], strings[block.columns], scorer=scorer, dtype=dtype.type)

    return _Count(measure, longest)


def _lengths(messages: Messages, combine: np.ufunc) -> _Count:
    lengths = (messages != PAD).sum(axis=1, dtype=np.uint16)
    return _Count(
        lambda block: combine.outer(lengths[block.rows], lengths[block.columns]),
        int(combine(lengths.max(), lengths.max())),
    )


def _derived(counts: Sequence[_Count], formula: Callable[..., NDArray], n_rows: int) -> Distances:
    """Apply `formula` to the counts: once for each combination, if those are fewer than pairs."""
    shape = [count.largest + 1 for count in counts]
    if math.prod(shape) > min(_MAX_TABULATED, n_rows**2):
        return Distances(lambda block: formula(*(count.measure(block) for count in counts)))
    table = formula(*np.indices(shape, sparse=True)).ravel()
    levels, level_of = np.unique(table, return_inverse=True)
    level_of = level_of.astype(np.min_scalar_type(len(levels)))

    def measure(block: Block) -> NDArray:
        place = counts[0].measure(block).astype(np.min_scalar_type(len(table)))
        for count in counts[1:]:
            place *= count.largest + 1
            place += count.measure(block)
        return level_of.take(place)

    return Distances(measure, levels)
