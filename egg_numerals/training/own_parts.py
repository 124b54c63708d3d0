"""The encoder, head, loss and metrics that a user brings: making them, and checking them early."""

import inspect
from collections.abc import Callable
from functools import partial
from typing import Any

import torch
from torch import Tensor, nn

from egg_numerals import agents, data
from egg_numerals.agents.modes import in_mode
from egg_numerals.config.calls import Call, Names, read_calls
from egg_numerals.config.definition import GAMES, GameDefinition
from egg_numerals.config.flags import Flags, flags_of
from egg_numerals.config.options import Options
from egg_numerals.errors import InputError
from egg_numerals.results import unused_name

# A record has these besides what a loss measures.
_TAKEN = (
    "generation",
    "phase",
    "epoch",
    "steps",
    "mode",
    "loss",
    "task_loss",
    "length",
    "sender_entropy",
)


class OwnParts:
    """Imports each part when it is first asked for, unless it is among `objects`."""

    def __init__(self, options: Options, objects: Flags) -> None:
        self._options, self.objects = options, objects
        self.names: Names = {n: partial(getattr, options, n) for n in flags_of(type(options))}

    @property
    def are_in_play(self) -> bool:
        o = self._options
        return bool(o.encoder or o.loss or o.has_own_head or o.game not in GAMES)

    def calls(self, flag: str) -> list[Call]:
        return read_calls(flag, self.objects.get(flag, getattr(self._options, flag)))

    def encoder(self, cell_state: bool) -> nn.Module:
        call = self._only("encoder")
        encoder = _module(call, self.names)
        check = partial(_check_encoding, call, self._options.hidden_size, cell_state)
        encoder.register_forward_hook(check)
        encoder.register_forward_pre_hook(_with_aux_input, with_kwargs=True)
        return encoder

    def head(self, make_encoder: Callable[[], nn.Module]) -> nn.Module:
        return _module(self._only("head"), {**self.names, "encoder": make_encoder})

    def loss(self, make_usual: Callable[[], agents.Loss]) -> agents.Loss:
        return _WithAccuracy(self._only("loss").function(self.names), make_usual)

    def metrics(self) -> list[tuple[Call, Callable]]:
        metrics = [(call, call.function(self.names)) for call in self.calls("metric")]
        for call, metric in metrics:
            try:
                inspect.signature(metric).bind("language")
            except TypeError as error:
                raise call.error(f"a metric takes one Language, but {error}") from None
        return metrics

    def try_out(self, game: agents.Game, batch: data.Batch, definition: GameDefinition) -> None:
        """Play and score a few rounds, which changes no weight but those of a lazy module."""
        try:
            with in_mode(game, training=False):
                measures = game(*batch)[1].aux, definition.score(game, definition.space[:2])
        except InputError:
            raise
        except (RuntimeError, TypeError, ValueError, IndexError, AssertionError) as error:
            sender_input, _, receiver_input, _ = batch
            raise InputError(
                f"a trial round failed with {type(error).__name__}: {' '.join(str(error).split())} "
                f"(an encoder takes counts {list(sender_input.shape)} as integers, and aux_input; "
                f"a head takes {[len(sender_input), self._options.hidden_size]}, receiver_input "
                f"{_shape(receiver_input)} and aux_input; a loss takes EGG's six arguments, and "
                "gives the losses and a dict)"
            ) from error
        if not all("acc" in own for own in measures):
            raise InputError("the game's loss and score must have `acc` among their measures")

    def _only(self, flag: str) -> Call:
        first, *others = self.calls(flag)
        if others:
            raise first.error(f"expected one {flag}, got {1 + len(others)}")
        return first


def _module(call: Call, names: Names) -> nn.Module:
    part = call.make(names)
    if not isinstance(part, nn.Module):
        raise call.error(f"expected a torch module, got {type(part).__name__}")
    return part


def _shape(value: object) -> object:
    return list(value.shape) if isinstance(value, Tensor) else type(value).__name__


def _with_aux_input(encoder: nn.Module, arguments: tuple, keywords: dict) -> tuple[tuple, dict]:
    """A head may call its encoder on the counts alone, as ours allow."""
    return (*arguments, None) if len(arguments) + len(keywords) == 1 else arguments, keywords


def _check_encoding(
    call: Call, hidden_size: int, cell_state: bool, encoder: nn.Module, inputs: tuple, encoded: Any
) -> Any:
    states = encoded if isinstance(encoded, tuple) and len(encoded) == 2 else (encoded,)
    expected = [*inputs[0].shape[:-1], hidden_size]
    for state in states:
        if _shape(state) != expected:
            raise call.error(f"must give [batch, hidden]: expected {expected}, got {_shape(state)}")
    return encoded if cell_state else states[0]


class _WithAccuracy(nn.Module):
    """A user's loss. Where it measures no `acc`, the game's usual loss supplies its measures."""

    def __init__(self, loss: agents.Loss, make_usual: Callable[[], agents.Loss]) -> None:
        super().__init__()
        self.own, self._make_usual = loss, make_usual

    def forward(self, *arguments: Any) -> Any:
        loss, own = self.own(*arguments)
        measures = {unused_name(name, _TAKEN): values for name, values in own.items()}
        if "acc" in measures:
            return loss, measures
        with torch.no_grad():
            return loss, {**self._make_usual()(*arguments)[1], **measures}
