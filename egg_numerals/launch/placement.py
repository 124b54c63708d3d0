"""Which folder a run goes to, and whether it may have it."""

import hashlib
import json
import os
import secrets
import time
from collections.abc import Collection, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from egg_numerals.errors import InputError
from egg_numerals.launch.egg_files import read_checkpoint
from egg_numerals.results import RunFolder
from egg_numerals.training.defaults import resolve
from egg_numerals.training.flags import FLAGS, checked, identity
from egg_numerals.training.options import Options


def place(game: str, given: Mapping[str, Any]) -> tuple[RunFolder, Options]:
    """Choose the folder and resolve the options. A run that is there already keeps its seed."""
    given = checked(given)
    checkpoints = _checkpoint_dir(game, given)
    folder = RunFolder(Path(given.get("run_dir") or checkpoints or _new_path(game)))
    if folder.is_started:
        stored = stored_options(folder)
        given.setdefault("random_seed", stored.random_seed)
        if stored.load_from_checkpoint:
            given.setdefault("split_seed", stored.split_seed)
    elif start := given.get("load_from_checkpoint"):
        split_seed = read_checkpoint(start).split_seed
        if split_seed is not None:
            given.setdefault("split_seed", split_seed)
    options = replace(resolve(game, given), run_dir=str(folder.path))
    if checkpoints or options.checkpoint_freq:
        options = replace(options, checkpoint_dir=str(checkpoints or folder.path))
    check_is_ours(folder, options, given)
    return folder, options


def stored_options(folder: RunFolder) -> Options:
    stored = dict(folder.config()["options"])
    try:
        return Options(stored.pop("game", ""), **checked(stored))
    except InputError as error:
        raise InputError(f"{folder.path / 'config.json'} is damaged: {error}") from None


def check_is_ours(folder: RunFolder, options: Options, given: Collection[str] = ()) -> None:
    """Refuse a folder that holds anything but this very run."""
    if folder.is_started:
        there, here = identity(stored_options(folder)), identity(options)
        if differing := [name for name in here if here[name] != there[name]]:
            # Name a flag that the user gave, if one differs, before those that follow from it.
            name = min(differing, key=lambda name: (name != "game", name not in given))
            flag = f"--{name}" if name in FLAGS else name
            raise InputError(
                f"{folder.path} holds a different run ({flag} is {there[name]!r} there, and "
                f"{here[name]!r} here): choose another folder"
            )
    elif folder.path.exists():
        if not folder.path.is_dir():
            raise InputError(f"{folder.path} is a file, and a run needs a folder")
        if taken := [name for name in _RUN_FILES if any(folder.path.glob(name))]:
            raise InputError(
                f"{folder.path} has no config.json, but holds {taken[0]}, which this run would "
                "overwrite: choose another folder"
            )


_RUN_FILES = (
    "checkpoint.pt",
    "metrics.jsonl",
    "language.csv",
    "summary.json",
    "report.html",
    "generations",
)


def _checkpoint_dir(game: str, given: Mapping[str, Any]) -> Path | None:
    """EGG's nest gives all its jobs one folder, so each takes a part that a requeue finds again."""
    root, job = given.get("checkpoint_dir"), os.environ.get("SLURM_JOB_ID")
    if not (given.get("preemptable") or (root and job)):
        return Path(root) if root else None
    if not root and given.get("run_dir"):
        return None
    flags = {name: value for name, value in given.items() if not FLAGS[name].metadata["placement"]}
    digest = hashlib.sha256(json.dumps(flags, sort_keys=True).encode()).hexdigest()[:10]
    return Path(root or "runs") / "-".join(filter(None, (game, job, digest)))


def _new_path(game: str) -> Path:
    return Path("runs") / f"{game}-{time.strftime('%Y%m%d-%H%M%S')}-{secrets.token_hex(3)}"
