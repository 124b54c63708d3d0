"""The flags that say how to read a table of messages, for every command that takes one."""

import argparse
from collections.abc import Callable, Sequence
from typing import Any

from egg_numerals.languages.encoding import SYMBOL_RULES

TABLE_OPTIONS = ("meaning_columns", "message_column", "symbols", "encoding")


def add_table_flags(add: Callable[..., Any]) -> None:
    add("--meaning_columns", type=names, metavar="A,B", help="default: every numeric column")
    add("--message_column", metavar="NAME", help="default: message")
    add(
        "--symbols",
        choices=SYMBOL_RULES,
        help="how a message divides (default: at spaces, or if none has one, into characters)",
    )
    add("--encoding", metavar="NAME", help="such as cp1252 or utf-16 (default: UTF-8)")


def given(args: argparse.Namespace, options: Sequence[str] = TABLE_OPTIONS) -> dict[str, Any]:
    return {option: getattr(args, option) for option in options if getattr(args, option)}


def names(text: str) -> list[str]:
    return [name.strip() for name in text.split(",")]
