"""Settings that cannot work together, refused before anything is built."""

import os
from collections.abc import Callable, Mapping

from egg_numerals.config.options import ADDING_CELLS, Options
from egg_numerals.errors import InputError

MAX_PICTURED_OBJECTS = 100
MAX_ONE_HOT = 10_000
MAX_MESSAGE_NUMBERS = 100_000
MAX_NUMBERS = 10**9  # Of 4 bytes each.

Faults = Mapping[str, bool]  # Each error's message, and whether it applies.


def check_possible(options: Options, game_faults: Callable[[], Faults]) -> None:
    """Raise an error that names the first impossible setting."""
    o = options
    sees = "" if o.encoder else o.representation
    adds_up = o.head == "magnitude" or not {o.cell, o.reader}.isdisjoint(ADDING_CELLS)
    reader = f"--{'cell' if o.receiver_cell == 'same' else 'receiver_cell'} {o.reader}"
    transformer = "--cell transformer" if o.cell == "transformer" else reader
    faults = {
        f"--update_freq {o.update_freq} must divide --batches_per_epoch {o.batches_per_epoch}, "
        "or the last batches of an epoch would teach nothing": (
            o.batches_per_epoch % o.update_freq > 0
        ),
        f"--validation_freq {o.validation_freq} is above --n_epochs {o.n_epochs}, so nothing "
        "would be recorded: lower it, or give 0 for no validation": o.validation_freq > o.n_epochs,
        f"--stop_acc {o.stop_acc} needs validation, which --validation_freq 0 turns off": (
            o.stop_acc > 0 and o.stop_on == "validation" and o.validation_freq == 0
        ),
        "--n_generations needs a language to pass on, and --estimator none has no messages": (
            o.n_generations > 1 and not o.has_channel
        ),
        "--population needs senders, and --estimator none has no messages": (
            o.population > 1 and not o.has_channel
        ),
        f"{transformer} has no Gumbel form: give --estimator reinforce or scst": (
            "transformer" in (o.cell, o.reader) and o.estimator == "gumbel"
        ),
        f"--decoder_cell_state reader needs an LSTM's cell state, and {reader} has none": (
            o.decoder_cell_state == "reader" and not o.has_cell_state
        ),
        "--graded_loss changes the game's own loss, which --loss replaces: choose one": (
            o.graded_loss and bool(o.loss)
        ),
        "--grow_from starts a new run, and --load_from_checkpoint goes on with one: choose one": (
            bool(o.grow_from and o.load_from_checkpoint)
        ),
        "--fp16 and --bf16 are two kinds of mixed precision: choose one": o.fp16 and o.bf16,
        "--fp16 and --bf16 keep too few digits for agents that add up: leave them out": (
            (o.fp16 or o.bf16) and adds_up
        ),
        **too_many_objects(o, MAX_PICTURED_OBJECTS, "--representation image", sees == "image"),
        **too_many_objects(o, MAX_ONE_HOT, "--representation linear", sees == "linear"),
        **game_faults(),
        f"--max_len {o.max_len} times --vocab_size {o.vocab_size} is over the limit of "
        f"{MAX_MESSAGE_NUMBERS:,}": o.max_len * o.vocab_size > MAX_MESSAGE_NUMBERS,
        "these games run as one process, but this is a distributed launch (torchrun, or several "
        "Slurm tasks): start one task per run": _is_distributed(),
    }
    for message, applies in faults.items():
        if applies:
            raise InputError(message)


def too_many_objects(o: Options, limit: int, of_what: str, applies: bool) -> Faults:
    n_objects = o.n_kinds * o.max_count
    message = (
        f"--n_kinds {o.n_kinds} with --max_count {o.max_count} gives {n_objects:,} objects, "
        f"over the limit of {limit:,} for {of_what}"
    )
    return {message: applies and n_objects > limit}


def memory_faults(o: Options, answer_size: int = 1, n_sets: int = 1, n_steps: int = 0) -> Faults:
    """Estimate from the numbers in a round's answer, its encoded sets and its head's LSTM steps."""
    is_pictured = o.representation == "image"
    encoding = o.n_kinds * (3000 * o.max_count if is_pictured else 10 * o.hidden_size)
    recurrent = 10 * o.hidden_size * (2 * o.max_len + n_steps)
    for_backward = n_sets * encoding + recurrent + 8 * (o.max_len * o.vocab_size + answer_size)
    # A Trainer keeps an epoch's Interactions, and then a joined copy of them.
    logged = 2 * (answer_size + 2 * (o.max_len + o.n_kinds * n_sets) + 10)
    return {
        f"--batch_size {o.batch_size} is too large for these agents and messages: lower it, and "
        "raise --update_freq": o.batch_size * for_backward > MAX_NUMBERS,
        f"--batch_size {o.batch_size} with --batches_per_epoch {o.batches_per_epoch} would fill "
        "the memory with one epoch's logs: lower either": (
            o.batch_size * o.batches_per_epoch * logged > MAX_NUMBERS
        ),
    }


def _is_distributed() -> bool:
    """EGG would take these variables as an order to start NCCL."""
    is_launched = {"LOCAL_RANK", "WORLD_SIZE", "MASTER_ADDR"} <= os.environ.keys()
    return is_launched or ("SLURM_PROCID" in os.environ and os.getenv("SLURM_NTASKS", "1") != "1")
