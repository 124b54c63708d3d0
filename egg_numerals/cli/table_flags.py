"""The flags that say how to read a table of messages, for every command that takes one."""

import argparse
from collections.abc import Callable, Sequence
from typing import Any

from egg_numerals.languages.splitting import SYMBOL_RULES

# Those that only a table has, and those that apply to a saved Interaction too.
TABLE_ONLY = (
    *("meaning_columns", "message_column", "symbols", "separator"),
    *("encoding", "no_header", "delimiter", "sheet"),
)
TABLE_OPTIONS = (*TABLE_ONLY, "end_symbol", "fixed_length", "keep_one_hot")


def add_table_flags(add: Callable[..., Any]) -> None:
    add("--meaning_columns", type=names, metavar="A,B", help="default: those that tell rows apart")
    add(
        "--message_column", metavar="NAME", help="or several, with a symbol each (default: message)"
    )
    add(
        "--symbols",
        choices=SYMBOL_RULES,
        help="how a message divides (default: as the column shows)",
    )
    add("--separator", metavar="CHARS", help="each of these characters parts two symbols")
    add("--end_symbol", metavar="SYMBOL", help="stop each message before this")
    add("--fixed_length", action="store_true", help="take 0 as a symbol, not as EGG's end symbol")
    add("--keep_one_hot", action="store_true", help="take each bit of a one-hot meaning as a kind")
    add(
        "--no_header",
        action="store_true",
        help="call the columns 1, 2, ...; the last is the message",
    )
    add("--delimiter", metavar="CHAR", help="what parts the cells (default: as the header shows)")
    add("--sheet", metavar="NAME", help="of a workbook (default: the one that holds a language)")
    add("--encoding", metavar="NAME", help="such as cp1252 or utf-16 (default: UTF-8)")


def given(args: argparse.Namespace, options: Sequence[str] = TABLE_OPTIONS) -> dict[str, Any]:
    return {option: getattr(args, option) for option in options if getattr(args, option)}


def names(text: str) -> list[str]:
    return [name.strip() for name in text.split(",")]
