"""One TensorBoard log for a run, however many Trainers it has."""

from contextlib import ExitStack
from functools import cached_property
from importlib.util import find_spec
from pathlib import Path
from typing import Any

lazy from torch.utils.tensorboard import SummaryWriter

from egg_numerals.config.options import Options
from egg_numerals.errors import InputError
from egg_numerals.results import egg_mode, flatten
from egg_numerals.training.coach import Coach, RunCallback


class Tensorboard(RunCallback):
    """`--tensorboard`, with EGG's tags, and epochs of play over all generations as the axis."""

    def __init__(self, options: Options, epochs_played: int, closing: ExitStack) -> None:
        if options.tensorboard and not find_spec("tensorboard"):
            raise InputError("--tensorboard needs the package tensorboard: pip install tensorboard")
        self.options, self._resumed_at, self._closing = options, epochs_played, closing

    @cached_property
    def writer(self) -> Any:
        run, shared = Path(self.options.run_dir).resolve(), self.options.tensorboard_dir
        folder = Path(shared) / run.name if shared else run / "tensorboard"
        return self._closing.enter_context(SummaryWriter(folder, purge_step=self._resumed_at + 1))

    def on_record(self, coach: Coach) -> None:
        record = coach.records[-1]
        if not self.options.tensorboard or record["phase"] != "play":
            return
        group = egg_mode(record)
        for name, value in flatten(record).items():
            if isinstance(value, float):
                self.writer.add_scalar(f"{group}/{name}", value, coach.progress.epochs_played)
