"""`--load_from_checkpoint`, honoured once per run in place of once per Trainer."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from egg_numerals.config.options import Options
from egg_numerals.errors import InputError
from egg_numerals.launch.sources import checkpoint_file, split_in_words
from egg_numerals.training.checkpoints import Checkpoint


def warm_start(options: Options, note: Callable[[str], None]) -> Checkpoint | None:
    """Read `--load_from_checkpoint`. As in EGG, training goes on from the epoch that it holds."""
    if not options.load_from_checkpoint:
        return None
    flag = f"--load_from_checkpoint {options.load_from_checkpoint}"
    checkpoint = Checkpoint.load(checkpoint_file(Path(options.load_from_checkpoint)))
    then = checkpoint.progress
    if then.generation > options.n_generations:
        raise InputError(
            f"{flag} is from generation {then.generation}, "
            f"which is past --n_generations {options.n_generations}"
        )
    is_last = (then.generation, then.phase) == (options.n_generations, "play")
    if is_last and then.epoch >= options.n_epochs:
        note(f"{flag} is at epoch {then.epoch} already: raise --n_epochs to train it further")
    if options.split != "none" and not options.earlier_splits:
        note(f"{flag} does not record its split, so held-out meanings may have been seen")
    elif options.split != "none" and options.earlier_splits != (split_in_words(vars(options)),):
        note(f"the meanings that {flag} knew stay in its split, and --split parts only new ones")
    # The options hold its temperature, unless the user gave another.
    return replace(checkpoint, progress=replace(then, has_stopped=False), temperature=None)
