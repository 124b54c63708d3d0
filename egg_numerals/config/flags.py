"""Options as command-line flags. Each function takes `Options`, or a game's subclass of it."""

import hashlib
import json
from argparse import SUPPRESS, ArgumentParser
from collections.abc import Collection, Mapping
from dataclasses import Field, fields
from math import inf, isfinite
from numbers import Integral, Real
from os import PathLike
from typing import Any

from egg_numerals.config.calls import as_list, describe
from egg_numerals.config.options import Options
from egg_numerals.errors import InputError

Flags = Mapping[str, Any]

_ACCEPTED_TYPES: dict[type, Any] = {
    int: Integral,
    float: Real,
    str: (str, PathLike),
    tuple: (list, tuple),
}

# The first option of each section of --help.
_SECTIONS = {
    "n_kinds": "meanings",
    "estimator": "channel",
    "n_distractors": "the receiver's task",
    "preset": "agents",
    "random_seed": "training",
    "encoder": "your own code",
    "n_generations": "iterated learning",
    "run_dir": "files and hardware",
}


def flags_of(kind: type[Options] = Options) -> dict[str, Field]:
    return {option.name: option for option in fields(kind) if option.metadata}


def add_flags(
    parser: ArgumentParser, kind: type[Options] = Options, only: Collection[str] | None = None
) -> None:
    """Add the flags. Only those that are given show up in the parsed namespace."""
    own = parser.add_argument_group("this game's own")
    for name, option in flags_of(kind).items():
        if name in _SECTIONS:
            section = parser.add_argument_group(_SECTIONS[name])
        if only is None or name in only:
            group = section if name in flags_of() else own
            group.add_argument(f"--{name}", default=SUPPRESS, **_parsing(option))


def _parsing(option: Field) -> dict[str, Any]:
    about, default = option.metadata, option.default
    if isinstance(default, bool):
        return {"action": "store_true", "help": about["help"]}
    if isinstance(default, tuple):
        return {"action": "append", "help": about["help"], "metavar": "CALL"}
    shown = "automatic" if about["automatic"] else default
    text = "CALL" if about["code"] else "PATH"
    metavar = None if about["choices"] else {int: "N", float: "X", str: text}[type(default)]
    help = about["help"] + (f" (default: {shown})" if shown != "" else "")
    return {"type": type(default), "choices": about["choices"], "metavar": metavar, "help": help}


def checked(given: Flags, kind: type[Options] = Options) -> dict[str, Any]:
    """Return the given options in their fields' types, or name the one that is wrong."""
    flags = flags_of(kind)
    if unknown := given.keys() - flags.keys():
        raise InputError(f"there is no option --{min(unknown)}")
    # A part of None is the usual one.
    kept = {n: own for n, own in given.items() if own is not None or not flags[n].metadata["code"]}
    return {name: _checked_value(flags[name], value) for name, value in kept.items()}


def _checked_value(option: Field, value: Any) -> Any:
    kind: Any = type(option.default)
    about, flag = option.metadata, f"--{option.name} {value}"
    if about["code"]:
        texts = [describe(part) for part in as_list(value)]
        value = texts if kind is tuple or len(texts) != 1 else texts[0]
    if not isinstance(value, _ACCEPTED_TYPES.get(kind, kind)):
        raise InputError(f"{flag}: expected {kind.__name__}, got {type(value).__name__}")
    if about["choices"] and value not in about["choices"]:
        raise InputError(f"{flag}: choose from {', '.join(about['choices'])}")
    low, high = about["within"]
    if kind in (int, float) and not (low <= value <= high and value != inf):
        lowest = "above 0" if 0 < low < 1 else f"at least {low}"
        highest = f" and at most {high:,}" if isfinite(high) else ""
        raise InputError(f"{flag}: must be a number {lowest}{highest}")
    return kind(value)


def defining(given: Flags, kind: type[Options] = Options) -> dict[str, Any]:
    """Keep the flags that make one run differ from another."""
    flags = flags_of(kind)
    names = (name for name in given if name in flags and not flags[name].metadata["incidental"])
    return {name: given[name] for name in names}


def identity(options: Options) -> dict[str, Any]:
    """Return the game, and the options that make one run differ from another."""
    return {"game": options.game, **defining(vars(options), type(options))}


def fingerprint(value: object) -> str:
    """Return a short name that this JSON value, and no other, leads to."""
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:10]


def digest_of(options: Options) -> str:
    """Options at their fields' defaults stay out, so that a newly added one renames nothing."""
    flags = flags_of(type(options))
    settings = identity(options).items()
    return fingerprint({n: v for n, v in settings if n not in flags or v != flags[n].default})
