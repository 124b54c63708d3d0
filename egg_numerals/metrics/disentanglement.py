"""Whether each part of a message speaks of one kind. Scores run from 0 to 1, or are NaN."""

from collections.abc import Callable, Iterable

import numpy as np
from numpy.typing import NDArray

from egg_numerals.languages import PAD, Language
from egg_numerals.languages.grouping import Ids, row_ids
from egg_numerals.metrics.information import entropy_of_ids, information_between_ids
from egg_numerals.metrics.score import Score, Undefined, require_discrete

MAX_OBSERVATIONS = 10**9  # rows x kinds x parts of a message


def posdis(language: Language) -> float:
    """Return positional disentanglement (Chaabouni et al., 2020).

    That is how much more a position tells of its best kind than of its second best, over its own
    entropy, averaged over the positions that vary.
    """
    return float(Score.of(_posdis, language))


def bosdis(language: Language) -> float:
    """Return bag-of-symbols disentanglement: `posdis` of how often each symbol occurs."""
    return float(Score.of(_bosdis, language))


def mutual_exclusivity(language: Language) -> float:
    """Return 1 if no two values of a kind share a word: the mean of I(word; value) / H(value).

    A kind's word is the symbols at those positions that tell more of it than of any other kind.
    """
    return float(Score.of(_mutual_exclusivity, language))


def orthogonality(language: Language) -> float:
    """Return 1 if no kind's word changes with other kinds: the mean of I(word; value) / H(word)."""
    return float(Score.of(_orthogonality, language))


def disentanglement_scores(language: Language) -> dict[str, Score]:
    """Give all four scores, with reasons."""
    metrics: dict[str, Callable[[Language], float]] = {
        "posdis": _posdis,
        "bosdis": _bosdis,
        "mutual_exclusivity": _mutual_exclusivity,
        "orthogonality": _orthogonality,
    }
    return {name: Score.of(metric, language) for name, metric in metrics.items()}


def _posdis(language: Language) -> float:
    return _mean_gap(language, language.messages.T, language.messages.shape[1])


def _bosdis(language: Language) -> float:
    messages = language.messages
    used = np.flatnonzero(np.bincount(messages[messages != PAD]))
    return _mean_gap(language, ((messages == symbol).sum(axis=1) for symbol in used), len(used))


def _mean_gap(language: Language, parts: Iterable[NDArray], n_parts: int) -> float:
    _require_two_kinds(language)
    kinds = _kinds(language, n_parts)
    gaps = []
    for part in map(row_ids, parts):
        if part.any():
            *_, second, best = sorted(information_between_ids(part, kind) for kind in kinds)
            gaps.append((best - second) / entropy_of_ids(part))
    return _mean(gaps, "no part of the messages varies")


def _mutual_exclusivity(language: Language) -> float:
    shares = [
        information_between_ids(word, kind) / entropy_of_ids(kind)
        for word, kind in _words(language)
        if kind.any()
    ]
    return _mean(shares, "every meaning is the same")


def _orthogonality(language: Language) -> float:
    _require_two_kinds(language)
    shares = [
        information_between_ids(word, kind) / entropy_of_ids(word)
        for word, kind in _words(language)
        if word.any()
    ]
    return _mean(shares, "every message is the same")


def _words(language: Language) -> list[tuple[Ids, Ids]]:
    """Give each position to the kind that it tells most of; return each kind's words and values."""
    kinds = _kinds(language, language.messages.shape[1])
    # Rounding lets the first kind win a tie, whatever the order of the rows.
    owners = np.array(
        [
            np.argmax([round(information_between_ids(position, kind), 10) for kind in kinds])
            for position in map(row_ids, language.messages.T)
        ]
    )
    return [(row_ids(language.messages[:, owners == k]), kind) for k, kind in enumerate(kinds)]


def _kinds(language: Language, n_parts: int) -> list[Ids]:
    require_discrete(language.meanings)
    if language.meanings.size * n_parts > MAX_OBSERVATIONS:
        raise Undefined(f"rows x kinds x parts of a message pass the limit of {MAX_OBSERVATIONS:,}")
    return [row_ids(column) for column in language.meanings.T]


def _require_two_kinds(language: Language) -> None:
    require_discrete(language.meanings)
    if language.meanings.shape[1] < 2:
        raise Undefined("there is only one kind")


def _mean(shares: list[float], reason_if_none: str) -> float:
    if not shares:
        raise Undefined(reason_if_none)
    return round(float(np.mean(shares)), 14)
