"""Put each finding of a reading into a sentence."""

from collections.abc import Iterator
from itertools import groupby, islice

from egg_numerals.metrics.numerals.carriers import CarrierSearch
from egg_numerals.metrics.numerals.evidence import MOST, Evidence
from egg_numerals.metrics.numerals.kinds import Code, KindReading
from egg_numerals.metrics.numerals.lexicon import Lexicon

_WORDS_SHOWN = 12
_POSITIONS_SHOWN = 12

_VERDICTS: dict[Code, str] = {
    "tally": "The code is a tally: each object adds a stroke.",
    "positional": "The code is positional, in {base}.",
    "ordinal": "The code is ordinal: near counts have near words.",
    "arbitrary": "The code is compositional, with an arbitrary word for each count of each kind.",
    "holistic": "The code is holistic: most messages differ, and no test finds parts in them.",
    "mixed": "The kinds do not all show the same code.",
    "unclear": "The code has no clear structure.",
}


def verdict(code: Code, base: int | None) -> str:
    return _VERDICTS[code].format(base=f"base {base}" if base else "a base that varies by kind")


def positions(search: CarrierSearch) -> Iterator[str]:
    if not search.carriers:
        yield f"No position carries a kind: the best tells {_versus(search.strongest, ' bits')}."
    by_position = [list(group) for _, group in groupby(search.carriers, lambda c: c.position)]
    for main, *others in by_position[:_POSITIONS_SHOWN]:
        rest = ", ".join(f"{other.kind} ({other.share:.0%})" for other in others)
        yield (
            f"Position {main.position} {'carries' if main.share > MOST else 'partly carries'} "
            f"{main.kind}, which explains {main.share:.0%} of it: {_versus(main.evidence, ' bits')}."
            + (f" It also tells of {rest}." if others else "")
        )
    if len(by_position) > _POSITIONS_SHOWN:
        yield f"Later positions that tell of a kind: {len(by_position) - _POSITIONS_SHOWN}."


def kind(reading: KindReading) -> Iterator[str]:
    yield f"{reading.kind}: {_finding(reading)}."
    if reading.lexicon:
        yield _lexicon(reading, reading.lexicon)


def shared_words(evidence: Evidence) -> str:
    finding = "has" if evidence.convincing else "does not usually have"
    return f"A count {finding} the same word across kinds: agreement {_versus(evidence)}."


def _finding(reading: KindReading) -> str:
    tests = reading.evidence
    if not tests:
        return "too few different counts or words to test for a code"
    if reading.code == "tally":
        stroke = "in message length" if reading.stroke is None else f'of "{reading.stroke}"'
        return f"a tally {stroke}; share of counts in step {_versus(tests['tally'])}"
    if radix := reading.radix:
        sub_base = f" with sub-base {radix.sub_base}" if radix.sub_base else ""
        origin = f", counting from {radix.origin}" if radix.origin else ""
        return f"base {radix.base}{sub_base}{origin}; digits fit {_versus(tests['positional'])}"
    if reading.code == "ordinal":
        return f"ordinal; neighbouring counts fit {_versus(tests['ordinal'])}"
    finding = "no clear code" if reading.code == "unclear" else "arbitrary words"
    return "; ".join([finding, *(f"{code} fit {_versus(test)}" for code, test in tests.items())])


def _lexicon(reading: KindReading, lexicon: Lexicon) -> str:
    places = reading.positions or ()
    where = f" at position{'s' * (len(places) > 1)} {', '.join(map(str, places))}" * bool(places)
    usage = f" (used in {lexicon.consistency:.0%} of messages)" * (lexicon.consistency < 1)
    shown = islice(lexicon.words.items(), _WORDS_SHOWN)
    entries = ", ".join(f'{count} "{" ".join(word)}"' for count, word in shown)
    n_more = len(lexicon.words) - _WORDS_SHOWN
    return (
        f"Words for {reading.kind}{where}{usage}: {entries}{f' and {n_more} more' * (n_more > 0)}."
    )


def _versus(evidence: Evidence, unit: str = "") -> str:
    score, baseline = (round(value, 2) + 0.0 for value in (evidence.score, evidence.baseline))
    return f"{score:.2f}{unit} (shuffled {baseline:.2f}, p = {evidence.p_value:.2g})"
