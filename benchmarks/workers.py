"""Time the same study on one worker and on two, start-up included.

    python benchmarks/workers.py [--seeds 4] [--repeats 3]

It needs two idle cores, and checks that both ways give the same results.
"""

import argparse
import csv
import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

GRID = {
    "n_kinds": 2,
    "max_count": 5,
    "max_len": [4, 6],
    "estimator": ["gumbel", "reinforce", "scst"],
}


def timed_study(workers: int, seeds: int) -> tuple[float, list[dict[str, str]]]:
    """Return the seconds that a fresh study takes, and its rows."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "grid.json").write_text(json.dumps(GRID | {"no_cuda": True}))
        command = [sys.executable, "-m", "egg_numerals", "study", f"{folder}/grid.json"]
        flags = ["--game=set_select", f"--seeds={seeds}", f"--workers={workers}", f"--out={folder}"]
        start = time.perf_counter()
        subprocess.run([*command, *flags], check=True, stdout=subprocess.DEVNULL)
        seconds = time.perf_counter() - start
        with Path(folder, "results.csv").open(newline="") as results:
            return seconds, list(csv.DictReader(results))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=4, help="for each of the 6 cells")
    parser.add_argument("--repeats", type=int, default=3)
    args = parser.parse_args()
    lines, ratios = ["runs  1 worker  2 workers  ratio  s per run, on 1 and on 2"], []
    for repeat in range(args.repeats):
        order = (1, 2) if repeat % 2 else (2, 1)  # So that drift favours neither.
        timed = {workers: timed_study(workers, args.seeds) for workers in order}
        (one, alone), (two, shared) = timed[1], timed[2]
        per_run = [median(float(row["seconds"]) for row in rows) for rows in (alone, shared)]
        blank = {"seconds": "", "run_dir": ""}
        if [row | blank for row in alone] != [row | blank for row in shared]:
            sys.exit("the results differ between one worker and two")
        ratios.append(one / two)
        lines.append(
            f"{len(alone):4}  {one:6.1f} s  {two:7.1f} s  {one / two:5.2f}  "
            f"{per_run[0]:.2f}, {per_run[1]:.2f}"
        )
    print(*lines, f"median ratio {median(ratios):.2f}, with identical results", sep="\n")


if __name__ == "__main__":
    main()
