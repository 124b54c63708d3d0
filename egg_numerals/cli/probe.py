"""`probe`: question a trained receiver, or let the agents of several runs play together."""

import argparse
import json
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from egg_numerals.cli.analyze_text import aligned, indented
from egg_numerals.cli.report import FIGURES
from egg_numerals.errors import InputError
from egg_numerals.files import make_folder
from egg_numerals.launch import probing
from egg_numerals.launch.probing import Pair
from egg_numerals.launch.trained import Run, load_run
from egg_numerals.meanings import kind_names
lazy from egg_numerals.reports.confusion import save_confusion

MAX_CONFUSED_COUNTS = 2000
_MAX_PLAYERS = 100


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("runs", nargs="+", type=Path, metavar="RUN", help="with several, they play each other")
    add(
        "--message",
        action="append",
        default=[],
        metavar="SYMBOLS",
        help='ask about this message, as in "3 0 7", in place of the sender\'s own; repeatable',
    )
    for role in "sender", "receiver":
        add(f"--{role}", type=int, default=1, metavar="N", help="of a population (default: 1)")
    add("--out", type=Path, metavar="FOLDER", help="for the figure (default: RUN/report-figures)")
    add("--trust", action="store_true", help="import the game, encoder or head that a run names")
    add("--json", action="store_true", help="print one JSON object, not tables")


def run(args: argparse.Namespace) -> None:
    runs = [load_run(path, args.trust) for path in args.runs]
    report = _of_one(runs[0], args) if len(runs) == 1 else _of_several(runs, args)
    if args.json:
        print(json.dumps(report))
    else:
        print("\n\n".join("\n".join(lines) for lines in _sections(report)))


def _of_one(run: Run, args: argparse.Namespace) -> dict[str, Any]:
    pair = Pair(run, args.sender, args.receiver)
    messages = [_typed(text, pair) for text in args.message]
    report = {
        "kinds": kind_names(pair.options.n_kinds),
        "answers": _answers(pair, messages),
        "interventions": probing.interventions(pair, messages),
    }
    if not messages and pair.options.max_count < MAX_CONFUSED_COUNTS:
        rounds, folder = probing.confusion(pair), args.out or run.path / FIGURES
        make_folder(folder)
        save_confusion(rounds, kind_names(len(rounds)), folder / "confusion")
        report |= {"confusion": rounds.tolist(), "figure": str(folder / "confusion.pdf")}
    return report


def _of_several(runs: Sequence[Run], args: argparse.Namespace) -> dict[str, Any]:
    if (args.sender, args.receiver, args.out) != (1, 1, None):
        raise InputError("--sender, --receiver and --out are for one run, and several were given")
    pairs = [Pair(run, n + 1, n + 1) for run in runs for n in range(Pair(run).options.population)]
    if len(pairs) > _MAX_PLAYERS:
        raise InputError(f"{len(pairs)} pairs are over the limit of {_MAX_PLAYERS} for cross-play")
    return {
        "kinds": kind_names(pairs[0].options.n_kinds),
        "players": [_name(pair) for pair in pairs],
        "cross_play": probing.cross_play(pairs).tolist(),
        "answers": [
            {"player": _name(pair), **answer}
            for pair in pairs
            for answer in _answers(pair, [_typed(text, pair) for text in args.message])
        ],
    }


def _name(pair: Pair) -> str:
    return str(pair.run.path) + f", pair {pair.sender}" * (pair.options.population > 1)


def _typed(text: str, pair: Pair) -> list[int]:
    """Symbols have spaces or commas between them, which single digits may do without."""
    words = text.strip("[] ").replace(",", " ").split()
    if len(words) == 1 and pair.options.vocab_size <= 10:
        words = list(words[0])
    if not all(word.isdecimal() for word in words):
        raise InputError(f'--message {text!r}: expected symbols such as "3 0 7"')
    symbols = [int(word) for word in words]
    return symbols[: (*symbols, 0).index(0)] if pair.options.variable_length else symbols


def _answers(pair: Pair, messages: Sequence[list[int]]) -> list[dict[str, Any]]:
    answers = pair.answers(messages).tolist() if messages else []
    return [{"message": m, "answer": answer} for m, answer in zip(messages, answers, strict=True)]


def _sections(report: dict[str, Any]) -> Iterator[list[str]]:
    kinds = report["kinds"]
    if report["answers"]:
        rows = [
            [own.get("player", ""), " ".join(map(str, own["message"])), *map(str, own["answer"])]
            for own in report["answers"]
        ]
        yield ["The receiver's answer", *aligned([["", "message", *kinds], *rows])]
    if changes := report.get("interventions"):
        for change in probing.CHANGES:
            yield _change(change, changes[change], kinds)
        note = "A cell has the share of answers in which that count changes, and its mean shift."
        yield indented([note, f"Messages changed: {changes['n_messages']:,}."])
    if "figure" in report:
        yield [f"The confusion between counts is drawn in {report['figure']}, and as a PNG."]
    if "cross_play" in report:
        players = list(enumerate(report["players"], 1))
        rows = [
            [f"{number} {name}", *(f"{share:.1%}" for share in row)]
            for (number, name), row in zip(players, report["cross_play"], strict=True)
        ]
        header = ["sender \\ receiver", *(str(number) for number, _ in players)]
        yield ["Cross-play (sets exactly right, over the whole space)", *aligned([header, *rows])]


def _change(change: str, effects: dict[str, list], kinds: Sequence[str]) -> list[str]:
    rows = [
        [str(position), *(f"{p:4.0%} {shift:5.2f}" for p, shift in zip(*own, strict=True))]
        for position, own in enumerate(zip(effects["changed"], effects["shift"], strict=True), 1)
        if own[0] is not None
    ]
    title = f"When a symbol is {change}{' with the next' * (change == 'swapped')}"
    header = ["position", *(f"{kind:>4}" for kind in kinds)]
    return [title, *aligned([header, *rows] if rows else [["No message allows that."]])]
