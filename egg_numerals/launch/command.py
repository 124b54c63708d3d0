"""The command line of a game, which EGG's grid tools call as well."""

import multiprocessing
import sys
import traceback
from collections.abc import Callable, Sequence
from typing import Any

from egg_numerals.arguments import ArgumentParser
from egg_numerals.config.calls import import_path
from egg_numerals.config.definition import GameDefinition
from egg_numerals.config.flags import add_flags
from egg_numerals.errors import exit_on_failure
from egg_numerals.launch.directory import plan_run
from egg_numerals.launch.nest_logs import count_this_job
from egg_numerals.launch.trained import Run
lazy from egg_numerals.launch.display import choose_display
lazy from egg_numerals.launch.run import play


def parse(game: type[GameDefinition], params: Sequence[str]) -> dict[str, Any]:
    """Return the options that the flags in `params` give."""
    module = import_path(game).rpartition(".")[0]
    parser = ArgumentParser(f"python -m {module}", description=sys.modules[game.__module__].__doc__)
    add_flags(parser, game.options_type)
    return vars(parser.parse_args(params))


def run_command(
    game: type[GameDefinition], params: Sequence[str], callbacks: Sequence[Callable] = ()
) -> Run:
    """Train or resume the run that the flags in `params` describe. This is a game's `main`."""
    try:
        with exit_on_failure():
            count_this_job()
            given = parse(game, params)
            plan_run(game, given, callbacks)  # Refuses bad settings before torch has to load.

            return play(game, callbacks=callbacks, display=choose_display(), **given)
    except Exception:
        if multiprocessing.parent_process():  # nest_local drops its workers' exceptions.
            print(traceback.format_exc(), file=sys.stderr, flush=True)
        raise
