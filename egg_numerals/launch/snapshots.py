"""EGG's numbered checkpoints, kept once per run in place of once per Trainer."""

from pathlib import Path

from filelock import FileLock

from egg_numerals.errors import InputError
from egg_numerals.files import make_folder, write_text
from egg_numerals.training.checkpoints import Checkpoint
from egg_numerals.training.flags import fingerprint, identity
from egg_numerals.training.options import Options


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
        make_folder(self._folder)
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
