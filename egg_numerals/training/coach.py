"""Running phases through EGG Trainers, one after another, so that the chain can resume."""

from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import replace
from math import isfinite
from typing import Any

from torch import Tensor, nn
from torch.optim import Optimizer

from egg_numerals.agents.modes import in_bfloat16
from egg_numerals.engine import core
from egg_numerals.errors import RunError
from egg_numerals.results import Record
from egg_numerals.training.checkpoints import Checkpoint, Progress
from egg_numerals.training.phase import Phase
from egg_numerals.training.randomness import reseed

_PHASES = ("learn", "warmup", "play")
_SMOOTHING = 0.1  # The weight of the newest epoch in the training accuracy, as the author has it.

# Every Trainer acts on these, so in a chain each would load or overwrite another's files.
_HIDDEN_OPTIONS = {
    "checkpoint_dir": None,
    "load_from_checkpoint": None,
    "preemptable": False,
    "tensorboard": False,
}


class Coach:
    """Trains phase after phase, and keeps the records. Subclasses may store and show them.

    Given a checkpoint to `resume`, it skips the phases before it and goes on from there.
    """

    def __init__(self, seed: int, resume: Checkpoint | None = None) -> None:
        self.seed, self._resume = seed, resume
        self.progress = replace(resume.progress) if resume else Progress()
        self.records: list[Record] = []
        self._options: Any = core.get_opts() or core.init(params=[])
        self.device = self._options.device

    def record(self, record: Record) -> None:
        """Keep some figures, with the place at which they were taken."""
        now = self.progress
        place = {"generation": now.generation, "phase": now.phase, "epoch": now.epoch}
        self.records.append({**place, "steps": now.steps, **record})

    def between_epochs(self) -> None:
        """Called before each epoch, when `checkpoint` would give an exact place to resume from."""

    def checkpoint(self) -> Checkpoint:
        checkpoint = Checkpoint.of(self.progress, self._game, self._optimizer)
        if not all(weights.isfinite().all() for weights in checkpoint.model_state_dict.values()):
            raise self.divergence()
        return replace(checkpoint, n_records=len(self.records))

    def divergence(self) -> RunError:
        now = self.progress
        return RunError(
            f"training turned NaN or infinite at step {now.steps} ({now.phase} phase of "
            f"generation {now.generation}): try a lower --lr, or --grad_norm"
        )

    def reseed(self, *place: int | str) -> None:
        reseed(self.seed, self.progress.generation, *place)

    def train(
        self,
        game: nn.Module,
        phase: Phase,
        trained: nn.Module | None = None,
        optimizer: Optimizer | None = None,
    ) -> None:
        """Train `game`, or the module `trained` that shares agents with it."""
        resume, trained = self._resume, trained or game
        if resume and _PHASES.index(phase.name) < _PHASES.index(resume.progress.phase):
            return
        self._game = game.to(self.device)
        self._optimizer = optimizer or phase.make_optimizer(trained)
        # Taken now, since a checkpoint holds the decayed rates.
        rates = [group.get("initial_lr", group["lr"]) for group in self._optimizer.param_groups]
        self._resume = None
        if resume:
            resume.restore_agents(game)
        if resume and resume.progress.phase == phase.name:
            resume.restore_optimizer(self._optimizer)
        else:
            self.progress = replace(
                self.progress,
                phase=phase.name,
                epoch=0,
                smoothed_acc=0.0,
                streak=0,
                has_stopped=False,
            )
        if self.progress.has_stopped or self.progress.epoch >= phase.n_epochs:
            return

        callbacks = [make(game, self.progress.generation) for make in phase.callbacks]
        with _hiding_options(self._options):
            trainer = core.Trainer(
                trained,
                self._optimizer,
                phase.data,
                validation_data=phase.validation,
                callbacks=[*callbacks, _Minder(self, phase, rates)],
                grad_norm=phase.grad_norm,
            )
        trainer.start_epoch = self.progress.epoch
        trainer.update_freq = phase.update_freq or trainer.update_freq
        if phase.validation_freq is not None:
            trainer.validation_freq = phase.validation_freq
        with in_bfloat16(trained, self.device) if phase.bf16 else nullcontext():
            trainer.train(phase.n_epochs)
        self.progress.has_stopped = bool(trainer.should_stop)


@contextmanager
def _hiding_options(options: Any) -> Iterator[None]:
    hidden = {name: value for name, value in vars(options).items() if name in _HIDDEN_OPTIONS}
    vars(options).update({name: _HIDDEN_OPTIONS[name] for name in hidden})
    try:
        yield
    finally:
        vars(options).update(hidden)


class _Minder(core.Callback):
    """The coach's hand inside a Trainer. It comes last, so no other callback undoes its work."""

    def __init__(self, coach: Coach, phase: Phase, rates: list[float]) -> None:
        self.coach, self.phase, self.rates = coach, phase, rates

    def on_epoch_begin(self, epoch: int) -> None:
        self.coach.between_epochs()
        self.coach.reseed(self.phase.name, epoch)
        for group, rate in zip(self.trainer.optimizer.param_groups, self.rates, strict=True):
            group.update(initial_lr=rate, lr=rate * self.phase.rate_factor(epoch))
        if self.phase.length_cost:
            game: Any = self.trainer.game
            game.length_cost = self.phase.length_cost_at(epoch)

    def on_batch_end(
        self, logs: core.Interaction, loss: Tensor, batch_id: int, is_training: bool = True
    ) -> None:
        if not isfinite(loss.item()):
            raise self.coach.divergence()
        if is_training and (batch_id + 1) % self.trainer.update_freq == 0:
            self.coach.progress.steps += 1

    def on_epoch_end(self, loss: float, logs: core.Interaction, epoch: int) -> None:
        progress, phase = self.coach.progress, self.phase
        progress.epoch = epoch
        progress.epochs_played += phase.name == "play"
        if epoch % max(self.trainer.validation_freq, 1) == 0:
            self.coach.record({"mode": "train", **round_means(loss, logs)})
        if phase.stop_acc and phase.stop_on == "train":
            newest = round_means(loss, logs)["acc"]
            progress.smoothed_acc += _SMOOTHING * (newest - progress.smoothed_acc)
            self._stop_at(progress.smoothed_acc)

    def on_validation_end(self, loss: float, logs: core.Interaction, epoch: int) -> None:
        means = round_means(loss, logs)
        self.coach.record({"mode": "validation", **means})
        if self.phase.stop_acc and self.phase.stop_on == "validation":
            self._stop_at(means["acc"])

    def _stop_at(self, acc: float) -> None:
        progress, phase = self.coach.progress, self.phase
        pays_in_full = phase.length_cost_at(progress.epoch) == phase.length_cost
        progress.streak = progress.streak + 1 if acc >= phase.stop_acc and pays_in_full else 0
        if progress.streak >= phase.patience:
            self.trainer.should_stop = True


def round_means(loss: float, logs: core.Interaction) -> Record:
    """Average over rounds. EGG's own `loss` averages over batches, so a short one counts double."""
    means = {name: figure.double().mean().item() for name, figure in logs.aux.items()}
    return {"loss": means.pop("task_loss", loss), **means}
