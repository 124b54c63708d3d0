"""The coach of a run that has a folder: it stores and shows what happens."""

import platform
import time
from contextlib import ExitStack
from dataclasses import asdict, replace
from importlib.metadata import version

import egg_numerals
from egg_numerals import engine
from egg_numerals.errors import InputError
from egg_numerals.files import holding
from egg_numerals.launch.display import Display
from egg_numerals.launch.placement import Placement
from egg_numerals.launch.snapshots import Snapshots
from egg_numerals.launch.starting_point import split_of, starting_point
from egg_numerals.launch.tensorboard_log import Tensorboard
from egg_numerals.results import Record, RunFolder
from egg_numerals.training.checkpoints import Checkpoint
from egg_numerals.training.coach import Coach

SECONDS_BETWEEN_CHECKPOINTS = 5.0


class Keeper(Coach):
    """Writes nothing until the first epoch is about to start, when all input has been accepted."""

    def __init__(self, placement: Placement, display: Display, closing: ExitStack) -> None:
        self.placement, self.display, self._closing = placement, display, closing
        folder, options = self.folder, self.options = placement.folder, placement.options
        self._is_claimed = self.is_open = False
        self._saved_at = -SECONDS_BETWEEN_CHECKPOINTS
        if folder.is_started:
            self._claim()
        own = Checkpoint.load(folder.checkpoint_path) if folder.checkpoint_path.exists() else None
        super().__init__(options.random_seed, own or starting_point(options, display.note))
        if own:
            self.records = _records_up_to(own, folder)
            display.note(f"resuming from step {own.progress.steps:,}")
        self._started_at = time.perf_counter() - (own.seconds if own else 0.0)
        self._snapshots = Snapshots(options, self.progress.epochs_played)
        self.tensorboard = Tensorboard(options, self.progress.epochs_played, closing)

    @property
    def seconds(self) -> float:
        return time.perf_counter() - self._started_at

    def record(self, record: Record) -> None:
        self.open()
        super().record(record)
        self.display.record(self.records[-1])
        self.tensorboard.add(self.records[-1], self.progress.epochs_played)

    def between_epochs(self) -> None:
        is_due = self.seconds - self._saved_at >= SECONDS_BETWEEN_CHECKPOINTS
        if is_due or self._snapshots.is_due(self.progress.epochs_played):
            self.save()

    def finish(self) -> None:
        self._snapshots.add_final(self.save())

    def save(self) -> Checkpoint:
        self.open()
        checkpoint = replace(self.checkpoint(), seconds=self.seconds, split=split_of(self.options))
        # The checkpoint comes last: a resume can drop or redo whatever is ahead of it.
        self._snapshots.add_if_due(checkpoint)
        self.folder.write_records(self.records)
        checkpoint.save(self.folder.checkpoint_path)
        self._saved_at = self.seconds
        return checkpoint

    def open(self) -> None:
        if self.is_open:
            return
        self._snapshots.claim()
        if not self._is_claimed:
            self._claim()
        if not self.folder.is_started:
            self.folder.write_config(
                asdict(self.options),
                given=self.placement.given,
                engine=engine.NAME,
                versions=_versions(),
            )
        self.is_open = True
        self._closing.callback(self.display.close)
        self.display.start(self.options, engine.NAME)

    def _claim(self) -> None:
        self._closing.enter_context(holding(self.folder.path))
        self._is_claimed = True
        self.placement.check()  # Another run may have come in the meantime.


def _records_up_to(checkpoint: Checkpoint, folder: RunFolder) -> list[Record]:
    """Those from after the checkpoint will be made again."""
    records = folder.records()
    if len(records) < checkpoint.n_records:
        raise InputError(
            f"{folder.path} is damaged: metrics.jsonl has {len(records)} records, and had "
            f"{checkpoint.n_records}. Restore it, or go on elsewhere with --load_from_checkpoint"
        )
    return records[: checkpoint.n_records]


def _versions() -> dict[str, str]:
    libraries = {name: version(name) for name in ("torch", "numpy", "pytorch_optimizer")}
    own = {"egg_numerals": egg_numerals.__version__, "python": platform.python_version()}
    return own | libraries
