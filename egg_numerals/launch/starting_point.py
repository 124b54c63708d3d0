"""`--load_from_checkpoint`, honoured once per run in place of once per Trainer."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

from egg_numerals.errors import InputError
from egg_numerals.training.checkpoints import Checkpoint
from egg_numerals.training.options import Options


def split_of(options: Options) -> dict[str, Any]:
    return {
        name: getattr(options, name) for name in ("n_kinds", "max_count", "split", "split_seed")
    }


def starting_point(options: Options, note: Callable[[str], None]) -> Checkpoint | None:
    """Read `--load_from_checkpoint`. As in EGG, training goes on from the epoch that it holds."""
    if not options.load_from_checkpoint:
        return None
    flag = f"--load_from_checkpoint {options.load_from_checkpoint}"
    checkpoint = Checkpoint.load(Path(options.load_from_checkpoint))
    then = checkpoint.progress
    if then.generation > options.n_generations:
        raise InputError(
            f"{flag} is from generation {then.generation}, "
            f"which is past --n_generations {options.n_generations}"
        )
    is_last = (then.generation, then.phase) == (options.n_generations, "play")
    if is_last and then.epoch >= options.n_epochs:
        note(f"{flag} is at epoch {then.epoch} already: raise --n_epochs to train it further")
    if checkpoint.split != split_of(options) and options.split != "none":
        known = "another" if checkpoint.split else "an unknown"
        note(f"{flag} was trained under {known} split, so held-out meanings may have been seen")
    # The options hold its temperature, unless the user gave another.
    return replace(checkpoint, progress=replace(then, has_stopped=False), temperature=None)
