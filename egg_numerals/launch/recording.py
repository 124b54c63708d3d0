"""Keeping a run's config, records and checkpoint in its directory."""

import platform
import time
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import asdict, replace
from importlib.metadata import version
from pathlib import Path

import egg_numerals
from egg_numerals import engine
from egg_numerals.config.definition import definition_of
from egg_numerals.errors import InputError
from egg_numerals.files import holding
from egg_numerals.launch import sources
from egg_numerals.launch.directory import RunPlan
from egg_numerals.results import Record
from egg_numerals.training.checkpoints import Checkpoint
from egg_numerals.training.coach import Coach, RunCallback
from egg_numerals.training.process import device_name

SECONDS_BETWEEN_CHECKPOINTS = 5.0


class Recorder(RunCallback):
    """Reads what the directory holds of the run, and writes nothing until the run begins."""

    def __init__(self, plan: RunPlan, closing: ExitStack, note: Callable[[str], None]) -> None:
        self.plan, self.folder, self._closing, self._note = plan, plan.folder, closing, note
        self._is_new = not self.folder.is_started
        if not self._is_new:
            self._hold()
        path = self.folder.checkpoint_path
        self.resumed = Checkpoint.load(path) if path.exists() else None
        self._started_at = time.perf_counter() - (self.resumed.seconds if self.resumed else 0.0)
        self._saved_at = -SECONDS_BETWEEN_CHECKPOINTS

    @property
    def seconds(self) -> float:
        return time.perf_counter() - self._started_at

    def earlier_records(self) -> list[Record]:
        """Those from after the checkpoint will be made again."""
        records, n_records = self.folder.records(), self.resumed.n_records if self.resumed else 0
        if len(records) < n_records:
            raise InputError(
                f"{self.folder.path} is damaged: metrics.jsonl has {len(records)} records, and had "
                f"{n_records}. Restore it, or go on elsewhere with --load_from_checkpoint"
            )
        return records[:n_records]

    def on_run_begin(self, coach: Coach) -> None:
        plan, options = self.plan, self.plan.options
        if self._is_new:
            self._hold()
        if not self.folder.is_started:
            self.folder.write_config(
                asdict(options),
                given=plan.given,
                callbacks=plan.callbacks,
                sources=sources.digests(options),
                task=definition_of(options).task(),
                engine=engine.NAME,
                device=device_name(coach.device),
                versions=_versions(),
            )
        elif (config := self.folder.config())["callbacks"] != list(plan.callbacks):
            self._note(f"so far the run's callbacks were {config['callbacks'] or 'none'}")
            earlier = [*config.get("earlier_callbacks", ()), *config["callbacks"]]
            config.update(callbacks=plan.callbacks, earlier_callbacks=earlier)
            self.folder.write_config(**config)

    def between_epochs(self, coach: Coach) -> None:
        if self.seconds - self._saved_at >= SECONDS_BETWEEN_CHECKPOINTS:
            self.save(coach)

    def on_training_end(self, coach: Coach) -> None:
        self.save(coach)

    def save(self, coach: Coach, copy: Path | None = None) -> None:
        checkpoint = replace(
            coach.checkpoint(), seconds=self.seconds, options=asdict(self.plan.options)
        )
        # The run's own checkpoint comes last: a resume can drop or redo whatever is ahead of it.
        if copy:
            checkpoint.save(copy)
        self.folder.write_records(coach.records)
        checkpoint.save(self.folder.checkpoint_path)
        self._saved_at = self.seconds

    def _hold(self) -> None:
        self._closing.enter_context(holding(self.folder.path))
        self.plan.check()  # Another run may have come in the meantime.


def _versions() -> dict[str, str]:
    libraries = {name: version(name) for name in ("torch", "numpy", "pytorch_optimizer")}
    own = {"egg_numerals": egg_numerals.__version__, "python": platform.python_version()}
    return own | libraries
