"""From the flags that were given to the options of a run: with lengths that fit the space."""

import secrets
from collections.abc import Mapping
from dataclasses import replace
from math import ceil
from typing import Any

from egg_numerals.errors import InputError
from egg_numerals.training.flags import checked
from egg_numerals.training.limits import check_possible
from egg_numerals.training.options import GAMES, Options
from egg_numerals.training.presets import PRESETS, Settings
from egg_numerals.training.schedule import Schedule

_BUDGETS = ("epoch_bounds", "steps", "warmup_steps", "learn_steps")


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
        **PRESETS[asked.preset](asked, n_train),
        **given,
    }
    budgets = {name: settings.pop(name, None) for name in _BUDGETS}
    options = Options(game, **settings)
    options = replace(options, **{**_lengths(options, n_train, **budgets), **given})
    check_possible(options, n_train)
    return options


def _lengths(
    options: Options,
    n_train: int,
    epoch_bounds: tuple[int, int],
    steps: float | None,
    warmup_steps: float | None,
    learn_steps: float | None,
) -> Settings:
    """Make an epoch about one pass over the training meanings, and turn steps into epochs."""
    shortest, longest = epoch_bounds
    one_pass = min(max(ceil(n_train / options.batch_size), shortest), longest)
    n_batches = (
        options.batches_per_epoch or ceil(one_pass / options.update_freq) * options.update_freq
    )
    steps_per_epoch = n_batches / options.update_freq
    lesson_steps = Schedule.of(options).lesson_batches(n_train)
    lengths = {
        "n_epochs": steps and ceil(steps / steps_per_epoch),
        "warmup_epochs": warmup_steps and ceil(warmup_steps / steps_per_epoch),
        "learn_epochs": learn_steps and ceil(learn_steps / lesson_steps),
    }
    return {"batches_per_epoch": n_batches} | {name: n for name, n in lengths.items() if n}
