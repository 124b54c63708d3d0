"""From the flags that were given to the options of a run: presets, and what scales."""

import secrets
from collections.abc import Mapping
from dataclasses import replace
from math import ceil
from typing import Any

from egg_numerals.errors import InputError
from egg_numerals.training.flags import checked
from egg_numerals.training.limits import check_possible
from egg_numerals.training.options import GAMES, Options

Settings = dict[str, Any]

# Trainers hold an epoch's logs in memory, and callbacks run once an epoch.
_TUNED_EPOCH = 10, 100
_THESIS_EPOCH = 1, 500
_SMALL_SPACE = 300


def resolve(game: str, given: Mapping[str, Any]) -> Options:
    """Fill in every option that is not given, and refuse a run that cannot work."""
    if game not in GAMES:
        raise InputError(f"there is no game {game!r}: choose from {', '.join(GAMES)}")
    given = {"random_seed": secrets.randbelow(2**31), **checked(given)}
    given.setdefault("split_seed", given["random_seed"])
    asked = Options(game, **given)
    n_train = len(asked.rows.train)
    settings = {
        "max_len": 6 if game == "set_select" else 8,
        "n_distractors": min(asked.n_distractors, asked.space.size - 1),
        **(_tuned(asked) if asked.is_tuned else _thesis(asked, n_train)),
        **given,
    }
    budgets = {name: settings.pop(name, None) for name in ("steps", "warmup_steps", "learn_steps")}
    options = Options(game, **settings)
    options = replace(options, **{**_lengths(options, n_train, **budgets), **given})
    check_possible(options, n_train)
    return options


def _lengths(
    options: Options,
    n_train: int,
    steps: int | None,
    warmup_steps: int | None,
    learn_steps: int | None,
) -> Settings:
    """Make an epoch about one pass over the training meanings, and turn steps into epochs."""
    shortest, longest = _TUNED_EPOCH if options.is_tuned else _THESIS_EPOCH
    one_pass = min(max(ceil(n_train / options.batch_size), shortest), longest)
    n_batches = (
        options.batches_per_epoch or ceil(one_pass / options.update_freq) * options.update_freq
    )
    steps_per_epoch = n_batches / options.update_freq
    lesson_steps = ceil(options.bottleneck * n_train / options.learn_batch_size)
    lengths = {
        "n_epochs": steps and ceil(steps / steps_per_epoch),
        "warmup_epochs": warmup_steps and ceil(warmup_steps / steps_per_epoch),
        "learn_epochs": learn_steps and ceil(learn_steps / lesson_steps),
    }
    return {"batches_per_epoch": n_batches} | {name: n for name, n in lengths.items() if n}


def _thesis(asked: Options, n_train: int) -> Settings:
    is_chain = asked.n_generations > 1
    decoder_rate = 6.0 if is_chain or asked.game == "set_reconstruct" else 1.0
    return {
        "hidden_size": 256,
        "embed_dim": 256,
        "batch_size": min(128, n_train),
        "lr": 1e-4,
        "generator_rate": decoder_rate,
        "output_rate": decoder_rate,
        "grad_norm": 50.0,
        "temperature": 1.0,
        "train_distractors": min(4, n_train - 1),
        "decoder_input": "own",
        # The author states no length for plain play; these steps let both games converge.
        **({"n_epochs": 250, "stop_acc": 0.96} if is_chain else {"steps": 20_000}),
        "stop_on": "train",
        "bottleneck": 1.0,
        "learn_epochs": 20,
        "learn_batch_size": 1,
        "warmup_epochs": 20,
    }


def _tuned(asked: Options) -> Settings:
    is_small = asked.space.size <= _SMALL_SPACE
    settings: Settings = {
        "hidden_size": 48,
        "lr": 6e-3,
        "encoder_rate": 0.5,
        "generator_rate": 0.5,
        "output_rate": 5.0,
        "lr_decay": 0.7,
        "entropy_bonus": 0.2,
        "steps": 600 if is_small else 2500,
        "warmup_steps": 30,
        "learn_steps": 40,
    }
    return settings
