"""Reading a folder of results: a study's own, one of EGG's nest or nest_local, or plain runs."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from egg_numerals.config.flags import flags_of
from egg_numerals.errors import InputError
from egg_numerals.launch.nest_logs import shared_logs
from egg_numerals.results import RunFolder
from egg_numerals.studies.grids import Label, absent_label, label_of, read_flag
from egg_numerals.studies.study import MANIFEST, UNFINISHED, Run, Study, read_manifest

# nest_local opens a job's log with `# [...]`, and nest with `# launching [...]`.
_ARGUMENTS = re.compile(r'# (?:launching )?(\[(?:".*")?\])')
_NOT_AXES = ("random_seed", "run_dir", "checkpoint_dir", "distributed_port")
_EXCEPTION = re.compile(r"error: .*|[\w.]*(Error|Exception)\b.*|.*: error: .*")


def read_study(path: str | Path) -> Study:
    """Return the runs in a folder. Where it has no list of its own, the axes are what varies."""
    path = Path(path)
    if (path / MANIFEST).exists():
        return read_manifest(path)
    if not path.is_dir():
        raise InputError(f"there is no folder {path}")
    if RunFolder(path).is_started:
        raise InputError(f"{path} is one run, not a study: name the folder that holds it")
    if shared := shared_logs(path):
        raise InputError(
            f"{path / shared[0]} was the log of several jobs, as happens when nest_local gets more "
            "than one --sweep, so the logs lack some runs. Every run's folder is whole: name the "
            "folder that holds those, which is runs/ where nest_local was started"
        )
    runs = [*_logged_runs(path)] or [*_plain_runs(path)]
    if not runs:
        raise InputError(f"{path} holds no {MANIFEST}, no logs of nest and no run folders")
    names = dict.fromkeys(name for run in runs for name in run.labels if name not in _NOT_AXES)
    labels = [{name: run.labels.get(name, absent_label(name)) for name in names} for run in runs]
    known = [own for run, own in zip(runs, labels, strict=True) if run.labels] or labels
    axes = [name for name in names if len({own[name] for own in known}) > 1]
    return Study(
        path,
        [
            replace(run, labels={name: own[name] for name in axes})
            for run, own in zip(runs, labels, strict=True)
        ],
    )


def _plain_runs(path: Path) -> Iterator[Run]:
    paths = sorted((config.parent for config in path.glob("*/config.json")), key=_in_order)
    stored, given = {}, set()
    for folder in map(RunFolder, paths):
        try:
            config = folder.config()
            stored[folder] = config["options"]
            given |= set(config["given"] if "given" in config else config["options"])
        except InputError as damage:
            yield Run({}, None, folder, error=str(damage))
    splits_follow_seeds = all(o.get("split_seed") == o.get("random_seed") for o in stored.values())
    ignored = {name for name, flag in flags_of().items() if flag.metadata["incidental"]}
    ignored |= {"split_seed"} if splits_follow_seeds else set()

    def labels(options: dict[str, Any], but: set[str]) -> dict[str, Any]:
        return {name: label_of(value) for name, value in options.items() if name not in but}

    def n_cells(but: set[str]) -> int:
        return len({str(labels(options, but | {"random_seed"})) for options in stored.values()})

    # A default that only follows the given flags is no axis of its own.
    chosen = {name for name, flag in flags_of().items() if flag.metadata["automatic"]}
    following = chosen - given - {"random_seed"}
    if n_cells(ignored | following) == n_cells(ignored):
        ignored |= following
    for folder, options in stored.items():
        yield Run.read(labels(options, ignored), options.get("random_seed"), folder)


def _logged_runs(path: Path) -> Iterator[Run]:
    for log in sorted(path.glob("*.out"), key=_in_order):
        lines = _lines(log)
        if header := next(filter(None, map(_ARGUMENTS.fullmatch, lines)), None):
            yield _logged_run(log, _json(header[1]) or [], lines)


def _logged_run(log: Path, arguments: list[str], lines: list[str]) -> Run:
    flags: dict[str, Any] = dict(map(_flag, arguments))
    marks = ('{"mode": "start"', '{"mode": "summary"')
    last: dict[str, Any] = {}
    for line in lines:
        last |= (_json(line) or {}) if line.startswith(marks) else {}
    seed = last.pop("random_seed", flags.get("random_seed"))
    seed = seed if isinstance(seed, int) else None
    if "run_dir" not in last:
        return Run(flags, seed, None, error=_reason(log))
    recorded = Path(last.pop("run_dir"))
    nearby = RunFolder(log.parent / recorded.name)  # The folder may have been copied elsewhere.
    folder = nearby if nearby.is_started else RunFolder(recorded)
    if last.pop("mode") == "summary":
        return Run(flags, seed, folder, last)
    return Run.read(flags, seed, folder, _reason(log))


def _flag(argument: str) -> tuple[str, Label]:
    try:
        name, value = read_flag(argument)
    except InputError:  # The game refused it too, and the job's log says so.
        name, _, value = argument.lstrip("-").partition("=")
    return name, label_of(value)


def _reason(log: Path) -> str:
    errors = log.with_suffix(".err")
    causes = [line for line in _lines(errors) if _EXCEPTION.fullmatch(line)]
    return f"{causes[-1].removeprefix('error: ')} (see {errors})" if causes else UNFINISHED


def _lines(log: Path) -> list[str]:
    return log.read_text(encoding="utf-8", errors="replace").splitlines() if log.is_file() else []


def _json(text: str) -> Any:
    with suppress(ValueError):  # A killed job may leave half a line.
        return json.loads(text)


def _in_order(path: Path) -> list[str | int]:
    """Sort 2.out before 10.out."""
    return [int(part) if part.isdecimal() else part for part in re.split(r"(\d+)", path.name)]
