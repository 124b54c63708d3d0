"""Put each finding of a reading into a sentence."""

from collections.abc import Iterator, Sequence
from itertools import groupby, islice

from egg_numerals.metrics.numerals.evidence import MOST, Evidence
from egg_numerals.metrics.numerals.kinds import Code, KindReading
from egg_numerals.metrics.numerals.lexicon import Lexicon
from egg_numerals.metrics.numerals.positions import CarrierSearch

_WORDS_SHOWN = 10

_VERDICTS: dict[Code, str] = {
    "restricted": 'The code is restricted: a few small counts have words, and the rest are "many".',
    "sign_value": "The code is sign-value, as Roman numerals are: its signs add up to the count.",
    "reflected": "The code is reflected, in {base}: its digits count up and down in turn.",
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
    for name in sorted({carrier.kind for carrier in search.carriers}):
        carriers = [carrier for carrier in search.carriers if carrier.kind == name]
        mostly = [carrier.position for carrier in carriers if carrier.share > MOST]
        partly = [carrier.position for carrier in carriers if carrier.share <= MOST]
        degrees = (("by", mostly), ("in part by", partly))
        where = " and ".join(f"{by} {_places(places)}" for by, places in degrees if places)
        best = max(carriers, key=lambda carrier: carrier.share)
        yield (
            f"{name} is carried {where}. It explains {best.share:.0%} of position "
            f"{best.position}: {_versus(best.evidence, ' bits')}."
        )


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
    if reading.exact_up_to is not None:
        return f"exact up to {reading.exact_up_to}; share that fits {_versus(tests['restricted'])}"
    if reading.signs:
        worths = ", ".join(f'"{sign}" {worth}' for sign, worth in reading.signs.items())
        return f"signs worth {worths}; share of counts that add up {_versus(tests['sign_value'])}"
    if radix := reading.radix:
        sub_base = f" with sub-base {radix.sub_base}" if radix.sub_base else ""
        origin = f", counting from {radix.origin}" if radix.origin else ""
        base = f"{'reflected ' * radix.reflected}base {radix.base}"
        return f"{base}{sub_base}{origin}; digits fit {_versus(tests['positional'])}"
    if reading.code == "ordinal":
        return f"ordinal; neighbouring counts fit {_versus(tests['ordinal'])}"
    if reading.weak_base:
        fit = _versus(tests["positional"])
        return f"no clear code; base {reading.weak_base} shows, but its digits fit only {fit}"
    finding = "no clear code" if reading.code == "unclear" else "arbitrary words"
    return "; ".join([finding, *(f"{code} fit {_versus(test)}" for code, test in tests.items())])


def _lexicon(reading: KindReading, lexicon: Lexicon) -> str:
    where = f" at {_places(reading.positions)}" if reading.positions else ""
    usage = f" (used in {lexicon.consistency:.0%} of messages)" * (lexicon.consistency < 1)
    shown = islice(lexicon.words.items(), _WORDS_SHOWN)
    entries = ", ".join(f'{count} "{" ".join(word)}"' for count, word in shown)
    n_more = len(lexicon.words) - _WORDS_SHOWN
    return (
        f"Words for {reading.kind}{where}{usage}: {entries}{f' and {n_more} more' * (n_more > 0)}."
    )


def _places(positions: Sequence[int]) -> str:
    """Spell rising positions with their runs closed up: "positions 1-3, 5"."""
    runs = ([p for _, p in run] for _, run in groupby(enumerate(positions), lambda x: x[1] - x[0]))
    spans = (f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs)
    return f"position{'s' * (len(positions) > 1)} {', '.join(spans)}"


def _versus(evidence: Evidence, unit: str = "") -> str:
    score, baseline = (round(value, 2) + 0.0 for value in (evidence.score, evidence.baseline))
    return f"{score:.2f}{unit} (shuffled {baseline:.2f}, p = {evidence.p_value:.2g})"
