"""How often the reading is right on designed, random and human languages.

python benchmarks/numerals.py designed | irregular | random | human FOLDER
"""

import argparse
import csv
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import replace
from itertools import product
from pathlib import Path

import numpy as np
from numpy.random import Generator

from egg_numerals.languages import PAD, Language, compositional, holistic, read_languages
from egg_numerals.languages.numerals import (
    Grammar,
    disguised,
    ordinal_language,
    positional_language,
    reflected_language,
    restricted_language,
    sign_value_language,
    spoken_language,
    tally_language,
)
from egg_numerals.meanings import MeaningSpace
from egg_numerals.metrics.numerals import economy, read_numerals

BASES = range(2, 21)
TO_99 = MeaningSpace(1, 99)

# A language, its code and its base.
Case = tuple[Language, str, int | None]


def report(title: str, cases: Iterable[Case], rng: Generator) -> None:
    """Print how many of the languages are read rightly in disguise, and how the others are read."""
    n_cases, misses = 0, Counter[str]()
    for language, code, base in cases:
        seed = int(rng.integers(2**32))
        reading = read_numerals(disguised(language, seed), seed)
        n_cases += 1
        if (reading.code, reading.base) != (code, base):
            misses[f"{base or code} as {reading.base or reading.code}"] += 1
    wrong = ", ".join(f"{miss} ({times})" for miss, times in misses.items())
    print(f"{title}: {n_cases - misses.total()} of {n_cases}  {wrong}".rstrip(), flush=True)


def describe(space: MeaningSpace) -> str:
    return f"{space.n_kinds} x counts to {space.max_count}"


def designed(args: argparse.Namespace, rng: Generator) -> None:
    for shape in (1, 99), (1, 999), (2, 5), (2, 9), (4, 9), (2, 40):
        space = MeaningSpace(*shape)
        bases = [base for base in BASES if 2 * base <= space.max_count + 1]
        own_words = "holistic" if space.n_kinds == 1 else "arbitrary"
        families: dict[str, Iterable[Case]] = {
            "positional": (
                (positional_language(space, base, padded), "positional", base)
                for base, padded in product(bases, (True, False))
            ),
            "reflected": ((reflected_language(space, base), "reflected", base) for base in bases),
            "sign-value": (
                (sign_value_language(space, base), "sign_value", base) for base in bases[1:]
            ),
            "restricted": (
                (restricted_language(space, limit), "restricted", None)
                for limit in range(1, min(space.max_count // 2, 10) + 1)
            ),
            "tally": [(tally_language(space), "tally", None)],
            "ordinal": ((ordinal_language(space, width), "ordinal", None) for width in (2, 3, 6)),
            "a symbol per count": [(compositional(space), own_words, None)],
            "holistic": ((holistic(space, seed), "holistic", None) for seed in range(5)),
        }
        for name, cases in families.items():
            report(f"{describe(space)}, {name}", cases, rng)


def irregular(args: argparse.Namespace, rng: Generator) -> None:
    radices = [*((base, None) for base in BASES), (10, 5), (20, 5), (20, 10), (12, 6)]
    habits = list(product((False, True), repeat=3))
    for title, suppletive in ("spoken", False), ("spoken, suppletive", True):
        grammars = (
            Grammar(
                base,
                sub_base,
                drop_one,
                units_first,
                linker,
                frozenset([base + 1, base + 2] * suppletive),
            )
            for (base, sub_base), (drop_one, units_first, linker) in product(radices, habits)
        )
        report(title, ((spoken_language(TO_99, g), "positional", g.base) for g in grammars), rng)
    # Base 9 with sub-base 3 is just base 3.
    halves = [
        (base, part)
        for base in BASES
        for part in range(3, base // 2 + 1)
        if base % part == 0 and part**2 != base
    ]
    for subtractive in False, True:
        signs = ((sign_value_language(TO_99, *r, subtractive), "sign_value", r[0]) for r in halves)
        report(f"signs with a sub-base{', subtractive' * subtractive}", signs, rng)
    damages: dict[str, Callable[[Language], Language]] = {
        "10% of symbols redrawn": lambda language: with_noise(language, 0.1, rng),
        "20% of symbols redrawn": lambda language: with_noise(language, 0.2, rng),
        "30% of rows missing": lambda language: language.take(rng.random(len(language)) > 0.3),
    }
    for title, damage in damages.items():
        cases = ((damage(positional_language(TO_99, b)), "positional", b) for b in [*BASES] * 3)
        report(title, cases, rng)


def with_noise(language: Language, share: float, rng: Generator) -> Language:
    shape = language.messages.shape
    noise = rng.integers(len(language.symbols), size=shape)
    return replace(language, messages=np.where(rng.random(shape) < share, noise, language.messages))


def random(args: argparse.Namespace, rng: Generator) -> None:
    for shape in (1, 20), (1, 99), (2, 5), (2, 9), (3, 9):
        space = MeaningSpace(*shape)
        readings = [
            read_numerals(random_language(space, rng), seed) for seed in range(args.languages)
        ]
        structured = np.mean([reading.finds_structure for reading in readings])
        coded = np.mean([reading.code not in ("holistic", "unclear") for reading in readings])
        print(f"{describe(space)}: any finding {structured:.1%}, a code {coded:.1%}", flush=True)


def random_language(space: MeaningSpace, rng: Generator) -> Language:
    """Draw 2 to 20 unevenly used symbols and a width of 2 to 8; half the time, vary the lengths."""
    n_symbols, width = rng.integers(2, 21), rng.integers(2, 9)
    usage = rng.dirichlet(np.ones(n_symbols))
    messages = rng.choice(n_symbols, size=(space.size, width), p=usage)
    lengths = rng.integers(rng.choice([0, int(width)]), width + 1, size=(space.size, 1))
    return Language(space.counts, np.where(np.arange(width) < lengths, messages, PAD))


def human(args: argparse.Namespace, rng: Generator) -> None:
    languages = read_languages(args.folder / "numerals.csv", "language")
    with (args.folder / "bases.csv").open(encoding="utf-8") as file:
        listed = {row["language"]: row["base"].split() for row in csv.DictReader(file)}
    right, shuffled = {}, []
    for name, language in languages.items():
        reading, costs = read_numerals(language), economy(language)
        right[name] = str(reading.base) in listed[name]
        print(
            f"{name:20} listed {' or '.join(listed[name]):8}  found {reading.base!s:4}  "
            f"fit {reading.kinds[0].evidence['positional'].score:.2f}  "
            f"lexicon {costs.lexicon_size:2}  mean length {costs.mean_length:.3f}"
        )
        for seed in range(10):
            messages = rng.permutation(language.messages)
            shuffled.append(read_numerals(replace(language, messages=messages), seed))
    development = sorted(languages)[:-1:2]
    held_out = sorted(languages.keys() - development)
    for title, names in ("development", development), ("held out", held_out), ("all", [*right]):
        print(f"{title}: {sum(right[name] for name in names)} of {len(names)}")
    print(
        f"shuffled: a base for {sum(reading.base is not None for reading in shuffled)} and any "
        f"finding for {sum(reading.finds_structure for reading in shuffled)} of {len(shuffled)}"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=2027)
    commands = parser.add_subparsers(required=True)
    parsers = {}
    for measure in designed, irregular, random, human:
        parsers[measure] = commands.add_parser(measure.__name__)
        parsers[measure].set_defaults(measure=measure)
    parsers[random].add_argument("--languages", type=int, default=500, help="for each space")
    parsers[human].add_argument("folder", type=Path, help="holds numerals.csv and bases.csv")
    args = parser.parse_args()
    args.measure(args, np.random.default_rng(args.seed))


if __name__ == "__main__":
    main()
