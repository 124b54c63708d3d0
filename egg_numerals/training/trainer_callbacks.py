"""The callbacks through which a `Coach` acts inside a Trainer."""

import io
import json
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from math import isfinite
from typing import Any

from torch import Tensor, nn

from egg_numerals.engine import core
from egg_numerals.errors import InputError
from egg_numerals.results import Record, as_plain, unused_name
from egg_numerals.training.phase import Phase

_SMOOTHING = 0.1  # The weight of the newest epoch in the training accuracy, as the author has it.
_REPORTING_HOOKS = ("on_epoch_end", "on_validation_end", "on_early_stopping", "on_train_end")


def for_phase(coach: Any, game: nn.Module, phase: Phase, rates: list[float]) -> list[Any]:
    """The user's callbacks come first, so that none undoes the work of ours."""
    guard, printed = _SameWeights(game), _Printed(coach)
    theirs = [printed.watch(make(game, coach.progress.generation)) for make in phase.callbacks]
    return [*theirs, guard, _Progress(coach, phase, rates), printed, _EarlyStopper(coach, phase)]


def round_means(loss: float, logs: core.Interaction) -> Record:
    """Average over rounds. EGG's own `loss` averages over batches, so a short one counts double."""
    means = {name: values.double().mean().item() for name, values in logs.aux.items()}
    return as_plain({"loss": means.pop("task_loss", loss), **means})


class _Progress(core.Callback):
    """Seeds each epoch, follows the phase's schedules, counts steps, and records the means."""

    def __init__(self, coach: Any, phase: Phase, rates: list[float]) -> None:
        self.coach, self.phase, self.rates = coach, phase, rates

    def on_epoch_begin(self, epoch: int) -> None:
        self.coach.between_epochs()
        self.coach.reseed(self.phase.name, epoch)
        for group, rate in zip(self.trainer.optimizer.param_groups, self.rates, strict=True):
            group.update(initial_lr=rate, lr=rate * self.phase.rate_factor(epoch))
        game: Any = self.trainer.game
        if self.phase.bonus_epochs:
            game.bonus_scale = self.phase.bonus_factor(epoch)
        if self.phase.length_cost:
            game.length_cost = self.phase.length_cost_at(epoch)

    def on_batch_end(
        self, logs: core.Interaction, loss: Tensor, batch_id: int, is_training: bool = True
    ) -> None:
        if not isfinite(loss.item()):
            raise self.coach.progress.divergence()
        if is_training and (batch_id + 1) % self.trainer.update_freq == 0:
            self.coach.progress.steps += 1

    def on_epoch_end(self, loss: float, logs: core.Interaction, epoch: int) -> None:
        self.coach.progress.epoch = epoch
        self.coach.progress.epochs_played += self.phase.name == "play"
        if epoch % max(self.trainer.validation_freq, 1) == 0:
            self.coach.record({"mode": "train", **round_means(loss, logs)})

    def on_validation_end(self, loss: float, logs: core.Interaction, epoch: int) -> None:
        self.coach.record({"mode": "validation", **round_means(loss, logs)})


class _EarlyStopper(core.Callback):
    """Unlike EGG's, it keeps its state in the checkpoint, and never calls off another's stop."""

    def __init__(self, coach: Any, phase: Phase) -> None:
        self.progress, self.phase = coach.progress, phase

    def on_epoch_end(self, loss: float, logs: core.Interaction, epoch: int) -> None:
        if self.phase.stop_acc and self.phase.stop_on == "train":
            newest = round_means(loss, logs)["acc"]
            self.progress.smoothed_acc += _SMOOTHING * (newest - self.progress.smoothed_acc)
            self._stop_at(self.progress.smoothed_acc)

    def on_validation_end(self, loss: float, logs: core.Interaction, epoch: int) -> None:
        if self.phase.stop_acc and self.phase.stop_on == "validation":
            self._stop_at(round_means(loss, logs)["acc"])

    def _stop_at(self, acc: float) -> None:
        progress, phase = self.progress, self.phase
        pays_in_full = phase.length_cost_at(progress.epoch) == phase.length_cost
        progress.streak = progress.streak + 1 if acc >= phase.stop_acc and pays_in_full else 0
        if progress.streak >= phase.patience:
            self.trainer.should_stop = True


class _SameWeights(core.Callback):
    """Refuses weights that a callback has put in, which no optimiser or later run would know."""

    def __init__(self, game: nn.Module) -> None:
        self.game, self.known = game, set(game.parameters())

    def on_epoch_begin(self, epoch: int) -> None:
        self.on_train_end()

    def on_train_end(self) -> None:
        for name, weights in self.game.named_parameters():
            if weights not in self.known:
                raise InputError(
                    f"a callback put in new weights, {name}, which would never be trained: give "
                    "the part with --encoder, --head or --loss, or change the weights in place"
                )


class _Printed(core.Callback):
    """Records what other callbacks measure. By EGG's custom, they print it as lines of JSON."""

    def __init__(self, coach: Any) -> None:
        self._coach = coach
        self._names: list[str] = []
        self._measures: dict[str, Record] = {}

    def watch(self, callback: Any) -> _Watched:
        self._names.append(unused_name(type(callback).__name__, self._names))
        return _Watched(callback, partial(self._read, self._names[-1]))

    def _read(self, name: str, hook: str, text: str) -> None:
        prefix = "train_" if hook == "on_epoch_end" else ""
        for line in text.splitlines():
            with suppress(ValueError):
                if line.startswith("{"):
                    own = as_plain(json.loads(line)).items()
                    kept = {
                        prefix + key: value for key, value in own if key not in ("mode", "epoch")
                    }
                    self._measures.setdefault(name, {}).update(kept)

    def on_epoch_end(self, loss: float, logs: core.Interaction, epoch: int) -> None:
        self.on_train_end()

    on_validation_end = on_epoch_end

    def on_train_end(self) -> None:
        if self._measures:
            measures, self._measures = self._measures, {}
            self._coach.record({"mode": "callbacks", "callbacks": measures})


class _Watched:
    """Stands for a callback, and hands a copy of what its hooks print to `read`."""

    def __init__(self, callback: Any, read: Callable[[str, str], None]) -> None:
        self.callback, self._read = callback, read

    def __getattr__(self, name: str) -> Any:
        found = getattr(self.callback, name)
        return partial(self._call, name, found) if name in _REPORTING_HOOKS else found

    def _call(self, name: str, hook: Callable, *arguments: Any) -> None:
        sys.stdout = copy = _Tee(sys.stdout)
        try:
            hook(*arguments)
        finally:
            if sys.stdout is copy:  # A progress bar that ends puts back a stream of its own.
                sys.stdout = copy.stream
        self._read(name, copy.text.getvalue())


class _Tee:
    def __init__(self, stream: Any) -> None:
        self.stream, self.text = stream, io.StringIO()

    def write(self, text: str) -> int:
        self.text.write(text)
        return self.stream.write(text)

    def __getattr__(self, name: str) -> Any:
        return getattr(self.stream, name)
