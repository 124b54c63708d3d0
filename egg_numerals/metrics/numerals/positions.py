"""Which positions of a message tell which kind's count."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from egg_numerals.languages import Language
from egg_numerals.languages.grouping import row_ids
from egg_numerals.metrics.numerals.evidence import TIE, Evidence, n_orders


@dataclass(frozen=True)
class Carrier:
    """A position, counted from 1, that tells more about a kind than chance allows.

    The evidence is their mutual information in bits. `share` is the part of the position's
    entropy that the kind explains, beyond chance: 1 when the count fixes the symbol.
    """

    position: int
    kind: str
    share: float
    evidence: Evidence


@dataclass(frozen=True)
class CarrierSearch:
    """Every carrier, by position and strongest first, and the evidence for the best candidate."""

    carriers: tuple[Carrier, ...]
    strongest: Evidence

    def positions_of(self, kind: str) -> tuple[int, ...]:
        """Return the positions that tell more about this kind than about any other."""
        owners = {carrier.position: carrier.kind for carrier in reversed(self.carriers)}
        return tuple(sorted(position for position, owner in owners.items() if owner == kind))


def search_carriers(language: Language, level: float, rng: np.random.Generator) -> CarrierSearch:
    """Test every position and kind against the best pair of each shuffle, so `level` covers all."""
    symbols, counts = _ranks(language.messages), _ranks(language.meanings)
    shuffles = (rng.permutation(counts, axis=1) for _ in range(n_orders(level) - 1))
    joint = np.array([_joint_entropies(symbols, order) for order in (counts, *shuffles)])
    symbol_bits = _entropies(symbols)[:, None]
    bits = symbol_bits + _entropies(counts) - joint
    excess = bits - bits.mean(axis=0)
    best_of_each_order = excess.max(axis=(1, 2))
    chance = bits[1:].mean(axis=0)

    def evidence(position: int, kind: int) -> Evidence:
        p_value = np.mean(best_of_each_order >= excess[0, position, kind] - TIE)
        return Evidence(
            float(bits[0, position, kind]), float(chance[position, kind]), float(p_value), level
        )

    share = (bits[0] - chance) / np.maximum(symbol_bits - chance, TIE)
    carriers = tuple(
        Carrier(position + 1, language.kinds[kind], float(share[position, kind]), found)
        for position in range(len(symbols))
        for kind in np.argsort(-excess[0, position], kind="stable")
        if (found := evidence(position, kind)).significant
    )
    return CarrierSearch(carriers, evidence(*divmod(int(excess[0].argmax()), len(counts))))


def _ranks(table: NDArray) -> NDArray[np.int32]:
    """Map [row, column] to [column, row], with each column's values renumbered from 0."""
    return np.array([row_ids(column) for column in table.T], np.int32)


def _joint_entropies(symbols: NDArray, counts: NDArray) -> NDArray[np.float64]:
    """Map symbols [position, row] and counts [kind, row] to entropies [position, kind]."""
    pairs = symbols[:, None] * (counts.max() + 1) + counts
    return _entropies(pairs.reshape(-1, pairs.shape[2])).reshape(pairs.shape[:2])


def _entropies(labels: NDArray) -> NDArray[np.float64]:
    """Map labels [series, row] to each series' entropy in bits, all in one pass."""
    ordered = np.sort(labels, axis=1)
    starts_run = np.ones(labels.shape, dtype=bool)
    np.not_equal(ordered[:, 1:], ordered[:, :-1], out=starts_run[:, 1:])
    starts = np.flatnonzero(starts_run)
    shares = np.diff(starts, append=labels.size) / labels.shape[1]
    first_runs = np.flatnonzero(starts % labels.shape[1] == 0)
    return np.add.reduceat(-shares * np.log2(shares), first_runs)
