"""The commands. Each is a module with `add_arguments(parser)` and `run(args)`."""

import io
import sys
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path

import egg_numerals
from egg_numerals.arguments import ArgumentParser
from egg_numerals.errors import exit_on_failure

# Name: (module, help). Only the chosen module is imported, since some need torch.
COMMANDS = {
    "analyze": ("egg_numerals.cli.analyze", "measure a language: a run, a table or an Interaction"),
    "probe": ("egg_numerals.cli.probe", "question a run's receiver, or let runs play each other"),
    "learnability": ("egg_numerals.cli.learnability", "teach languages to fresh agents"),
    "study": ("egg_numerals.cli.study", "run a grid over several seeds, or summarise its results"),
    "report": ("egg_numerals.cli.report", "make a page and figures for a run or a study"),
    "reproduce": (
        "egg_numerals.cli.reproduce",
        "run the thesis's experiments, and judge its claims",
    ),
}


def main(argv: Sequence[str] | None = None) -> None:
    """Run the command that `argv` names."""
    argv = sys.argv[1:] if argv is None else argv
    if "" not in sys.path and str(Path.cwd()) not in sys.path:
        sys.path.insert(0, str(Path.cwd()))  # As under `python -m`, so that mine.py is found.
    parser = ArgumentParser(prog="egg-numerals", description=egg_numerals.__doc__)
    parser.add_argument("--version", action="version", version=egg_numerals.__version__)
    choices = parser.add_subparsers(dest="command", metavar="COMMAND", required=True)
    parsers = {
        name: choices.add_parser(name, help=summary, description=summary)
        for name, (_, summary) in COMMANDS.items()
    }
    if isinstance(sys.stdout, io.TextIOWrapper):  # A pipe's code page may lack a language's script.
        sys.stdout.reconfigure(errors="backslashreplace")
    with exit_on_failure():
        # Without a command's name first, parsing ends in the help, the version or an error.
        name = argv[0] if argv and argv[0] in COMMANDS else parser.parse_args(argv).command
        command = import_module(COMMANDS[name][0])
        command.add_arguments(parsers[name])
        command.run(parsers[name].parse_args(argv[1:]))
