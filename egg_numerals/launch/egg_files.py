"""EGG's flags about files, honoured once per run in place of once per Trainer."""

from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import replace
from functools import cached_property
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from filelock import FileLock

from egg_numerals.errors import InputError
from egg_numerals.files import write_text
from egg_numerals.results import Record, egg_mode, flatten
from egg_numerals.training.checkpoints import Checkpoint
from egg_numerals.training.flags import fingerprint, identity
from egg_numerals.training.options import Options


def split_of(options: Options) -> dict[str, Any]:
    return {
        name: getattr(options, name) for name in ("n_kinds", "max_count", "split", "split_seed")
    }


def starting_point(options: Options, note: Callable[[str], None]) -> Checkpoint | None:
    """Read `--load_from_checkpoint`. As in EGG, training goes on from the epoch that it holds."""
    if not options.load_from_checkpoint:
        return None
    flag = f"--load_from_checkpoint {options.load_from_checkpoint}"
    checkpoint = Checkpoint.load(Path(options.load_from_checkpoint))
    then = checkpoint.progress
    if then.generation > options.n_generations:
        raise InputError(
            f"{flag} is from generation {then.generation}, "
            f"which is past --n_generations {options.n_generations}"
        )
    is_last = (then.generation, then.phase) == (options.n_generations, "play")
    if is_last and then.epoch >= options.n_epochs:
        note(f"{flag} is at epoch {then.epoch} already: raise --n_epochs to train it further")
    if checkpoint.split != split_of(options) and options.split != "none":
        known = "another" if checkpoint.split else "an unknown"
        note(f"{flag} was trained under {known} split, so held-out meanings may have been seen")
    # The options hold its temperature, unless the user gave another.
    return replace(checkpoint, progress=replace(then, has_stopped=False), temperature=None)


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

    def claim(self) -> None:
        """Mark the folder as this run's, or refuse to overwrite the checkpoints of another."""
        if not self.options.checkpoint_dir:
            return
        owner, run = self._folder / ".owner", fingerprint(identity(self.options))
        self._folder.mkdir(parents=True, exist_ok=True)
        with FileLock(self._folder / ".owner.lock"):
            is_empty = not (_numbered(self._folder) or (self._folder / "final.tar").exists())
            if is_empty and not owner.exists():
                write_text(owner, run)
            if not owner.exists() or owner.read_text() != run:
                raise InputError(
                    f"{self._folder} is for the checkpoints of another run: "
                    "choose another --checkpoint_dir, or delete that folder"
                )

    def _add(self, name: str, checkpoint: Checkpoint) -> None:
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
        group = egg_mode(record)
        for name, value in flatten(record).items():
            if isinstance(value, float):
                self.writer.add_scalar(f"{group}/{name}", value, epochs_played)
