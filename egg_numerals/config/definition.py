"""What sets one game apart from another. Nothing else in the package knows the games."""

import inspect
import pkgutil
from collections.abc import Callable, Collection, Mapping
from functools import cached_property
from importlib.util import find_spec
from typing import Any, ClassVar

lazy import torch
lazy from numpy.typing import NDArray
lazy from torch import Tensor, nn

from egg_numerals import agents, data
from egg_numerals.config import limits
from egg_numerals.config.calls import import_named, import_path
from egg_numerals.config.flags import flags_of
from egg_numerals.config.options import Options
from egg_numerals.errors import InputError

_PACKAGE = "egg_numerals.games"
_FOLDERS = getattr(find_spec(_PACKAGE), "submodule_search_locations", ())
GAMES = tuple(module.name for module in pkgutil.iter_modules(_FOLDERS))
MAX_SCORED = 20_000

_DEFINED: dict[str, type[GameDefinition]] = {}


class GameDefinition:
    """A game gives its `head`, `loss` and `rounds`, and may replace any of the rest.

    To add flags, set `options_type` to a subclass of `Options` with fields made by `option`.
    """

    name: ClassVar[str]
    options_type: ClassVar[type[Options]] = Options
    n_messages = 1  # That the receiver hears in a round.

    def __init_subclass__(cls) -> None:
        path = import_path(cls)
        package, _, module = path.rpartition(".")[0].rpartition(".")
        cls.name = module if package == _PACKAGE else path
        _DEFINED[cls.name] = cls

    def __init__(self, options: Any) -> None:
        self.options = options

    @cached_property
    def space(self) -> Tensor:
        """Every meaning, as counts [meaning, kind]."""
        return torch.from_numpy(self.options.space.counts)

    def defaults(self) -> Mapping[str, Any]:
        """Return options that differ from the preset's. `self.options` holds the given ones."""
        return {}

    def head(self, make_encoder: Callable[[], nn.Module]) -> nn.Module:
        """Return a new receiver core, which takes EGG's three arguments."""
        raise InputError(f"the game {self.name} defines no head: add one, or give --head")

    def loss(self) -> agents.Loss:
        """Return a function with EGG's six arguments, which has `acc` among its measures."""
        raise InputError(f"the game {self.name} defines no loss: add one, or give --loss")

    def rounds(self, pool: Tensor, is_training: bool) -> data.Collate:
        """Return what makes a batch of the sender's sets. Other sets must come from `pool`."""
        return data.count_rounds

    def score(self, game: agents.Game, meanings: Tensor) -> dict[str, NDArray]:
        """Return each meaning's measures under greedy play."""
        return agents.play_rounds(game, meanings, self.rounds(self.space, is_training=False))

    def max_scored(self, game: agents.Game) -> int:
        """Return how many meanings of a split are scored. A larger split is sampled."""
        return MAX_SCORED

    def guess(self, game: agents.SignallingGame, messages: Tensor) -> Tensor:
        """Return the receiver's best answer to each of messages [batch, position]."""
        return game.listen(messages, None, {}).argmax(dim=-1)

    def best_accuracy(self, n_messages: int) -> float | None:
        """Return the most that fewer messages than meanings allow, if that is known."""
        return None

    def task(self) -> str:
        """Say in a few words what the accuracy is about."""
        return "the game's own"

    def task_flags(self) -> Collection[str]:
        """Return the flags under "the receiver's task" in --help that have an effect."""
        return ()

    def faults(self) -> limits.Faults:
        """Map the reasons for which the options cannot work to whether each applies."""
        return limits.memory_faults(self.options)

    def idle_flags(self, given: Collection[str]) -> list[str]:
        """Say which given flags change nothing. A grid may well hold some, so none is fatal."""
        options, notes = self.options, []
        obeyed = {*self.task_flags(), *(["head"] if options.has_own_head else [])}
        for name in given:
            needs = flags_of(type(options))[name].metadata["needs"]
            if needs and not (needs.holds(options) if needs.holds else name in obeyed):
                notes.append(f"--{name} has no effect: it is for {needs.words}")
        return notes


def find_game(game: str | type[GameDefinition]) -> type[GameDefinition]:
    """Return a game of ours by its name, or another by its class or its module's import path."""
    if not isinstance(game, str):
        return game
    if game in _DEFINED:
        return _DEFINED[game]
    asker = f"there is no game {game!r} (ours are {', '.join(GAMES)})"
    found = import_named(f"{_PACKAGE}.{game}" if game in GAMES else game, asker)
    is_module = inspect.ismodule(found)
    candidates = [
        own
        for own in (vars(found).values() if is_module else [found])
        if inspect.isclass(own) and issubclass(own, GameDefinition)
        if not is_module or own.__module__ == found.__name__
    ]
    if len(candidates) != 1:
        raise InputError(
            f"{game} defines {len(candidates)} subclasses of GameDefinition, and a game is one"
            + (f": name it, as in {candidates[0].name}" if candidates else "")
        )
    return candidates[0]


def definition_of(options: Options) -> GameDefinition:
    return find_game(options.game)(options)
