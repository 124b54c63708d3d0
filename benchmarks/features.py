"""Time each command from start to end, with its peak memory, on small and large inputs."""

import argparse
import os
import subprocess
import sys
import tempfile
import time

SELECT, RECONSTRUCT = "egg_numerals.games.set_select", "egg_numerals.games.set_reconstruct"
SMALL = "--n_kinds 2 --max_count 5 --max_len 4 --split none"
SEED = "--random_seed 100 --no_cuda"
# Later commands read the folders that earlier ones wrote.
COMMANDS = (
    f"{SELECT} --help",
    "egg_numerals analyze --help",
    f"{SELECT} {SMALL} --run_dir small {SEED}",
    f"{RECONSTRUCT} {SMALL} {SEED}",
    f"{SELECT} --vocab_size 10 --max_len 6 --run_dir usual {SEED}",
    f"{RECONSTRUCT} --n_kinds 4 --max_len 8 {SEED}",
    f"{RECONSTRUCT} --n_kinds 4 --max_len 8 --stop_acc 0.99 --threads 2 {SEED}",
    f"{SELECT} --representation linear --n_kinds 2 --max_count 8 --vocab_size 9 --max_len 2 "
    f"--split none --n_generations 50 --run_dir chain {SEED}",
    f"{SELECT} --n_kinds 5 --max_len 8 --n_epochs 1 --run_dir large {SEED}",
    f"{RECONSTRUCT} --n_kinds 6 --max_len 8 --n_epochs 1 --run_dir million {SEED}",
    f"{SELECT} --n_kinds 6 --max_len 8 --n_epochs 1 {SEED}",
    *(f"egg_numerals analyze {run}" for run in ("small", "usual", "large", "million")),
    *(f"egg_numerals report {run}" for run in ("small", "chain", "million")),
    *(f"egg_numerals probe {run}" for run in ("small", "usual", "million")),
    "egg_numerals learnability small holistic --learner sender --seeds 4 --no_cuda",
)


def measure(command: str, folder: str) -> tuple[float, float]:
    """Return the seconds and the peak megabytes of `python -m command`."""
    start = time.perf_counter()
    arguments = [sys.executable, "-m", *command.split()]
    with subprocess.Popen(
        arguments, cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE
    ) as process:
        errors = process.stderr.read()
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{command} failed: {errors.decode()}")
    bytes_per_unit = 1 if sys.platform == "darwin" else 1024
    return time.perf_counter() - start, usage.ru_maxrss * bytes_per_unit / 1e6


def main() -> None:
    argparse.ArgumentParser(description=__doc__).parse_args()
    with tempfile.TemporaryDirectory() as folder:
        for command in COMMANDS:
            seconds, megabytes = measure(command, folder)
            print(f"{seconds:6.1f} s {megabytes:6.0f} MB  {command}", flush=True)


if __name__ == "__main__":
    main()
