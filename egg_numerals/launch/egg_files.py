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


def starting_point(options: Options) -> Checkpoint | None:
    """Read `--load_from_checkpoint`. As in EGG, training goes on from the epoch that it holds."""
    if not options.load_from_checkpoint:
        return None
    path = Path(options.load_from_checkpoint)
    checkpoint = Checkpoint.load(RunFolder(path).checkpoint_path if path.is_dir() else path)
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

    def due(self, epochs_played: int) -> str | None:
        """Return the name of the snapshot to take now, if any."""
        every = self.options.checkpoint_freq
        is_new, self._latest = epochs_played > self._latest, epochs_played
        return str(epochs_played) if every and is_new and epochs_played % every == 0 else None

    def add(self, name: str, checkpoint: Checkpoint) -> None:
        if not self.options.checkpoint_dir:
            return
        folder = Path(self.options.checkpoint_dir)
        folder.mkdir(parents=True, exist_ok=True)
        checkpoint.save(folder / f"{name}.tar")
        numbered = [path for path in folder.glob("*.tar") if path.stem.isdecimal()]
        for path in sorted(numbered, key=lambda path: -int(path.stem))[
            self.options.keep_checkpoints :
        ]:
            path.unlink()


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
