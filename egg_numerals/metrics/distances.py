"""Choosing a distance: by name, as a function of two items, or as a matrix of all pairs."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations, product
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from egg_numerals.errors import InputError
from egg_numerals.languages import PAD, Language
from egg_numerals.languages.encoding import as_array, as_items, encode_meanings, encode_messages
from egg_numerals.languages.one_hot import decode_one_hot
from egg_numerals.metrics import meaning_distances, message_distances
from egg_numerals.metrics.correlation import check_correlation
from egg_numerals.metrics.message_distances import Bleu
from egg_numerals.metrics.pairs import Block, Distances

Distance = str | Callable[[Any, Any], float] | ArrayLike
NamedDistances = Mapping[str, tuple[Distance, Distance]]  # of meanings, and of messages
Prepare = Callable[[NDArray], Distances]

MEANING_DISTANCES: dict[str, Prepare] = {
    "hamming": meaning_distances.hamming_of_meanings,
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

    def take(self, rows: NDArray | slice) -> Space:
        return Space(self.items[rows], self.prepare)

    def distances(self) -> Distances:
        return self.prepare(self.items)

    def matrix(self) -> NDArray[np.float64]:
        return self.distances().matrix(len(self))


def meaning_space(meanings: Any, distance: Distance) -> Space:
    """`meanings` may be a Language, or with a matrix None."""
    is_language = isinstance(meanings, Language)
    items = meanings.items("meanings") if is_language else meanings
    if callable(distance):
        return _own_space(list(as_items(items)), distance)
    if not isinstance(distance, str):
        return _matrix_space(distance, items)
    prepare = _named(distance, MEANING_DISTANCES, "meaning")
    if distance == "cosine":  # The angle is that of one-hot vectors, not of their values.
        return Space(encode_meanings(items), prepare)
    if is_language:
        return Space(meanings.meanings, prepare)
    rows = encode_meanings(items)
    return Space(rows if (decoded := decode_one_hot(rows)) is None else decoded, prepare)


def message_space(messages: Any, distance: Distance) -> Space:
    """`messages` may be a Language, or with a matrix None."""
    is_language = isinstance(messages, Language)
    if isinstance(distance, Bleu | str):
        ids = messages.messages if is_language else encode_messages(messages)[0]
        if isinstance(distance, Bleu):
            return Space(ids, distance.between)
        return Space(ids, _named(distance, MESSAGE_DISTANCES, "message"))
    items = messages.items("messages") if is_language else messages
    if not callable(distance):
        return _matrix_space(distance, items)
    if isinstance(items, np.ndarray) and items.ndim == 2 and items.dtype.kind == "i":
        items = [ids[ids != PAD] for ids in items]
    return _own_space(list(as_items(items)), distance)


def spaces_of(language: Language, distances: NamedDistances) -> dict[str, tuple[Space, Space]]:
    """A distance that several pairs name gets one space, and so is computed once."""
    made: dict[tuple, Space] = {}

    def space(make: Callable[[Language, Distance], Space], distance: Distance) -> Space:
        key = make, distance if isinstance(distance, str | Bleu) else id(distance)
        return made[key] if key in made else made.setdefault(key, make(language, distance))

    return {
        name: (space(meaning_space, of_meanings), space(message_space, of_messages))
        for name, (of_meanings, of_messages) in distances.items()
    }


def check_choices(meaning_distance: Distance, message_distance: Distance, correlation: str) -> None:
    """Refuse an unknown name before there is anything to measure."""
    check_correlation(correlation)
    if isinstance(meaning_distance, str):
        _named(meaning_distance, MEANING_DISTANCES, "meaning")
    if isinstance(message_distance, str):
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


def _matrix_space(distances: Any, items: Any) -> Space:
    """Row i of the matrix stands for item i."""
    try:
        matrix = as_array(distances).astype(np.float64)
    except TypeError, ValueError:
        raise InputError("a distance is a name, a function of two items, or a matrix") from None
    size = len(matrix) if items is None and matrix.ndim else len(as_items(items))
    if matrix.shape != (size, size):
        raise InputError(f"expected distances {[size, size]}, got {list(matrix.shape)}")
    scale = 1e-6 * np.abs(matrix).max(initial=0)
    faults = {
        "holds a NaN or an infinity": not np.isfinite(matrix).all(),
        "is not symmetric: fill in or average its two halves": abs(matrix - matrix.T).max() > scale,
        "has other values than 0 on its diagonal, as similarities would": (
            abs(matrix.diagonal()).max() > 1000 * scale
        ),
    }
    for fault in filter(faults.get, faults):
        raise InputError(f"the matrix of distances {fault}")

    def prepare(rows: NDArray) -> Distances:
        return Distances(lambda block: matrix[np.ix_(rows[block.rows], rows[block.columns])])

    return Space(np.arange(size), prepare)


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
