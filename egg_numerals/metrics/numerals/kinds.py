"""Decide how a language says the counts of one kind."""

from dataclasses import dataclass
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
from egg_numerals.metrics.numerals.positional import BaseSearch, Radix, search_bases
from egg_numerals.metrics.numerals.profiles import Profiles
from egg_numerals.metrics.numerals.tally import search_strokes

Code = Literal["tally", "positional", "ordinal", "arbitrary", "holistic", "mixed", "unclear"]
TESTED_CODES = ("tally", "positional", "ordinal")

_NEARLY_ALL = 0.95


@dataclass(frozen=True)
class KindReading:
    """One kind's code and words. `evidence` has each tested code, or none if counts are too few.

    `positions`, counted from 1, hold the kind's word; None stands for the whole message.
    """

    kind: str
    code: Code
    evidence: dict[str, Evidence]
    positions: tuple[int, ...] | None
    lexicon: Lexicon | None
    radix: Radix | None = None
    stroke: str | None = None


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
    bases = search_bases(profiles, orders, level)
    order = weigh_order(profiles, orders, level)
    evidence = dict(zip(TESTED_CODES, (strokes.evidence, bases.evidence, order), strict=True))

    if strokes.evidence.convincing:
        if strokes.stroke is None:
            return KindReading(kind, "tally", evidence, positions, lexicon)
        # Strokes shift with the counts before them, so a tally's word has no fixed place.
        only_strokes = np.sort(np.where(messages == strokes.stroke, messages, PAD), axis=1)
        stroke = profiles.language.symbols[strokes.stroke]
        lexicon = usual_words(profiles, only_strokes)
        return KindReading(kind, "tally", evidence, None, lexicon, stroke=stroke)
    code = _graded_code(bases, order)
    if not any(map(_hints_at_structure, evidence.values())) and _names_most_counts(lexicon):
        code = "holistic" if positions is None else "arbitrary"
    radix = bases.radix if code == "positional" else None
    return KindReading(kind, code, evidence, positions, lexicon, radix)


def _graded_code(bases: BaseSearch, order: Evidence) -> Code:
    """Let digits and neighbours compete: each explains a part of the other's language too."""
    if bases.needs_every_part and bases.evidence.significant and bases.evidence.score > order.score:
        return "positional" if bases.evidence.convincing else "unclear"
    return "ordinal" if order.significant and order.score > 0 else "unclear"


def _hints_at_structure(test: Evidence) -> bool:
    """With few counts even an exact fit can be chance, but then the words may not be arbitrary."""
    return test.significant or test.score > _NEARLY_ALL


def _names_most_counts(lexicon: Lexicon | None) -> bool:
    return lexicon is not None and min(lexicon.consistency, lexicon.distinctness) > MOST
