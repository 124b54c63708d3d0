"""A reproduction's folder: findings small enough for git, and the work that led to them."""

import json
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, replace
from datetime import date
from pathlib import Path
from typing import Any

import egg_numerals
from egg_numerals.errors import InputError
from egg_numerals.files import holding, refuse_foreign, write_text
from egg_numerals.reproduction.findings import FORMAT, Findings, going_on
from egg_numerals.reproduction.procedures import Procedure
from egg_numerals.reproduction.wording import PRESET_NAMES
from egg_numerals.results import Record

_OWN_FILES = {"data", "figures", "report.html", "tables", "work"}
_SCALES = {False: "full", True: "quick"}


@dataclass(frozen=True)
class Archive:
    """The report is drawn from the findings alone."""

    folder: Path
    is_quick: bool = False

    @property
    def work(self) -> Path:
        """Where the runs and the pupils are, for a resume. It is large, and safe to delete."""
        return self.folder / "work"

    def of(self, experiment: Procedure) -> dict[str, Findings]:
        """Return an experiment's findings, by the presets under which it has been run."""
        paths = {preset: self._path(experiment, preset) for preset in PRESET_NAMES}
        return {preset: _read(path) for preset, path in paths.items() if path.exists()}

    def check(self, must_hold_some: bool = False) -> None:
        """Refuse a folder that is something else's, or would mix quick results with full ones."""
        stored = [_read(path) for path in self.folder.glob("data/*-*.json")]
        other = _SCALES[not self.is_quick]
        if (self.work / other).exists() or any(f.is_quick != self.is_quick for f in stored):
            advice = "leave out" if self.is_quick else "give"
            raise InputError(
                f"{self.folder} holds a {other} run: {advice} --quick, or choose another folder"
            )
        if must_hold_some and not stored:
            raise InputError(f"{self.folder} holds no results yet")
        is_begun = self.work.exists() or (self.folder / "data").exists()
        refuse_foreign(
            self.folder, ["*"], lambda own: bool(stored) or (is_begun and own.name in _OWN_FILES)
        )

    @contextmanager
    def claimed(self) -> Iterator[None]:
        """Hold the folder, and mark it as a quick run's or a full one's."""
        with holding(self.work / _SCALES[self.is_quick]):
            yield

    def begin(self, experiment: Procedure, preset: str, command: str) -> Record:
        """Return the origin of an experiment's work, with every commit that had a hand in it."""
        path = self.work / _SCALES[self.is_quick] / self._path(experiment, preset).name
        now = {"command": command, "date": date.today().isoformat(), **_code()}
        origin = going_on(json.loads(path.read_bytes()), now) if path.exists() else now
        write_text(path, json.dumps(origin))
        return origin

    def keep(self, experiment: Procedure, preset: str, findings: Findings) -> None:
        """Store findings, with other seeds of the same plan. Unchanged ones keep their origin."""
        old = self.of(experiment).get(preset)
        if old and old.follows(experiment, preset) and _lacks_seeds_of(old, findings):
            findings = findings.joined_to(old)
        if old and replace(old, origin=findings.origin) == findings:
            return
        path = self._path(experiment, preset)
        path.parent.mkdir(exist_ok=True)
        write_text(path, json.dumps(asdict(findings), separators=(",", ":")) + "\n")

    def _path(self, experiment: Procedure, preset: str) -> Path:
        return self.folder / "data" / f"{experiment.name}-{preset}.json"


def _lacks_seeds_of(old: Findings, new: Findings) -> bool:
    return [*old.cells] == [*new.cells] and not set(old.seeds) <= set(new.seeds)


def _read(path: Path) -> Findings:
    try:
        stored: Any = json.loads(path.read_bytes())
        if (found := stored["format"]) not in range(1, FORMAT + 1):
            raise ValueError(f"its format is {found!r}, not 1 to {FORMAT}")
        if not all(stored[part] for part in ("flags", "seeds", "cells", "origin")):
            raise ValueError("a part of it is empty")
        return Findings(**stored)
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise InputError(f"{path} is damaged ({error}): delete it, and run its item") from None


def _code() -> Record:
    """The version, and the last commit that changed this package where git knows of one."""

    def git(*arguments: str) -> str:
        command = ["git", "-C", str(Path(egg_numerals.__file__).parent), *arguments, "--", "."]
        try:
            return subprocess.run(command, capture_output=True, text=True).stdout.strip()
        except OSError:
            return ""

    commit = git("log", "-1", "--format=%h", "--abbrev=12")
    changes = ", with changes" if commit and git("status", "--porcelain") else ""
    return {"version": egg_numerals.__version__, "commit": commit + changes}
