"""Finding the runs that a study's folder holds already, whichever version made them."""

from collections.abc import Collection
from contextlib import suppress
from pathlib import Path
from typing import Any

from egg_numerals.config.defaults import resolve
from egg_numerals.config.definition import GameDefinition
from egg_numerals.config.flags import Flags, checked, defining, digest_of, fingerprint, identity
from egg_numerals.config.options import Options
from egg_numerals.errors import InputError
from egg_numerals.launch import sources
from egg_numerals.results import RunFolder

# Stands for every seed. Not 0, or a split that follows the seed would pass for --split_seed 0.
_ANY_SEED = 2**32 - 1


def resolve_for_any_seed(game: type[GameDefinition], flags: Flags) -> Options:
    return resolve(game, {**sources.inherited(game, flags), **flags, "random_seed": _ANY_SEED})


def _with_seed(options: Options, seed: int) -> dict[str, Any]:
    split_seed = seed if options.split_seed == _ANY_SEED else options.split_seed
    return identity(options) | {"random_seed": seed, "split_seed": split_seed}


class EarlierRuns:
    """A run is found by its options or, if the defaults have changed since, by its flags."""

    def __init__(self, folder: Path, games: Collection[type[GameDefinition]]) -> None:
        self._folder, self._games = folder, {game.name: game for game in games}
        self._stored: dict[str, tuple[Options, dict[str, Any]]] = {}  # The options, and the flags.
        self._names: dict[str, str] = {}
        self._same: set[str] = set()
        self._has_new = False
        for path in sorted(folder.glob("*-seed*")):
            self._names["-".join(path.name.split("-")[-2:])] = path.name  # If it is damaged.
            with suppress(InputError, KeyError):
                self._read(RunFolder(path))

    def _read(self, run: RunFolder) -> None:
        config = run.config()
        options = sources.stored_options(run, self._games[config["options"]["game"]].options_type)
        flags = {name: getattr(options, name) for name in config["given"]}
        self._stored[run.path.name] = options, flags
        self._names[fingerprint(identity(options))] = run.path.name
        self._names[fingerprint([options.game, flags])] = run.path.name

    def find(self, options: Options, flags: Flags, seed: int) -> str | None:
        """Return the name of the folder of a cell's run, if it has one."""
        kind = type(options)
        given = defining(checked({**flags, "random_seed": seed}, kind), kind)
        if name := self._names.get(fingerprint(_with_seed(options, seed))):
            self._same.add(name)
        name = name or self._names.get(fingerprint([options.game, given]))
        if name:
            sources.check_unchanged(RunFolder(self._folder / name), self._stored[name][0])
        name = name or self._names.get(f"{digest_of(options)}-seed{seed}")
        self._has_new |= name is None
        return name

    def check_unmixed(self) -> list[str]:
        """Refuse to add runs to those that other defaults made. Return a note if there are any."""
        today: dict[str, Options] = {}
        for name in sorted(self._stored.keys() - self._same):
            options, flags = self._stored[name]
            flags = flags | {"random_seed": 0}
            with suppress(InputError):  # Its source is gone, so no grid can ask for it.
                if (cell := fingerprint([options.game, flags])) not in today:
                    today[cell] = resolve_for_any_seed(self._games[options.game], flags)
            if cell not in today or options.control_of or options.load_from_checkpoint:
                continue
            then, now = identity(options), _with_seed(today[cell], options.random_seed)
            if changed := [own for own in now if now[own] != then[own]]:
                return self._outdated(name, ", ".join(f"--{own} {then[own]}" for own in changed))
        return []

    def _outdated(self, name: str, old_defaults: str) -> list[str]:
        study = self._folder.parent
        cause = f"{study} holds runs made under other defaults, such as {name} ({old_defaults})"
        if self._has_new:
            raise InputError(
                f"{cause}, and new runs would not compare with them: choose another folder with "
                "--out, or give each cell its old values"
            )
        return [f"{cause}: they are reused, and another --out would run today's"]
