"""Running phases through EGG Trainers, one after another, so that the chain can resume."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import replace
from typing import Any

from torch import nn
from torch.optim import Optimizer

from egg_numerals.agents.modes import in_bfloat16
from egg_numerals.engine import core
from egg_numerals.results import Record
from egg_numerals.training import trainer_callbacks
from egg_numerals.training.checkpoints import Checkpoint, Progress
from egg_numerals.training.phase import Phase
from egg_numerals.training.process import reseed

_PHASES = ("learn", "warmup", "play")

# Every Trainer acts on these, so in a chain each would load or overwrite another's files.
_HIDDEN_OPTIONS = {
    "checkpoint_dir": None,
    "load_from_checkpoint": None,
    "preemptable": False,
    "tensorboard": False,
}


class RunCallback:
    """Follows a whole run, as an EGG callback follows one Trainer."""

    def on_run_begin(self, coach: Coach) -> None:
        """Called once all input has been accepted, before anything else."""

    def between_epochs(self, coach: Coach) -> None: ...

    def on_record(self, coach: Coach) -> None:
        """Called with the new record at the end of `coach.records`."""

    def on_training_end(self, coach: Coach) -> None: ...


class Coach:
    """Trains phase after phase, and keeps the records.

    Given a checkpoint to `resume`, it skips the phases before it and goes on from there.
    """

    def __init__(self, seed: int, resume: Checkpoint | None = None) -> None:
        self.seed, self._resume = seed, resume
        self.callbacks: Sequence[RunCallback] = ()
        self.progress = replace(resume.progress) if resume else Progress()
        self.records: list[Record] = []
        self.has_begun = False
        self._options: Any = core.get_opts() or core.init(params=[])
        self.device = self._options.device

    def notify(self, hook: str) -> None:
        if not self.has_begun:
            self.has_begun = True
            self.notify("on_run_begin")
        for callback in self.callbacks:
            getattr(callback, hook)(self)

    def record(self, record: Record) -> None:
        """Keep some measures, with the place at which they were taken."""
        now = self.progress
        place = {"generation": now.generation, "phase": now.phase, "epoch": now.epoch}
        self.records.append({**place, "steps": now.steps, **record})
        self.notify("on_record")

    def between_epochs(self) -> None:
        """Called before each epoch, when `checkpoint` would give an exact place to resume from."""
        self.notify("between_epochs")

    def checkpoint(self) -> Checkpoint:
        checkpoint = Checkpoint.of(self.progress, self._game, self._optimizer)
        if not all(weights.isfinite().all() for weights in checkpoint.model_state_dict.values()):
            raise self.progress.divergence()
        return replace(checkpoint, n_records=len(self.records))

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

        callbacks = trainer_callbacks.for_phase(self, game, phase, rates)
        with _hiding_options(self._options):
            trainer = core.Trainer(
                trained,
                self._optimizer,
                phase.data,
                validation_data=phase.validation,
                callbacks=callbacks,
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
