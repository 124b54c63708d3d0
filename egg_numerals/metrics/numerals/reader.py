"""Run every test on a language, within one budget for false alarms."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from egg_numerals.languages import Language
from egg_numerals.metrics.information import distinct_share
from egg_numerals.metrics.needs import are_counts
from egg_numerals.metrics.numerals.evidence import MOST, can_be_significant
from egg_numerals.metrics.numerals.kinds import N_TESTS, Code, KindReading, read_kind
from egg_numerals.metrics.numerals.lexicon import weigh_shared_words
from egg_numerals.metrics.numerals.positions import CarrierSearch, search_carriers
from egg_numerals.metrics.numerals.profiles import Profiles
from egg_numerals.metrics.numerals.reading import Reading
from egg_numerals.metrics.numerals.rows import one_row_per_meaning

# The tests of codes and shared words divide this chance of a false alarm equally.
FALSE_ALARMS = 0.05
# With several kinds they run only if some position carries a kind, at this level.
POSITION_LEVEL = 0.025

MAX_KINDS = 20
MAX_COUNTS = 128
_MAX_ROWS_PER_KIND = 20_000
_MAX_CELLS = 320_000  # rows x positions x kinds, in the search for carriers
_MIN_ROWS = 500


def read_numerals(language: Language, seed: int = 0) -> Reading:
    """Say how a language encodes its counts. `seed` drives the shuffles and any subsample."""
    if not are_counts(language.meanings):
        return _does_not_apply("the meanings are not counts (whole numbers from 0 up)")
    if not (language.meanings != language.meanings[:1]).any():
        return _does_not_apply("there are fewer than two different meanings")
    if len(language.kinds) > MAX_KINDS:
        return _does_not_apply(f"there are more than {MAX_KINDS} kinds")
    if not language.lengths.any():
        return _does_not_apply("every message is empty")
    return _Reader(language, np.random.default_rng(seed)).read()


def _does_not_apply(reason: str) -> Reading:
    return Reading(None, notes=(f"The reading of numerals does not apply: {reason}.",))


def _n_close_together(counts: NDArray) -> int:
    """Word lists end in a few large round numbers, each with a new word that no base predicts."""
    gaps = np.diff(counts)
    is_far = (gaps > counts[:-1] / 2) & (gaps > 4 * np.median(gaps))
    is_far[: len(counts) // 2] = False
    return int(is_far.argmax()) + 1 if is_far.any() else len(counts)


class _Reader:
    """Reads one language, and notes whatever it leaves out."""

    def __init__(self, language: Language, rng: np.random.Generator) -> None:
        self.rng = rng
        self.notes: list[str] = []
        self.language = one_row_per_meaning(self._varying_kinds(language))
        if len(self.language) < len(language):
            self.notes.append("Meanings that repeat were read by their commonest message.")

    def read(self) -> Reading:
        reading = self._one_kind() if len(self.language.kinds) == 1 else self._several_kinds()
        return replace(reading, notes=tuple(dict.fromkeys(self.notes)))

    def _one_kind(self) -> Reading:
        kind = self._kind(0, None, FALSE_ALARMS / N_TESTS)
        return Reading(kind.code, kinds=(kind,))

    def _several_kinds(self) -> Reading:
        positions = self._carriers()
        if not positions.carriers:
            return Reading(self._code_without_parts(), positions)
        names = self.language.kinds
        level = FALSE_ALARMS / (N_TESTS * len(names) + 1)
        kinds = tuple(self._kind(i, positions.positions_of(n), level) for i, n in enumerate(names))
        lexicons = [kind.lexicon for kind in kinds if kind.lexicon]
        code = kinds[0].code if len({kind.code for kind in kinds}) == 1 else "mixed"
        return Reading(code, positions, kinds, weigh_shared_words(lexicons, level, self.rng))

    def _carriers(self) -> CarrierSearch:
        language = self.language
        n_rows = max(_MIN_ROWS, _MAX_CELLS // (language.messages.shape[1] * len(language.kinds)))
        sample = self._sample("Positions", np.arange(len(language)), n_rows)
        return search_carriers(sample, POSITION_LEVEL, self.rng)

    def _code_without_parts(self) -> Code:
        testable = can_be_significant(len(self.language), POSITION_LEVEL)
        return "holistic" if testable and distinct_share(self.language) > MOST else "unclear"

    def _kind(self, kind: int, positions: tuple[int, ...] | None, level: float) -> KindReading:
        counts = self.language.meanings[:, kind]
        distinct = np.unique(counts)
        if (n_close := _n_close_together(distinct)) < len(distinct):
            last = distinct[n_close - 1]
            self.notes.append(f"Codes and words were read up to {last:,}, where a long gap begins.")
            distinct = distinct[:n_close]
        if len(distinct) > MAX_COUNTS:
            self.notes.append(f"Codes and words were read on the {MAX_COUNTS} smallest counts.")
        rows = np.flatnonzero(counts <= distinct[:MAX_COUNTS][-1])
        profiles = Profiles.of(self._sample("Codes and words", rows, _MAX_ROWS_PER_KIND), kind)
        return read_kind(self.language.kinds[kind], profiles, positions, level, self.rng)

    def _sample(self, purpose: str, rows: NDArray, n_rows: int) -> Language:
        if len(rows) > n_rows:
            self.notes.append(f"{purpose} were read on a seeded sample of {n_rows:,} meanings.")
            rows = self.rng.choice(rows, n_rows, replace=False)
        return self.language.take(rows)

    def _varying_kinds(self, language: Language) -> Language:
        varies = (language.meanings != language.meanings[0]).any(axis=0)
        names = np.array(language.kinds)
        if not varies.all():
            self.notes.append(f"Left out, as the count never changes: {', '.join(names[~varies])}.")
        counts = language.meanings[:, varies].astype(np.int64)
        return replace(language, meanings=counts, kinds=tuple(names[varies].tolist()))
