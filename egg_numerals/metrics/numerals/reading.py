"""The result of reading a language."""

from dataclasses import asdict, dataclass
from typing import Any

from egg_numerals.metrics.numerals import wording
from egg_numerals.metrics.numerals.evidence import Evidence
from egg_numerals.metrics.numerals.kinds import Code, KindReading
from egg_numerals.metrics.numerals.positional import Radix
from egg_numerals.metrics.numerals.positions import CarrierSearch


@dataclass(frozen=True)
class Reading:
    """How a language says its counts. `code` is None where it cannot be read; `notes` say why."""

    code: Code | None
    positions: CarrierSearch | None = None
    kinds: tuple[KindReading, ...] = ()
    shared_words: Evidence | None = None
    notes: tuple[str, ...] = ()

    @property
    def base(self) -> int | None:
        """The base, if every kind has the same one."""
        bases = {kind.radix.base if kind.radix else None for kind in self.kinds}
        return bases.pop() if len(bases) == 1 else None

    @property
    def finds_structure(self) -> bool:
        """Whether any test is significant, even one too weak for a verdict."""
        tests = [test for kind in self.kinds for test in kind.evidence.values()]
        tests += [self.positions.strongest] if self.positions else []
        return any(test.significant for test in tests)

    def sentences(self) -> list[str]:
        """Return the reading as plain text, the overall verdict first."""
        return [
            *([wording.verdict(self.code, self.base)] if self.code else []),
            *(wording.positions(self.positions) if self.positions else []),
            *(sentence for kind in self.kinds for sentence in wording.kind(kind)),
            *([wording.shared_words(self.shared_words)] if self.shared_words else []),
            *self.notes,
        ]

    def as_json(self) -> dict[str, Any]:
        shared = self.shared_words
        return {
            "code": self.code,
            "base": self.base,
            "finds_structure": self.finds_structure,
            "positions": self.positions and asdict(self.positions),
            "kinds": [_kind_as_json(kind) for kind in self.kinds],
            "shared_words": shared and {"shared": shared.convincing, "evidence": asdict(shared)},
            "notes": list(self.notes),
            "sentences": self.sentences(),
        }


def _kind_as_json(kind: KindReading) -> dict[str, Any]:
    lexicon = kind.lexicon
    return {
        "kind": kind.kind,
        "code": kind.code,
        **(asdict(kind.radix) if kind.radix else dict.fromkeys(Radix.__annotations__)),
        "weak_base": kind.weak_base,
        "stroke": kind.stroke,
        "exact_up_to": kind.exact_up_to,
        "signs": kind.signs,
        "evidence": {code: asdict(test) for code, test in kind.evidence.items()},
        "positions": kind.positions,
        "lexicon": lexicon and {str(n): " ".join(word) for n, word in lexicon.words.items()},
        "consistency": lexicon and lexicon.consistency,
    }
