"""EGG's flags about files, honoured once per run in place of once per Trainer."""

from contextlib import ExitStack
from dataclasses import replace
from functools import cached_property
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from egg_numerals.errors import InputError
from egg_numerals.results import Record, RunFolder, flatten
from egg_numerals.training.checkpoints import Checkpoint
from egg_numerals.training.options import Options


def read_checkpoint(file_or_run: str) -> Checkpoint:
    path = Path(file_or_run)
    return Checkpoint.load(RunFolder(path).checkpoint_path if path.is_dir() else path)


def starting_point(options: Options) -> Checkpoint | None:
    """Read `--load_from_checkpoint`. As in EGG, training goes on from the epoch that it holds."""
    if not options.load_from_checkpoint:
        return None
    path = options.load_from_checkpoint
    checkpoint = read_checkpoint(path)
    if checkpoint.progress.generation > options.n_generations:
        raise InputError(
            f"--load_from_checkpoint {path} is from generation {checkpoint.progress.generation}, "
            f"which is past --n_generations {options.n_generations}"
        )
    return replace(checkpoint, progress=replace(checkpoint.progress, has_stopped=False))


class Snapshots:
    """`--checkpoint_dir` and `--checkpoint_freq`: 10.tar, 20.tar, ... and final.tar.

    The numbers count epochs of play over all generations, so that none overwrites another.
    """

    def __init__(self, options: Options, epochs_played: int) -> None:
        self.options, self._latest = options, epochs_played
        self._folder = Path(options.checkpoint_dir)

    def is_due(self, epochs_played: int) -> bool:
        every = self.options.checkpoint_freq
        return every > 0 and epochs_played > self._latest and epochs_played % every == 0

    def add_if_due(self, checkpoint: Checkpoint) -> None:
        if not self.is_due(checkpoint.progress.epochs_played):
            return
        self._latest = checkpoint.progress.epochs_played
        self._add(str(self._latest), checkpoint)
        newest_first = sorted(_numbered(self._folder), key=lambda path: -int(path.stem))
        for path in newest_first[self.options.keep_checkpoints :]:
            path.unlink()

    def add_final(self, checkpoint: Checkpoint) -> None:
        if self.options.checkpoint_dir:
            self._add("final", checkpoint)

    def check_unused(self) -> None:
        """Refuse to overwrite the checkpoints of another run."""
        taken = [*_numbered(self._folder), *self._folder.glob("final.tar")]
        if self.options.checkpoint_dir and taken:
            raise InputError(f"{taken[0]} belongs to another run: choose another --checkpoint_dir")

    def _add(self, name: str, checkpoint: Checkpoint) -> None:
        self._folder.mkdir(parents=True, exist_ok=True)
        checkpoint.save(self._folder / f"{name}.tar")


def _numbered(folder: Path) -> list[Path]:
    return [path for path in folder.glob("*.tar") if path.stem.isdecimal()]


class Tensorboard:
    """`--tensorboard`, with EGG's tags, and epochs of play over all generations as the axis."""

    def __init__(self, options: Options, epochs_played: int, closing: ExitStack) -> None:
        if options.tensorboard and not find_spec("tensorboard"):
            raise InputError("--tensorboard needs the package tensorboard: pip install tensorboard")
        self.options, self._resumed_at, self._closing = options, epochs_played, closing

    @cached_property
    def writer(self) -> Any:
        from torch.utils.tensorboard import SummaryWriter

        run, shared = Path(self.options.run_dir).resolve(), self.options.tensorboard_dir
        folder = Path(shared) / run.name if shared else run / "tensorboard"
        return self._closing.enter_context(SummaryWriter(folder, purge_step=self._resumed_at + 1))

    def add(self, record: Record, epochs_played: int) -> None:
        if not self.options.tensorboard or record["phase"] != "play":
            return
        group = {"validation": "test"}.get(record["mode"], record["mode"])
        for name, value in flatten(record).items():
            if isinstance(value, float):
                self.writer.add_scalar(f"{group}/{name}", value, epochs_played)
