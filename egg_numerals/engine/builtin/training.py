"""The training loop, what it logs, and its hooks."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor, nn

from egg_numerals.engine.builtin.settings import get_opts


def _across(combine: Callable[[Sequence[Tensor]], Tensor], values: Sequence[Any]) -> Any:
    """Combine like values that are tensors, dictionaries of tensors, or None."""
    if isinstance(values[0], dict):
        return {key: _across(combine, [value[key] for value in values]) for key in values[0]}
    return None if values[0] is None else combine(values)


def _on(device: torch.device | str, value: Any) -> Any:
    return _across(lambda tensors: tensors[0].to(device), [value])


@dataclass
class Interaction:
    """What happened in some rounds of a game. Every tensor has one row per round."""

    sender_input: Any
    receiver_input: Any
    labels: Any
    aux_input: Any
    message: Any
    receiver_output: Any
    message_length: Any
    aux: dict[str, Tensor]

    def to(self, device: torch.device | str) -> Interaction:
        return Interaction(**_on(device, vars(self)))

    @staticmethod
    def from_iterable(interactions: Iterable[Interaction]) -> Interaction:
        parts = [vars(interaction) for interaction in interactions]
        return Interaction(**_across(lambda tensors: torch.cat(list(tensors)), parts))


class Callback:
    """Hooks that a Trainer calls. Epochs count from 1."""

    def on_train_begin(self, trainer_instance: Trainer) -> None:
        self.trainer = trainer_instance

    def on_epoch_begin(self, epoch: int) -> None: ...

    def on_batch_end(
        self, logs: Interaction, loss: Tensor, batch_id: int, is_training: bool = True
    ) -> None: ...

    def on_epoch_end(self, loss: float, logs: Interaction, epoch: int) -> None: ...

    def on_validation_begin(self, epoch: int) -> None: ...

    def on_validation_end(self, loss: float, logs: Interaction, epoch: int) -> None: ...

    def on_early_stopping(
        self,
        train_loss: float,
        train_logs: Interaction,
        epoch: int,
        test_loss: float | None = None,
        test_logs: Interaction | None = None,
    ) -> None: ...

    def on_train_end(self) -> None: ...


class Trainer:
    """Train a game, which maps a batch to its loss and its Interaction."""

    def __init__(
        self,
        game: nn.Module,
        optimizer: torch.optim.Optimizer,
        train_data: Iterable,
        *,
        validation_data: Iterable | None = None,
        callbacks: list[Callback] | None = None,
        grad_norm: float | None = None,
    ) -> None:
        options = get_opts()
        if options is None:
            raise RuntimeError("call core.init before making a Trainer")
        self.device = options.device
        self.validation_freq, self.update_freq = options.validation_freq, options.update_freq
        self.game, self.optimizer, self.grad_norm = game.to(self.device), optimizer, grad_norm
        self.train_data, self.validation_data = train_data, validation_data
        self.callbacks = callbacks or []
        self.start_epoch, self.should_stop = 0, False
        self._scaler = torch.amp.GradScaler(enabled=options.fp16)

    def train(self, n_epochs: int) -> None:
        """Train from `start_epoch` up to epoch `n_epochs`, or until `should_stop` is set."""
        self._notify("on_train_begin", self)
        for epoch in range(self.start_epoch + 1, n_epochs + 1):
            self._notify("on_epoch_begin", epoch)
            trained = self.train_epoch()
            self._notify("on_epoch_end", *trained, epoch)
            validated: tuple = (None, None)
            is_due = self.validation_freq > 0 and epoch % self.validation_freq == 0
            if is_due and self.validation_data is not None:
                self._notify("on_validation_begin", epoch)
                validated = self.eval()
                self._notify("on_validation_end", *validated, epoch)
            if self.should_stop:
                self._notify("on_early_stopping", *trained, epoch, *validated)
                break
        self._notify("on_train_end")

    def train_epoch(self) -> tuple[float, Interaction]:
        self.optimizer.zero_grad()
        return self._sweep(self.train_data, is_training=True)

    @torch.no_grad()
    def eval(self, data: Iterable | None = None) -> tuple[float, Interaction]:
        return self._sweep(self.validation_data if data is None else data, is_training=False)

    def _sweep(self, data: Any, is_training: bool) -> tuple[float, Interaction]:
        self.game.train(is_training)
        losses, logs = [], []
        for batch_id, batch in enumerate(data):
            with torch.autocast("cuda", enabled=is_training and self._scaler.is_enabled()):
                loss, interaction = self.game(*(_on(self.device, part) for part in batch))
            if is_training:
                loss = loss / self.update_freq
                self._scaler.scale(loss).backward()
                if (batch_id + 1) % self.update_freq == 0:
                    self._update()
            losses.append(loss.detach())
            logs.append(interaction.to("cpu"))
            self._notify("on_batch_end", logs[-1], loss, batch_id, is_training)
        return torch.stack(losses).mean().item(), Interaction.from_iterable(logs)

    def _update(self) -> None:
        self._scaler.unscale_(self.optimizer)
        if self.grad_norm:
            nn.utils.clip_grad_norm_(self.game.parameters(), self.grad_norm)
        self._scaler.step(self.optimizer)
        self._scaler.update()
        self.optimizer.zero_grad()

    def _notify(self, hook: str, *arguments: Any) -> None:
        for callback in self.callbacks:
            getattr(callback, hook)(*arguments)
