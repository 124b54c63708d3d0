"""Noticing that EGG's nest_local gave two jobs one log, as it does with several --sweep files."""

import re
import sys
from collections import Counter
from pathlib import Path

_JOBS = "jobs.txt"


def count_this_job() -> None:
    """nest_local opens `NUMBER.out` as a job's output. A shell's redirection has no such name."""
    log = Path(str(getattr(sys.stdout, "name", "")))
    if re.fullmatch(r"\d+\.out", log.name):
        with log.with_name(_JOBS).open("a", encoding="utf-8") as jobs:
            print(log.name, file=jobs)


def shared_logs(folder: Path) -> list[str]:
    """Name the logs in `folder` that more than one job wrote to."""
    path = folder / _JOBS
    names = path.read_text(encoding="utf-8", errors="replace").split() if path.is_file() else []
    return [name for name, times in Counter(names).items() if times > 1 and name.endswith(".out")]
