"""Finding words inside messages: one ends where the next symbol becomes harder to predict.

This is Harris's articulation scheme, as Ueda, Ishii and Miyao (2023) apply it to agents.
"""

from dataclasses import replace
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from egg_numerals.languages import PAD, Language
from egg_numerals.languages.encoding import encode_sequences
from egg_numerals.languages.grouping import joint_ids, row_ids
from egg_numerals.metrics.score import Score, Undefined

THRESHOLD = 0.8
MAX_SUBSTRINGS = 5 * 10**7
_ROUNDING = 1e-9


def boundaries(language: Language, threshold: float = THRESHOLD) -> NDArray[np.bool_]:
    """Mark the symbols [row, position] that begin a new segment, the first symbol aside.

    One does if, for some run of symbols before it, the entropy of what follows that run anywhere in
    the language is over `threshold` bits above that of the run without its last symbol.
    """
    lengths = language.lengths
    if (n_substrings := int((lengths * (lengths + 1) // 2).sum())) > MAX_SUBSTRINGS:
        raise Undefined(
            f"{n_substrings:,} runs of symbols are over the limit of {MAX_SUBSTRINGS:,}"
        )
    # All messages end to end, each followed by padding. A run is known by where it ends.
    symbols = np.pad(language.messages, [(0, 0), (0, 1)], constant_values=PAD).ravel()
    ends = np.flatnonzero(symbols != PAD) + 1
    runs, before = row_ids(symbols[ends - 1]), np.full(len(ends), np.inf)
    is_boundary = np.zeros(len(symbols), dtype=bool)
    while len(ends):
        goes_on = symbols[ends] != PAD
        longer = joint_ids(runs[goes_on], symbols[ends[goes_on]])
        n_runs, n_longer = np.bincount(runs), np.bincount(longer)
        surprisals = np.log2(n_runs[runs[goes_on]] / n_longer[longer])
        entropy = (np.bincount(runs[goes_on], surprisals, len(n_runs)) / n_runs)[runs]
        is_boundary[ends[goes_on & (entropy - before > threshold + _ROUNDING)]] = True
        ends, runs, before = ends[goes_on] + 1, longer, entropy[goes_on]
    return is_boundary.reshape(len(language), -1)[:, :-1]


def segmented(language: Language, threshold: float = THRESHOLD) -> Language:
    """Return the language with its segments as symbols, so that any metric applies to them."""
    joiner = "" if all(len(symbol) == 1 for symbol in language.symbols) else "_"
    messages = []
    for message, marks in zip(language.messages, boundaries(language, threshold), strict=True):
        symbols = [language.symbols[n] for n in message.tolist() if n != PAD]
        cuts = sorted({0, *np.flatnonzero(marks).tolist(), len(symbols)})
        messages.append([joiner.join(symbols[start:end]) for start, end in pairwise(cuts)])
    ids, spellings = encode_sequences(messages)
    return replace(language, messages=ids, symbols=tuple(spellings))


def segmentation_scores(language: Language, threshold: float = THRESHOLD) -> dict[str, Score]:
    """Give the mean number of boundaries in a message, and the number of different segments."""
    try:
        marks = boundaries(language, threshold)
    except Undefined as reason:
        return dict.fromkeys(("mean_boundaries", "n_segments"), Score(None, reason=str(reason)))
    return {
        "mean_boundaries": Score(float(marks.sum(axis=1).mean())),
        "n_segments": Score(_n_segments(language.messages, marks)),
    }


def _n_segments(messages: NDArray, marks: NDArray) -> int:
    is_symbol = messages != PAD
    is_start = (marks | (np.arange(messages.shape[1]) == 0))[is_symbol]
    symbols, starts = messages[is_symbol], np.flatnonzero(is_start)
    sizes = np.diff(starts, append=len(symbols))
    by_size = (symbols[starts[sizes == n, None] + np.arange(n)] for n in np.unique(sizes))
    return sum(int(row_ids(segments).max()) + 1 for segments in by_size)
