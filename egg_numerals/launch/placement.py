"""Which folder a run goes to, what it takes over from earlier runs, and whether it may start."""

import os
import secrets
import time
from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from egg_numerals.errors import InputError
from egg_numerals.results import FILES, RunFolder
from egg_numerals.training.defaults import resolve
from egg_numerals.training.flags import FLAGS, checked, fingerprint, identity
from egg_numerals.training.options import Options

Flags = Mapping[str, Any]


@dataclass(frozen=True)
class Placement:
    """A run's folder and its resolved options, of which the user gave those named in `given`."""

    folder: RunFolder
    options: Options
    given: tuple[str, ...]

    def check(self) -> None:
        """Refuse a folder that holds anything but this very run."""
        path = self.folder.path
        if self.folder.is_started:
            _check_same(self.folder, identity(self.options))
        elif path.is_file():
            raise InputError(f"{path} is a file, and a run needs a folder")
        elif taken := [name for name in FILES if (path / name).exists()]:
            raise InputError(
                f"{path} has no config.json, but holds {taken[0]}, which this run would "
                "overwrite: choose another folder"
            )


def place(game: str, given: Flags) -> Placement:
    """Choose the folder, and resolve the options."""
    given = checked(given)
    checkpoints = _checkpoint_dir(game, given)
    folder = RunFolder(Path(given.get("run_dir") or checkpoints or _new_path(game)))
    if folder.is_started:
        _check_same(folder, {"game": game, **_defining(given)})
        earlier = _chosen_for(folder)
    else:
        earlier = _from_chain(game, given) | _from_checkpoint(given)
    options = replace(resolve(game, earlier | given), run_dir=str(folder.path))
    if checkpoints or options.checkpoint_freq:
        options = replace(options, checkpoint_dir=str(checkpoints or folder.path))
    placement = Placement(folder, options, tuple(_defining(given)))
    placement.check()
    return placement


def stored_options(folder: RunFolder) -> Options:
    stored = dict(folder.config()["options"])
    try:
        return Options(stored.pop("game", ""), **checked(stored))
    except InputError as error:
        raise InputError(f"{folder.path / 'config.json'} is damaged: {error}") from None


def _defining(flags: Flags) -> dict[str, Any]:
    """Keep the flags that make one run differ from another."""
    names = (name for name in flags if name in FLAGS and not FLAGS[name].metadata["placement"])
    return {name: flags[name] for name in names}


def _check_same(folder: RunFolder, here: Flags) -> None:
    there = identity(stored_options(folder))
    for name, value in here.items():
        if value != there[name]:
            flag = f"--{name}" if name in FLAGS else name
            raise InputError(
                f"{folder.path} holds a different run ({flag} is {there[name]!r} there, and "
                f"{value!r} here): choose another folder"
            )


def _chosen_for(folder: RunFolder) -> dict[str, Any]:
    """A run keeps its seed, and what defaults chose for it, whatever the defaults are today."""
    asked_then = set(folder.config().get("given", ())) - {"random_seed"}
    return _inheritable(stored_options(folder), but=asked_then)


def _inheritable(options: Options, but: Collection[str]) -> dict[str, Any]:
    """Never a callback: only the user may name code to run."""
    stored = _defining(vars(options))
    return {name: value for name, value in stored.items() if name not in {"callback", *but}}


def _from_chain(game: str, given: Flags) -> dict[str, Any]:
    """A control is set up like its chain, and so has the same held-out meanings."""
    if not given.get("control_of"):
        return {}
    chain = stored_options(RunFolder(Path(given["control_of"])))
    if chain.game != game or chain.n_generations == 1:
        raise InputError(f"--control_of {given['control_of']} holds no chain of {game}")
    return _inheritable(chain, but=["load_from_checkpoint"])


def _from_checkpoint(given: Flags) -> dict[str, Any]:
    if not given.get("load_from_checkpoint"):
        return {}
    from egg_numerals.training.checkpoints import Checkpoint  # Needs torch.

    checkpoint = Checkpoint.load(Path(given["load_from_checkpoint"]))
    annealed = {} if checkpoint.temperature is None else {"temperature": checkpoint.temperature}
    return checkpoint.split | annealed


def _checkpoint_dir(game: str, given: Flags) -> Path | None:
    """EGG's nest gives all its jobs one folder, so each takes a part that a requeue finds again."""
    root, job = given.get("checkpoint_dir"), os.environ.get("SLURM_JOB_ID")
    if not (given.get("preemptable") or (root and job)):
        return Path(root) if root else None
    if not root and given.get("run_dir"):
        return None
    return Path(root or "runs") / "-".join(filter(None, (game, job, fingerprint(_defining(given)))))


def _new_path(game: str) -> Path:
    return Path("runs") / f"{game}-{time.strftime('%Y%m%d-%H%M%S')}-{secrets.token_hex(3)}"
