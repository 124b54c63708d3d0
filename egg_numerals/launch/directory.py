"""Which directory a run goes to, what it takes over from earlier runs, and whether it may start."""

import os
import secrets
import time
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from egg_numerals.config.calls import describe
from egg_numerals.config.defaults import resolve
from egg_numerals.config.definition import GameDefinition
from egg_numerals.config.flags import Flags, checked, defining, fingerprint, identity
from egg_numerals.config.options import Options
from egg_numerals.errors import InputError
from egg_numerals.files import refuse_foreign
from egg_numerals.launch import sources
from egg_numerals.launch.sources import inheritable, stored_options
from egg_numerals.results import FILES, RunFolder


@dataclass(frozen=True)
class RunPlan:
    """A run's folder and options, the names of those that were `given`, and Python `callbacks`."""

    folder: RunFolder
    options: Options
    given: tuple[str, ...]
    callbacks: tuple[str, ...]

    def check(self) -> None:
        """Refuse a folder that holds anything but this very run."""
        folder = self.folder
        refuse_foreign(folder.path, FILES, lambda _: folder.is_started, "--run_dir")
        if folder.is_started:
            _check_same(folder, identity(self.options), type(self.options))
            sources.check_unchanged(folder, self.options)
        # Format 1 did not record them.
        if folder.is_finished and "format_1_options" not in (config := folder.config()):
            _check_callbacks(folder, config["callbacks"], list(self.callbacks))


def plan_run(game: type[GameDefinition], given: Flags, callbacks: Sequence[Any] = ()) -> RunPlan:
    """Choose the folder, and resolve the options."""
    kind = game.options_type
    given = checked(given, kind)
    own = defining(given, kind)
    checkpoints = _checkpoint_dir(game.name, given, fingerprint(own))
    folder = RunFolder(Path(given.get("run_dir") or checkpoints or _new_path(game.name)))
    if folder.is_started:
        _check_same(folder, {"game": game.name, **own}, kind)
        # A run keeps its seed, and what defaults chose for it, whatever the defaults are today.
        asked_then = set(folder.config()["given"]) - {"random_seed"}
        earlier = inheritable(stored_options(folder, kind), but=asked_then)
    else:
        earlier = sources.inherited(game, given)
    options = replace(resolve(game, earlier | given), run_dir=str(folder.path))
    if checkpoints or options.checkpoint_freq:
        options = replace(options, checkpoint_dir=str(checkpoints or folder.path))
    plan = RunPlan(folder, options, tuple(own), tuple(map(describe, callbacks)))
    plan.check()
    return plan


def _check_same(folder: RunFolder, here: Flags, kind: type[Options]) -> None:
    if (game := folder.config()["options"]["game"]) != here["game"]:
        raise _different(folder, "game", game, here["game"])
    there = identity(stored_options(folder, kind))
    for name, value in here.items():
        if value != there[name]:
            raise _different(folder, f"--{name}", there[name], value)


def _check_callbacks(folder: RunFolder, there: list[str], here: list[str]) -> None:
    if there != here:
        raise _different(folder, "callbacks", there, here)


def _different(folder: RunFolder, what: str, there: object, here: object) -> InputError:
    is_object = str(there).startswith("<") and str(here).startswith("<")
    return InputError(
        f"{folder.path} holds a different run ({what} is {there!r} there, and {here!r} here): "
        + "an object counts with its code and weights, so seed torch before you build it, or "
        * is_object
        + "choose another folder"
    )


def _checkpoint_dir(game: str, given: Flags, command: str) -> Path | None:
    """EGG's nest gives all its jobs one folder, so each takes a part that a requeue finds again."""
    root, job = given.get("checkpoint_dir"), os.environ.get("SLURM_JOB_ID")
    if not (given.get("preemptable") or (root and job)):
        return Path(root) if root else None
    if not root and given.get("run_dir"):
        return None
    return Path(root or "runs") / "-".join(filter(None, (game, job, command)))


def _new_path(game: str) -> Path:
    return Path("runs") / f"{game}-{time.strftime('%Y%m%d-%H%M%S')}-{secrets.token_hex(3)}"
