"""Keeping users' text as text, wherever it is shown."""

import re
import sys

_LATEX = str.maketrans(
    {char: f"\\{char}" for char in "&%$#_{}"}
    | {char: f"{{{char}}}" for char in "[]*"}  # The \\ before them would take them for its own.
    | {
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
    }
)
# An underscore within a word is plain already.
_MARKDOWN = re.compile(r"[\\`*\[\]<>|~&$]|(?<![^\W_])_|_(?![^\W_])")


def printable(text: str) -> str:
    """Spell out control characters, so that a file's text cannot drive the terminal."""
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)


def for_latex(text: str) -> str:
    return printable(text).translate(_LATEX).replace("--", "-{}-")


def for_markdown(text: str) -> str:
    return _MARKDOWN.sub(r"\\\g<0>", printable(text))


def say(words: str) -> None:
    """Tell the user how a command is getting on."""
    print(printable(words), file=sys.stderr, flush=True)
