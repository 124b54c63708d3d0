"""EGG's numbered checkpoints, kept once per run in place of once per Trainer."""

from pathlib import Path

from filelock import FileLock

from egg_numerals.config.flags import fingerprint, identity
from egg_numerals.config.options import Options
from egg_numerals.errors import InputError
from egg_numerals.files import make_folder, write_text
from egg_numerals.launch.recording import Recorder
from egg_numerals.training.coach import Coach, RunCallback


class Snapshots(RunCallback):
    """`--checkpoint_dir` and `--checkpoint_freq`: 10.tar, 20.tar, ... and final.tar.

    The numbers count epochs of play over all generations, so that none overwrites another.
    """

    def __init__(self, options: Options, recorder: Recorder) -> None:
        self.options, self._recorder = options, recorder
        self._folder = Path(options.checkpoint_dir)

    def on_run_begin(self, coach: Coach) -> None:
        """Mark the folder as this run's, or refuse to overwrite the checkpoints of another."""
        self._latest = coach.progress.epochs_played
        owner, run = self._folder / ".owner", identity(self.options)
        if (own := self._recorder.folder).is_started:  # It was marked by the options of its time.
            run = {n: run[n] for n in own.config().get("format_1_options", run) if n in run}
        make_folder(self._folder)
        with FileLock(self._folder / ".owner.lock"):
            is_empty = not (self._numbered() or (self._folder / "final.tar").exists())
            if is_empty and not owner.exists():
                write_text(owner, fingerprint(run))
            if not owner.exists() or owner.read_text() != fingerprint(run):
                raise InputError(
                    f"{self._folder} is for the checkpoints of another run: "
                    "choose another --checkpoint_dir, or delete that folder"
                )

    def between_epochs(self, coach: Coach) -> None:
        every, played = self.options.checkpoint_freq, coach.progress.epochs_played
        if every == 0 or played == self._latest or played % every:
            return
        self._latest = played
        self._recorder.save(coach, copy=self._folder / f"{played}.tar")
        newest_first = sorted(self._numbered(), key=lambda path: -int(path.stem))
        for path in newest_first[self.options.keep_checkpoints :]:
            path.unlink()

    def on_training_end(self, coach: Coach) -> None:
        self.between_epochs(coach)
        self._recorder.save(coach, copy=self._folder / "final.tar")

    def _numbered(self) -> list[Path]:
        return [path for path in self._folder.glob("*.tar") if path.stem.isdecimal()]
