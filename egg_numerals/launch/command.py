"""The command line of a game, which EGG's grid tools call as well."""

import multiprocessing
import sys
import traceback
from collections.abc import Callable, Sequence
from typing import Any

from egg_numerals.arguments import ArgumentParser
from egg_numerals.errors import exit_on_failure
from egg_numerals.launch.placement import place
from egg_numerals.results import RunFolder
from egg_numerals.training.flags import add_flags


def parse(game: str, params: Sequence[str], description: str | None = None) -> dict[str, Any]:
    """Return the options that the flags in `params` give."""
    parser = ArgumentParser(prog=f"python -m egg_numerals.games.{game}", description=description)
    add_flags(parser)
    return vars(parser.parse_args(params))


def main(
    game: str,
    description: str | None,
    params: Sequence[str],
    callbacks: Sequence[Callable],
) -> RunFolder:
    """Train, or resume, the run that the flags in `params` describe, and return its folder."""
    try:
        with exit_on_failure():
            given = parse(game, params, description)
            place(game, given)  # Refuses bad settings before the seconds that torch takes.

            from egg_numerals.launch.display import choose_display
            from egg_numerals.launch.run import play

            return play(game, callbacks=callbacks, display=choose_display(), **given)
    except Exception:
        if multiprocessing.parent_process():  # nest_local drops its workers' exceptions.
            print(traceback.format_exc(), file=sys.stderr, flush=True)
        raise
