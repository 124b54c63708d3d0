"""Choosing a distance: by name, or as the user's own function of two items."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations, product
from typing import Any

import numpy as np
from numpy.typing import NDArray

from egg_numerals.errors import InputError
from egg_numerals.languages import PAD
from egg_numerals.languages.encoding import encode_meanings, encode_messages
from egg_numerals.metrics import meaning_distances, message_distances
from egg_numerals.metrics.correlation import check_correlation
from egg_numerals.metrics.message_distances import Bleu
from egg_numerals.metrics.pairs import Block, Distances

Distance = str | Callable[[Any, Any], float]
NamedDistances = Mapping[str, tuple[Distance, Distance]]  # of meanings, and of messages
Prepare = Callable[[NDArray], Distances]

MEANING_DISTANCES: dict[str, Prepare] = {
    "hamming": meaning_distances.hamming,
    "euclidean": meaning_distances.euclidean,
    "manhattan": meaning_distances.manhattan,
    "cosine": meaning_distances.cosine,
}
MESSAGE_DISTANCES: dict[str, Prepare] = {
    "edit": message_distances.edit,
    "edit_by_mean_length": message_distances.edit_by_mean_length,
    "edit_by_max_length": message_distances.edit_by_max_length,
    "hamming": meaning_distances.hamming,
    "bleu": Bleu().between,
}
THESIS_DISTANCES: NamedDistances = {
    f"{meaning}+{message}": (meaning, message)
    for meaning in ("hamming", "euclidean")
    for message in ("edit", "bleu")
}


@dataclass(frozen=True, eq=False)
class Space:
    """Meanings or messages, together with the distance between them."""

    items: NDArray
    prepare: Prepare

    def __len__(self) -> int:
        return len(self.items)

    def take(self, rows: NDArray | slice) -> "Space":
        return Space(self.items[rows], self.prepare)

    def distances(self) -> Distances:
        return self.prepare(self.items)

    def matrix(self) -> NDArray[np.float64]:
        return self.distances().matrix(len(self))


def meaning_space(meanings: Any, distance: Distance) -> Space:
    if callable(distance):
        return _own_space(list(meanings), distance)
    return Space(encode_meanings(meanings), _named(distance, MEANING_DISTANCES, "meaning"))


def message_space(messages: Any, distance: Distance) -> Space:
    if isinstance(distance, Bleu):
        return Space(encode_messages(messages)[0], distance.between)
    if not callable(distance):
        return Space(encode_messages(messages)[0], _named(distance, MESSAGE_DISTANCES, "message"))
    if isinstance(messages, np.ndarray) and messages.ndim == 2 and messages.dtype.kind == "i":
        messages = [ids[ids != PAD] for ids in messages]
    return _own_space(list(messages), distance)


def check_choices(meaning_distance: Distance, message_distance: Distance, correlation: str) -> None:
    """Refuse an unknown name before there is anything to measure."""
    check_correlation(correlation)
    if not callable(meaning_distance):
        _named(meaning_distance, MEANING_DISTANCES, "meaning")
    if not callable(message_distance):
        _named(message_distance, MESSAGE_DISTANCES, "message")


def check_paired(meanings: Space, messages: Space) -> None:
    if len(meanings) != len(messages):
        raise InputError(
            f"expected a message for each of {len(meanings)} meanings, got {len(messages)}"
        )


def meaning_distance_matrix(meanings: Any, distance: Distance = "hamming") -> NDArray[np.float64]:
    """Return the distance between every two meanings, as [row, row]."""
    return meaning_space(meanings, distance).matrix()


def message_distance_matrix(messages: Any, distance: Distance = "edit") -> NDArray[np.float64]:
    """Return the distance between every two messages, as [row, row]."""
    return message_space(messages, distance).matrix()


def _named(name: str, choices: dict[str, Prepare], side: str) -> Prepare:
    if name not in choices:
        raise InputError(f"unknown {side} distance {name!r}: choose from {', '.join(choices)}")
    return choices[name]


def _own_space(items: Sequence, function: Callable[[Any, Any], float]) -> Space:
    def prepare(chosen: NDArray) -> Distances:
        return Distances(lambda block: _call_on_pairs(function, chosen, block))

    return Space(np.fromiter(items, dtype=object, count=len(items)), prepare)


def _call_on_pairs(function: Callable[[Any, Any], float], items: NDArray, block: Block) -> NDArray:
    firsts, seconds = items[block.rows], items[block.columns]
    pairs = combinations(firsts, 2) if block.rows == block.columns else product(firsts, seconds)
    grid = np.zeros((len(firsts), len(seconds)))
    places = block.pairs(np.arange(grid.size).reshape(grid.shape))
    grid.flat[places] = [float(function(first, second)) for first, second in pairs]
    if not np.isfinite(grid).all():
        raise InputError("the distance function returned a NaN or an infinity")
    return grid
