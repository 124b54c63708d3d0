"""Opening a run, and talking to its agents."""

from collections.abc import Iterable
from contextlib import AbstractContextManager, suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
lazy import torch

from egg_numerals import agents
from egg_numerals.config.calls import read_calls
from egg_numerals.config.definition import GAMES, find_game
from egg_numerals.config.flags import Flags
from egg_numerals.errors import InputError
from egg_numerals.languages import PAD
from egg_numerals.launch.sources import code_in, stored_options
from egg_numerals.results import RunFolder
lazy from egg_numerals.training.checkpoints import Checkpoint
lazy from egg_numerals.training.experiment import Experiment
lazy from egg_numerals.training.process import reseed, restoring_process


def load_run(path: str | Path, trust: bool = False, **objects: Any) -> Run:
    """Open a run's folder. Code that it names is imported only with `trust`, and when needed.

    `objects` stand in for the `encoder`, `head` or `loss` that it names.
    """
    for name in objects.keys() - {"encoder", "head", "loss"}:
        raise InputError(f"load_run takes encoder, head and loss, not {name}")
    run = Run(Path(path), trust, objects)
    for name in objects.keys() - code_in(run.config()["options"]).keys():
        raise InputError(f"{path} was trained with the usual {name}, so it takes no other")
    return run


@dataclass(frozen=True)
class Run(RunFolder):
    """A run's stored results, and its agents as of its last checkpoint."""

    trust: bool = field(default=False, compare=False, repr=False)
    objects: Flags = field(default_factory=dict, compare=False, repr=False)

    @cached_property
    def experiment(self) -> Experiment:
        stored = self.config()["options"]
        code = {} if stored["game"] in GAMES else {"game": stored["game"]}
        code |= {n: own for n, own in code_in(stored).items() if n not in self.objects}
        for name in ("game", "encoder", "head"):
            if name in code and not self.trust:
                raise InputError(
                    f"the agents of {self.path} need its {name} {code[name]!r}, and importing that "
                    "would run code: if you trust the folder, give trust=True, or --trust"
                )
        options = stored_options(self, find_game(stored["game"]).options_type)
        objects = dict(self.objects)
        if "loss" in code:
            objects["loss"] = _not_imported  # Agents speak and listen without it.
            with suppress(InputError):
                if self.trust and read_calls("loss", options.loss):
                    del objects["loss"]
        return Experiment(replace(options, callback=(), metric=()), objects)

    @cached_property
    def game(self) -> Any:
        """The agents, on the CPU and in evaluation mode."""
        experiment, checkpoint = self.experiment, Checkpoint.load(self.checkpoint_path)
        with restoring_process():
            reseed(experiment.options.random_seed, checkpoint.progress.generation, "birth")
            game = experiment.assemble()
        if experiment.own.objects.get("loss") is _not_imported:
            weights = checkpoint.model_state_dict.items()
            checkpoint.model_state_dict = {n: w for n, w in weights if not n.startswith("loss.")}
        checkpoint.restore_agents(game)
        return game.eval()

    def speak(self, meanings: Iterable, sender: int = 1) -> list[list[int]]:
        """Return the sender's greedy message for each meaning, which is a count for each kind."""
        options, counts = self._options_with_channel(), _as_rows(meanings, "meanings")
        if len(counts) == 0:
            return []
        if counts.shape[1] != options.n_kinds or (counts < 0).any():
            raise InputError(f"a meaning is {options.n_kinds} counts, each 0 or more")
        if options.representation != "set" and counts.max() > options.max_count:
            raise InputError(f"these agents cannot see a count above {options.max_count}")
        with self._as_member("sender", sender):
            messages = agents.language_of(self.game, torch.from_numpy(counts)).messages
        return [[symbol for symbol in row if symbol != PAD] for row in messages.tolist()]

    def listen(
        self, messages: Iterable, receiver: int = 1, any_length: bool = False
    ) -> list[list[int]]:
        """Return the receiver's best guess for each message, as a count for each kind.

        With `any_length`, it also reads messages that are all shorter than those it trained on.
        """
        options, symbols = self._options_with_channel(), _as_rows(messages, "messages")
        definition, is_variable = self.experiment.definition, options.variable_length
        if len(symbols) == 0:
            return []
        if symbols.min(initial=0) < PAD or symbols.max(initial=0) >= options.vocab_size:
            raise InputError(f"the symbols of {self.path} are 0 to {options.vocab_size - 1}")
        width = definition.n_messages * options.max_len
        if is_variable and not (symbols[:, width:] > 0).any():
            symbols = np.pad(
                symbols[:, :width].clip(0), [(0, 0), (0, max(0, width - symbols.shape[1]))]
            )
            parts = symbols.reshape(-1, options.max_len)
            symbols = (parts * (parts > 0).cumprod(axis=1)).reshape(-1, width)
        fits = symbols.shape[1] == width or (any_length and 0 < symbols.shape[1] < width)
        if not fits or (symbols == PAD).any():
            raise InputError(
                f"the receiver hears {'up to ' * is_variable}{width} symbols at a time"
            )
        with torch.no_grad(), self._as_member("receiver", receiver):
            return definition.guess(self.game, torch.from_numpy(symbols)).tolist()

    def _as_member(self, role: str, number: int) -> AbstractContextManager:
        """The members of a population are numbered from 1."""
        if number not in range(1, (size := self.experiment.options.population) + 1):
            raise InputError(f"{self.path} has no {role} {number}: its population is {size}")
        return agents.choosing(getattr(self.game, role), number - 1)

    def _options_with_channel(self) -> Any:
        if not self.experiment.options.has_channel:
            raise InputError(f"{self.path} has --estimator none, which sends no messages")
        return self.experiment.options


def _not_imported(*arguments: Any) -> Any:
    raise InputError("this game's loss was not imported: give load_run trust=True, or loss=...")


def _as_rows(rows: Any, what: str) -> NDArray[np.int64]:
    """Read rows of whole numbers, or texts of them with spaces between, and fill up with `PAD`."""
    try:
        rows = rows.tolist() if hasattr(rows, "tolist") else rows
        if isinstance(rows, str):
            raise TypeError
        listed = [[float(n) for n in (r.split() if isinstance(r, str) else r)] for r in rows]
        width = max(map(len, listed), default=0)
        array = np.array([row + [PAD] * (width - len(row)) for row in listed])
        if (array % 1 != 0).any():
            raise ValueError
    except TypeError, ValueError:
        raise InputError(f"expected a list of {what}, each a list of whole numbers") from None
    return array.astype(np.int64).reshape(len(listed), width)
