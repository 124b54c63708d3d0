"""A grid in the format of EGG's nest: a JSON object of flags, in which each list is an axis."""

import argparse
import json
from collections import Counter
from collections.abc import Collection, Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from difflib import get_close_matches
from functools import cache
from itertools import product
from math import prod
from os import PathLike
from pathlib import Path
from typing import Any, NoReturn, cast

from egg_numerals.config.definition import GAMES, find_game
from egg_numerals.config.flags import add_flags, checked, flags_of
from egg_numerals.config.options import Options
from egg_numerals.errors import InputError

DEFAULT_SEEDS = 5
MAX_RUNS = 10_000
MAX_GRID_BYTES = 1_000_000

Label = str | int | float | bool


@dataclass(frozen=True)
class Cell:
    """One setting, to be run once for each seed. `labels` name it in tables, a column each."""

    game: str
    flags: Mapping[str, Any]
    labels: Mapping[str, Label] = field(default_factory=dict)
    seeds: Sequence[int] = range(DEFAULT_SEEDS)


def read_grid(
    grid: str | PathLike | Mapping[str, Any], game: str | None = None, n_seeds: int | None = None
) -> list[Cell]:
    """Return the cells of a grid file, or of a dict like its content, in nest's order.

    The game defaults to the name of the file's folder. The seeds are 0 to `n_seeds` - 1, or else
    the grid's own `random_seed`.
    """
    if isinstance(grid, Mapping):
        if game is None:
            raise InputError(f"a grid that is no file needs its game: {' or '.join(GAMES)}")
        definition, flags = find_game(game), {key: _as_json(own) for key, own in grid.items()}
        return _cells(_axes(flags, definition.options_type), definition.name, n_seeds)
    path = Path(grid)
    try:
        return read_grid(_load(_or_ready(path)), game or _game_of(path), n_seeds)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def _or_ready(path: Path) -> Path:
    """Outside the checkout, games/GAME/NAME.json is the ready grid of that name."""
    if path.exists() or path.parts[:1] != ("games",):
        return path
    package = Path(__file__).parents[1]
    ready = package / "grids" if (package / "grids").is_dir() else package.parent / "games"
    return ready.joinpath(*path.parts[1:])


def _as_json(value: Any) -> Any:
    """Any series of values is an axis, as a list is in a file."""
    value = value.tolist() if hasattr(value, "tolist") else value
    return [*map(_as_json, value)] if isinstance(value, list | tuple | range) else value


def read_flag(argument: str, kind: type[Options] = Options) -> tuple[str, Any]:
    """Return the option that an argument such as `--lr=0.1` sets, and its value."""
    parser = _parser(cast(Hashable, kind))
    [(name, value)] = checked(vars(parser.parse_args([argument])), kind).items()
    return name, value


def label_of(value: Any) -> Label:
    """A list, as of --callback, becomes one text."""
    return ", ".join(map(str, value)) if isinstance(value, tuple | list) else value


def absent_label(name: str, kind: type[Options] = Options) -> Label:
    """Label a flag that is left out, as a JSON `false` leaves it."""
    return False if getattr(flags_of(kind).get(name), "default", None) is False else "default"


def _load(path: Path) -> dict[str, Any]:
    try:
        with path.open("rb") as file:
            text = file.read(MAX_GRID_BYTES + 1)
    except OSError as error:
        raise InputError(f"cannot read it: {error.strerror}") from None
    if len(text) > MAX_GRID_BYTES:
        raise InputError(f"a grid is at most {MAX_GRID_BYTES:,} bytes")
    try:
        grid = json.loads(text, object_pairs_hook=_without_repeats)
    except InputError:
        raise
    except (ValueError, RecursionError) as error:
        raise InputError(f"not valid JSON: {error}") from None
    if not isinstance(grid, dict):
        raise InputError('expected one JSON object of flags, such as {"max_len": [4, 6]}')
    return grid


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    for key, times in Counter(key for key, _ in pairs).items():
        if times > 1:
            raise InputError(f"{key!r} is given {times} times: put its values in one list")
    return dict(pairs)


def _game_of(path: Path) -> str:
    if (name := path.absolute().parent.name) not in GAMES:
        raise InputError("its folder is not named after a game: give --game")
    return name


def _axes(grid: dict[str, Any], kind: type[Options]) -> dict[str, list]:
    """Map each option to its values, where None stands for leaving the flag out."""
    axes = {}
    for key, listed in grid.items():
        name = _option_named(key, flags_of(kind))
        values = listed if isinstance(listed, list) else [listed]
        if not 0 < len(values) <= MAX_RUNS:
            raise InputError(f"{key!r} has {len(values):,} values: expected 1 to {MAX_RUNS:,}")
        axes[key] = name, [_value(name, value, kind) for value in values]
        if len(set(axes[key][1])) < len(values):
            raise InputError(f"{key!r} lists a value twice")
    return _without_repeats(list(axes.values()))


def _option_named(key: str, flags: Collection[str]) -> str:
    """A game's command line takes any unambiguous start of a flag's name."""
    names = [key] if key in flags else [name for name in flags if name.startswith(key)]
    if len(names) != 1:
        close = get_close_matches(key, names or flags, n=1)
        hint = f": did you mean {close[0]!r}?" if close else ""
        raise InputError(f"there is no option {key!r}{hint}")
    return names[0]


def _value(name: str, value: Any, kind: type[Options]) -> Any:
    if not isinstance(value, Label | PathLike):
        found = json.dumps(value, default=repr)[:40]
        raise InputError(f"{name!r} holds {found}: expected numbers, strings, true or false")
    if value is False:
        return None
    return read_flag(f"--{name}" if value is True else f"--{name}={value}", kind)[1]


def _cells(axes: dict[str, list], game: str, n_seeds: int | None) -> list[Cell]:
    own_seeds = axes.pop("random_seed", None)
    if n_seeds is not None and not 0 < n_seeds <= MAX_RUNS:
        raise InputError(f"--seeds {n_seeds}: must be from 1 to {MAX_RUNS:,}")
    seeds = own_seeds if own_seeds and not n_seeds else range(n_seeds or DEFAULT_SEEDS)
    if None in seeds:
        raise InputError("'random_seed' holds false, and a study needs each run's seed")
    if (n_runs := prod(map(len, axes.values())) * len(seeds)) > MAX_RUNS:
        count = f"{n_runs:,}" if n_runs < 10**12 else "trillions of"
        raise InputError(f"it makes {count} runs, more than the limit of {MAX_RUNS:,}")
    cells = []
    for values in product(*axes.values()):
        flags = {name: value for name, value in zip(axes, values, strict=True) if value is not None}
        labels = {
            name: label_of(flags.get(name, absent_label(name, find_game(game).options_type)))
            for name, axis in axes.items()
            if len(axis) > 1
        }
        cells.append(Cell(game, flags, labels, seeds))
    return cells


class _RaisingParser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(message.removeprefix("argument "))


@cache
def _parser(kind: Any) -> argparse.ArgumentParser:
    parser = _RaisingParser(add_help=False)
    add_flags(parser, kind)
    return parser
