"""Jobs as a Slurm array, through submitit. One that is pre-empted or out of time is requeued."""

import hashlib
import re
import shlex
import shutil
import subprocess
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from importlib.util import find_spec
from itertools import batched
from pathlib import Path
from typing import Any

lazy import submitit

from egg_numerals.errors import InputError, RunError
from egg_numerals.studies.outcomes import Finishing, Outcome, collect
from egg_numerals.studies.pool import attempt

DEFAULT_MINUTES = 60
MAX_TIMEOUTS = 50
_MIN_MINUTES = 3  # submitit's warning comes 90 seconds before the end, and up to a minute early.
_MAX_ARRAY = 1000  # Slurm's default MaxArraySize is 1001.
_SETTING = re.compile(r"([a-z][a-z_-]*)=(.+)")
_OURS = ("array", "error", "job_name", "nodes", "ntasks", "ntasks_per_node", "output", "signal")


@dataclass(frozen=True)
class Slurm:
    """`settings` are sbatch's long options, with `time` in minutes.

    With `cluster="local"`, submitit stands in for Slurm with a process for every job at once.
    """

    settings: Mapping[str, str] = field(default_factory=dict)
    cluster: str = "slurm"
    poll_seconds: float = 10.0
    # How long a shared disk may take to show the result of a job that has left the queue.
    grace_seconds: float = 30.0

    def __post_init__(self) -> None:
        for name in self.settings.keys() & _OURS:
            raise InputError(f"--slurm {name}: the study sets this itself")
        minutes = str(self.settings.get("time", DEFAULT_MINUTES))
        if not minutes.isdecimal() or int(minutes) < _MIN_MINUTES:
            raise InputError(f"--slurm time={minutes}: give whole minutes, at least {_MIN_MINUTES}")
        if not find_spec("submitit"):
            raise InputError("--slurm needs the package submitit: pip install submitit")
        if self.cluster == "slurm" and not all(map(shutil.which, ("sbatch", "squeue", "srun"))):
            raise InputError("--slurm needs sbatch, squeue and srun: run it on a login node")

    @classmethod
    def parse(cls, words: Sequence[str]) -> Slurm:
        """Read settings such as `partition=cpu`."""
        settings = {}
        for word in words:
            if not (match := _SETTING.fullmatch(word)):
                raise InputError(f"--slurm {word!r}: expected NAME=VALUE, such as partition=cpu")
            settings[match[1].replace("-", "_")] = match[2]
        return cls(settings)

    def wait_for_earlier_jobs(self, folder: Path, say: Callable[[str], None]) -> None:
        """Jobs outlive the command that sent them, and must not be sent a second time."""
        if self.cluster == "slurm" and (queued := self._queued(folder)):
            say(f"waiting for {len(queued)} jobs that this study has in the queue already")
            while self._queued_if_known(folder) != set():
                time.sleep(self.poll_seconds)

    def run_jobs(
        self,
        work: Callable,
        jobs: Sequence,
        folder: Path,
        at_once: int | None = None,
        cpus: int = 1,
        say: Callable[[str], None] = lambda _: None,
    ) -> list[Outcome]:
        """Do as `pool.run_jobs` does. submitit keeps its files in `folder`, on a shared disk."""
        if not jobs:
            return []
        sent = self._submit(work, jobs, folder, at_once, cpus)
        cancel = self._how_to_cancel(folder)
        say(f"sent {len(sent):,} jobs, which go on if this command is stopped; {cancel}")
        return collect(self._finishing(sent, folder), len(sent), "Slurm jobs")

    def _submit(
        self, work: Callable, jobs: Sequence, folder: Path, at_once: int | None, cpus: int
    ) -> list[Any]:
        settings = dict(self.settings)
        executor = submitit.AutoExecutor(folder, self.cluster, slurm_max_num_timeout=MAX_TIMEOUTS)
        executor.update_parameters(
            name=_job_name(folder),
            timeout_min=int(settings.pop("time", DEFAULT_MINUTES)),
            cpus_per_task=cpus,
            slurm_array_parallelism=at_once or _MAX_ARRAY,
            slurm_additional_parameters=settings,
        )
        sent: list[Any] = []
        try:
            for array in batched(jobs, _MAX_ARRAY, strict=False):
                sent += executor.map_array(_Requeued(work), array)
        except submitit.core.utils.FailedJobError as error:
            cause = " ".join(str(error).split())
            if not sent:
                raise RunError(f"Slurm refused the jobs: {cause}") from None
            raise RunError(
                f"Slurm queued the first {len(sent):,} jobs and refused the rest: {cause}. The "
                f"same command waits for those and sends the rest; {self._how_to_cancel(folder)}"
            ) from None
        return sent

    def _finishing(self, sent: Sequence[Any], folder: Path) -> Finishing:
        waiting = dict(enumerate(sent))
        last_seen = dict.fromkeys(waiting, time.monotonic())
        while waiting:
            time.sleep(self.poll_seconds)
            alive = self._alive(sent, folder)
            for index, job in list(waiting.items()):
                if alive is None or job.job_id in alive:
                    last_seen[index] = time.monotonic()
                elif _has_result(job) or time.monotonic() - last_seen[index] > self.grace_seconds:
                    yield index, _outcome(waiting.pop(index))

    def _alive(self, sent: Sequence[Any], folder: Path) -> set[str] | None:
        if self.cluster == "slurm":
            return self._queued_if_known(folder)
        return {job.job_id for job in sent if not job.done()}

    def _queued(self, folder: Path) -> set[str]:
        """Ask squeue. submitit asks sacct, which knows nothing on a cluster without accounting."""
        command = ["squeue", "--noheader", "--all", "--array", "--format=%i", *self._ours(folder)]
        answer = subprocess.run(command, capture_output=True, text=True)
        if answer.returncode:
            raise RunError(f"squeue failed: {' '.join(answer.stderr.split())}")
        return set(re.findall(r"^\d\S*", answer.stdout, re.M))  # Not a cluster's heading.

    def _queued_if_known(self, folder: Path) -> set[str] | None:
        try:
            return self._queued(folder)
        except RunError:  # A busy controller says nothing about the jobs.
            return None

    def _how_to_cancel(self, folder: Path) -> str:
        return f"to cancel them: {shlex.join(['scancel', *self._ours(folder)])}"

    def _ours(self, folder: Path) -> list[str]:
        """The arguments with which Slurm's commands find this study's jobs."""
        clusters = self.settings.get("clusters") or self.settings.get("cluster")
        return ["--name", _job_name(folder), *(["--clusters", clusters] if clusters else [])]


@dataclass(frozen=True)
class _Requeued:
    """submitit requeues a callable that has `checkpoint`. The work must resume by itself."""

    work: Callable

    def __call__(self, job: Any) -> Outcome:
        return attempt(self.work, job)

    def checkpoint(self, job: Any) -> Any:
        return submitit.helpers.DelayedSubmission(self, job)


def _has_result(job: Any) -> bool:
    return job.paths.result_pickle.exists()


def _outcome(job: Any) -> Outcome:
    if _has_result(job) and not job.exception():
        return job.result()
    log = f" (see {job.paths.stderr})" if job.paths.stderr.exists() else ""
    return Outcome(error=f"Slurm job {job.job_id} was cancelled, killed or could not start{log}")


def _job_name(folder: Path) -> str:
    return f"egg_numerals-{hashlib.sha256(bytes(folder.resolve())).hexdigest()[:8]}"
