"""From the flags that were given to the options of a run: with lengths that fit the space."""

import secrets
from dataclasses import replace
from math import ceil

from egg_numerals.config.definition import GameDefinition, find_game
from egg_numerals.config.flags import Flags, checked
from egg_numerals.config.limits import check_possible
from egg_numerals.config.options import Options
from egg_numerals.config.presets import BUDGETS, PRESETS, Settings
from egg_numerals.config.schedule import Schedule
from egg_numerals.errors import InputError

_SHAPE = "n_kinds", "max_count", "split", "vocab_size", "max_len"


def resolve(game: str | type[GameDefinition], given: Flags) -> Options:
    """Fill in every option that is not given, and refuse a run that cannot work."""
    definition = find_game(game)
    kind = definition.options_type
    given = {"random_seed": secrets.randbelow(2**31), **checked(given, kind)}
    given.setdefault("split_seed", given["random_seed"])
    # A game may have a space and a channel of its own, on which all other defaults depend.
    own = definition(kind(definition.name, **given)).defaults()
    shape = {name: own[name] for name in _SHAPE if name in own}
    asked = kind(definition.name, **(checked(shape, kind) | given))
    if asked.space.size < 2:
        raise InputError("one meaning leaves nothing to tell apart: raise --max_count")
    chosen = {**definition(asked).defaults(), **given}
    settings = PRESETS[asked.preset](asked) | chosen
    budgets = {name: settings.pop(name, None) for name in BUDGETS}
    options = kind(definition.name, **checked(settings, kind))
    lengths = _lengths(options, len(asked.rows.train), **budgets)
    options = replace(options, **{name: n for name, n in lengths.items() if name not in chosen})
    check_possible(options, definition(options).faults)
    return options


def _lengths(
    options: Options,
    n_train: int,
    epoch_bounds: tuple[int, int],
    steps: float | None,
    warmup_steps: float | None,
    learn_steps: float | None,
) -> Settings:
    """Make an epoch about one pass over the training meanings, and turn steps into epochs.

    Each pair of a population gets that pass, and those steps.
    """
    shortest, longest = epoch_bounds
    one_pass = min(max(ceil(n_train / options.batch_size), shortest), longest)
    whole_steps = ceil(one_pass / options.update_freq) * options.update_freq
    n_batches = options.batches_per_epoch or whole_steps * options.population
    steps_per_epoch = n_batches / options.update_freq / options.population
    lesson_steps = Schedule.of(options).lesson_batches(n_train)
    lengths = {
        "n_epochs": steps and ceil(steps / steps_per_epoch),
        "warmup_epochs": warmup_steps and ceil(warmup_steps / steps_per_epoch),
        "learn_epochs": learn_steps and ceil(learn_steps / lesson_steps),
    }
    return {"batches_per_epoch": n_batches} | {name: n for name, n in lengths.items() if n}
