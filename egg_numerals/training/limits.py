"""Settings that cannot work together, refused before anything is built."""

import os

from egg_numerals.errors import InputError
from egg_numerals.training.options import Options

MAX_SEQUENCE = 1000
MAX_PICTURED_OBJECTS = 100
MAX_ONE_HOT = 10_000
MAX_MESSAGE_NUMBERS = 100_000
MAX_NUMBERS = 10**9  # Of 4 bytes each.


def check_possible(options: Options, n_train: int) -> None:
    """Raise an error that names the first impossible setting."""
    o = options
    n_objects = o.n_kinds * o.max_count
    objects = f"--n_kinds {o.n_kinds} with --max_count {o.max_count} gives {n_objects:,} objects"
    selects = o.game == "set_select"
    decodes = not selects and o.head == "sequence"
    has_one_hot_counts = o.representation == "linear" or not (selects or decodes)
    faults = {
        "--split none with one meaning leaves nothing to tell apart: raise --max_count": (
            o.space.size < 2
        ),
        f"--n_distractors {o.n_distractors} needs more than the {o.space.size} meanings": (
            selects and o.n_distractors >= o.space.size
        ),
        f"--train_distractors {o.train_distractors} needs more than the {n_train} training "
        "meanings": selects and o.train_distractors >= n_train,
        "--batch_size 1 leaves no other set to serve as a distractor: give --train_distractors": (
            selects and o.batch_size == 1 and o.train_distractors == 0
        ),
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
            o.n_generations > 1 and o.estimator == "none"
        ),
        f"{objects}, and the decoder's limit is {MAX_SEQUENCE:,}: use --head count": (
            decodes and n_objects > MAX_SEQUENCE
        ),
        f"{objects}, and the limit of --representation image is {MAX_PICTURED_OBJECTS}": (
            o.representation == "image" and n_objects > MAX_PICTURED_OBJECTS
        ),
        f"{objects}, and the limit for one-hot counts is {MAX_ONE_HOT:,}": (
            has_one_hot_counts and n_objects > MAX_ONE_HOT
        ),
        f"--batch_size {o.batch_size} is too large for these agents and messages: lower it, and "
        "raise --update_freq": o.batch_size * _numbers_per_round(o) > MAX_NUMBERS,
        f"--batch_size {o.batch_size} with --batches_per_epoch {o.batches_per_epoch} would fill "
        "the memory with one epoch's logs: lower either": (
            o.batch_size * o.batches_per_epoch * _logged_per_round(o) > MAX_NUMBERS
        ),
        f"--max_len {o.max_len} times --vocab_size {o.vocab_size} is over the limit of "
        f"{MAX_MESSAGE_NUMBERS:,}": o.max_len * o.vocab_size > MAX_MESSAGE_NUMBERS,
        "these games run as one process, but this is a distributed launch (torchrun, or several "
        "Slurm tasks): start one task per run": _is_distributed(),
    }
    for message, applies in faults.items():
        if applies:
            raise InputError(message)


def _answer_size(o: Options) -> int:
    n_objects = o.n_kinds * o.max_count
    if o.game == "set_select":
        return o.train_distractors + 1 if o.train_distractors else o.batch_size
    return n_objects + o.n_kinds if o.head == "count" else (n_objects + 1) * (o.n_kinds + 1)


def _numbers_per_round(o: Options) -> int:
    """Roughly what a training step keeps for its backward pass."""
    n_objects, selects = o.n_kinds * o.max_count, o.game == "set_select"
    encoding = 3000 * n_objects if o.representation == "image" else 10 * o.hidden_size * o.n_kinds
    n_encoded = 1 + selects * (1 + o.train_distractors)
    n_lstm_steps = 2 * o.max_len + (not selects and o.head == "sequence") * n_objects
    symbols_and_answers = o.max_len * o.vocab_size + _answer_size(o)
    return n_encoded * encoding + 10 * o.hidden_size * n_lstm_steps + 8 * symbols_and_answers


def _logged_per_round(o: Options) -> int:
    """A Trainer keeps an epoch's Interactions, and then a joined copy of them."""
    return 2 * (_answer_size(o) + 2 * (o.max_len + o.n_kinds * (2 + o.train_distractors)) + 10)


def _is_distributed() -> bool:
    """EGG would take these variables as an order to start NCCL."""
    is_launched = {"LOCAL_RANK", "WORLD_SIZE", "MASTER_ADDR"} <= os.environ.keys()
    return is_launched or ("SLURM_PROCID" in os.environ and os.getenv("SLURM_NTASKS", "1") != "1")
