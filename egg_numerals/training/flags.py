"""Options as command-line flags."""

import hashlib
import json
from argparse import SUPPRESS, ArgumentParser
from collections.abc import Collection, Mapping
from dataclasses import Field, fields
from math import inf, isfinite
from numbers import Integral, Real
from os import PathLike
from typing import Any

from egg_numerals.errors import InputError
from egg_numerals.training.options import Options

FLAGS: dict[str, Field] = {option.name: option for option in fields(Options) if option.metadata}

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
    "n_generations": "iterated learning",
    "run_dir": "files and hardware",
}


def add_flags(parser: ArgumentParser, names: Collection[str] = FLAGS) -> None:
    """Add the named flags. Only those that are given show up in the parsed namespace."""
    for name, option in FLAGS.items():
        if name in _SECTIONS:
            section = parser.add_argument_group(_SECTIONS[name])
        if name in names:
            section.add_argument(f"--{name}", default=SUPPRESS, **_parsing(option))


def _parsing(option: Field) -> dict[str, Any]:
    about, default = option.metadata, option.default
    if isinstance(default, bool):
        return {"action": "store_true", "help": about["help"]}
    if isinstance(default, tuple):
        return {"action": "append", "help": about["help"], "metavar": "CALL"}
    shown = "automatic" if about["scaled"] else default
    metavar = None if about["choices"] else {int: "N", float: "X", str: "PATH"}[type(default)]
    help = about["help"] + (f" (default: {shown})" if shown != "" else "")
    return {"type": type(default), "choices": about["choices"], "metavar": metavar, "help": help}


def checked(given: Mapping[str, Any]) -> dict[str, Any]:
    """Return the given options in their fields' types, or name the one that is wrong."""
    if unknown := given.keys() - FLAGS.keys():
        raise InputError(f"there is no option --{min(unknown)}")
    return {name: _checked_value(FLAGS[name], value) for name, value in given.items()}


def _checked_value(option: Field, value: Any) -> Any:
    kind: Any = type(option.default)
    about, flag = option.metadata, f"--{option.name} {value}"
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


def idle_flags(options: Options, given: Collection[str]) -> list[str]:
    """Say which of the given flags change nothing. A grid may well hold some, so none is fatal."""
    conditions = ((name, FLAGS[name].metadata["needs"]) for name in given)
    return [
        f"--{name} has no effect: it is for {condition.words}"
        for name, condition in conditions
        if condition and not condition.holds(options)
    ]


def identity(options: Options) -> dict[str, Any]:
    """Return the options that make one run differ from another."""
    names = [name for name, option in FLAGS.items() if not option.metadata["placement"]]
    return {name: getattr(options, name) for name in ("game", *names)}


def fingerprint(flags: Mapping[str, Any]) -> str:
    """Return a short name that these flags, and no others, lead to."""
    return hashlib.sha256(json.dumps(flags, sort_keys=True).encode()).hexdigest()[:10]


def digest_of(options: Options) -> str:
    """Options at their fields' defaults stay out, so that a newly added one renames nothing."""
    settings = {
        name: value
        for name, value in identity(options).items()
        if name not in FLAGS or value != FLAGS[name].default
    }
    return fingerprint(settings)
