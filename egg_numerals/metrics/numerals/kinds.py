"""Decide how a language says the counts of one kind."""

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from egg_numerals.languages import PAD
from egg_numerals.metrics.numerals.evidence import (
    MOST,
    Evidence,
    can_be_significant,
    orders_to_try,
)
from egg_numerals.metrics.numerals.lexicon import Lexicon, usual_words
from egg_numerals.metrics.numerals.ordinal import weigh_order
from egg_numerals.metrics.numerals.positional import Radix, search_bases
from egg_numerals.metrics.numerals.profiles import Profiles
from egg_numerals.metrics.numerals.restricted import search_restriction
from egg_numerals.metrics.numerals.signs import search_signs
from egg_numerals.metrics.numerals.tally import search_strokes

Code = Literal[
    "restricted",
    "sign_value",
    "tally",
    "positional",
    "reflected",
    "ordinal",
    "arbitrary",
    "holistic",
    "mixed",
    "unclear",
]
# Of strokes, of neighbours, and of either digits or a restriction.
N_TESTS = 3

_NEARLY_ALL = 0.95


@dataclass(frozen=True)
class KindReading:
    """One kind's code and words. `evidence` has each code that the counts allow a test of.

    `positions`, counted from 1, hold the kind's word; None stands for the whole message.
    `weak_base` is a base that shows beyond chance but predicts too little for a verdict.
    """

    kind: str
    code: Code
    evidence: dict[str, Evidence]
    positions: tuple[int, ...] | None
    lexicon: Lexicon | None
    radix: Radix | None = None
    weak_base: int | None = None
    stroke: str | None = None
    exact_up_to: int | None = None
    signs: dict[str, int] | None = None


def read_kind(
    kind: str,
    profiles: Profiles,
    positions: tuple[int, ...] | None,
    level: float,
    rng: np.random.Generator,
) -> KindReading:
    """Test each code at `level`, and name the most specific one that holds."""
    messages = profiles.language.messages
    words = messages if positions is None else messages[:, [p - 1 for p in positions]]
    lexicon = None if positions == () else usual_words(profiles, words)
    if not can_be_significant(len(profiles.counts), level) or not profiles.likeness:
        return KindReading(kind, "unclear", {}, positions, lexicon)

    orders = orders_to_try(len(profiles.counts), level, rng)
    strokes = search_strokes(profiles, orders, level)
    restriction = search_restriction(lexicon, level)
    bases = None if restriction else search_bases(profiles, orders, level)
    order = weigh_order(profiles, orders, level)
    evidence = {"tally": strokes.evidence}
    if restriction:
        evidence["restricted"] = restriction.evidence
    if bases:
        evidence["positional"] = bases.evidence
    evidence["ordinal"] = order
    # Only once another test has passed, as that of positions has, so that it adds no false alarm.
    shows_structure = positions is not None or any(test.significant for test in evidence.values())
    if signs := shows_structure and search_signs(profiles, orders, level):
        evidence["sign_value"] = signs.evidence
    reading = KindReading(kind, "unclear", evidence, positions, lexicon)

    if restriction and restriction.holds:
        return replace(reading, code="restricted", exact_up_to=restriction.exact_up_to)
    if signs and signs.evidence.convincing:
        return replace(reading, code="sign_value", radix=signs.radix, signs=signs.worths)
    if strokes.evidence.convincing:
        return _as_tally(reading, profiles, strokes.stroke)
    # Digits and neighbours compete, as each explains a part of the other's languages too.
    if bases and bases.beats(order) and not (positions is None and _lumps_most_counts(lexicon)):
        if bases.evidence.convincing:
            code: Code = "reflected" if bases.radix.reflected else "positional"
            return replace(reading, code=code, radix=bases.radix)
        return replace(reading, weak_base=bases.radix.base)
    if order.significant and order.score > 0:
        return replace(reading, code="ordinal")
    if _names_most_counts(lexicon) and not any(map(_hints_at_structure, evidence.values())):
        return replace(reading, code="holistic" if positions is None else "arbitrary")
    return reading


def _as_tally(reading: KindReading, profiles: Profiles, stroke: int | None) -> KindReading:
    if stroke is None:
        return replace(reading, code="tally")
    # Strokes shift with the counts before them, so a tally's word has no fixed place.
    messages = profiles.language.messages
    lexicon = usual_words(profiles, np.sort(np.where(messages == stroke, stroke, PAD), axis=1))
    spelling = profiles.language.symbols[stroke]
    return replace(reading, code="tally", positions=None, lexicon=lexicon, stroke=spelling)


def _hints_at_structure(test: Evidence) -> bool:
    """With few counts even an exact fit can be chance, but then the words may not be arbitrary."""
    return test.significant or test.score > _NEARLY_ALL


def _lumps_most_counts(lexicon: Lexicon | None) -> bool:
    """A few words for ranges of counts are no digits, even if a range ends where a base would."""
    return lexicon is not None and lexicon.consistency > MOST >= lexicon.distinctness


def _names_most_counts(lexicon: Lexicon | None) -> bool:
    return lexicon is not None and min(lexicon.consistency, lexicon.distinctness) > MOST
