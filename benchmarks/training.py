"""Time a training step, and the way to an accuracy, beside the thesis author's code."""

import argparse
import json
import subprocess
import sys
import time
from pathlib import Path
from statistics import median

from egg_numerals import engine
from egg_numerals.engine import core
from egg_numerals.training.coach import Coach
from egg_numerals.training.defaults import resolve
from egg_numerals.training.experiment import Experiment, start_engine

GOAL = 0.975
SEEDS = range(100, 105)
THESIS_SIZE = {"hidden_size": 256, "batch_size": 128}
# For each game: its kinds, and the ways in which we train it at the thesis's size.
STEPS = {
    "set_select": (
        4,
        {
            "--hidden_size 256 --batch_size 128": THESIS_SIZE,
            "--preset thesis --train_distractors 14": {"preset": "thesis", "train_distractors": 14},
        },
    ),
    "set_reconstruct": (
        6,
        {
            "--hidden_size 256 --optimizer adam": THESIS_SIZE | {"optimizer": "adam"},
            "--hidden_size 256": THESIS_SIZE,
            "--preset thesis": {"preset": "thesis"},
        },
    ),
}


class Clock(core.Callback):
    """Notes when each epoch's training starts and ends. Validation is left out, as for the peer."""

    def __init__(self) -> None:
        self.seconds: list[float] = []

    def on_epoch_begin(self, epoch: int) -> None:
        self._start = time.perf_counter()

    def on_epoch_end(self, loss: float, logs: core.Interaction, epoch: int) -> None:
        self.seconds.append(time.perf_counter() - self._start)


def ours(game: str, **given: object) -> tuple[list[float], Coach]:
    """Train through the engine's Trainer; return the seconds of each epoch, and the coach."""
    options = resolve(game, {"random_seed": SEEDS[0], "no_cuda": True, **given})
    start_engine(options)
    experiment, coach, clock = Experiment(options), Coach(options.random_seed), Clock()
    coach.train(experiment.make_game(), experiment.play_phase([lambda *_: clock]))
    return clock.seconds, coach


def authors(checkout: Path | None, **job: object) -> dict[str, float] | None:
    if checkout is None:
        return None
    job = {"checkout": str(checkout), "seed": SEEDS[0], "goal": 0, **job}
    command = [sys.executable, Path(__file__).with_name("author.py"), json.dumps(job)]
    return json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)


def compare_steps(checkout: Path | None, threads: int) -> None:
    for game, (n_kinds, ways) in STEPS.items():
        print(f"A step of {game} with {n_kinds} kinds, on {threads} threads")
        theirs = authors(checkout, game=game, n_kinds=n_kinds, threads=threads)
        if theirs:
            print(f"  {'the author':<42}{1000 * theirs['seconds']:7.1f} ms")
        short = {"n_epochs": 6, "batches_per_epoch": 10, "validation_freq": 0, "threads": threads}
        for name, given in ways.items():
            seconds = median(ours(game, n_kinds=n_kinds, **short, **given)[0][1:]) / 10
            ratio = f"  {theirs['seconds'] / seconds:.1f} times as fast" if theirs else ""
            print(f"  {name:<42}{1000 * seconds:7.1f} ms{ratio}")


def compare_time_to_accuracy(checkout: Path | None, trains_author: bool) -> None:
    print(f"Training to {GOAL:.1%} validation accuracy in set_select, on one thread")
    runs = [ours("set_select", stop_acc=GOAL, random_seed=seed) for seed in SEEDS]
    if not all(coach.progress.has_stopped for _, coach in runs):
        sys.exit("a seed did not get there")
    seconds = median(sum(epochs) for epochs, _ in runs)
    steps = median(coach.progress.steps for _, coach in runs)
    print(f"  our defaults: {seconds:.1f} s, {steps} steps (medians of {len(SEEDS)} seeds)")
    theirs = authors(checkout, game="set_select", n_kinds=4, threads=1, goal=GOAL * trains_author)
    if theirs and trains_author:
        ratio = f"we are {theirs['seconds'] / seconds:.0f} times as fast"
        print(f"  the author: {theirs['seconds']:.0f} s, {theirs['steps']} steps; {ratio}")
    elif theirs:
        print(f"  the author: {theirs['seconds']:.3f} s a step; --train_author runs it to the goal")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--author", type=Path, help="a checkout of EmergentNumerals at f794932")
    parser.add_argument("--train_author", action="store_true", help="takes over half an hour")
    parser.add_argument("--threads", type=int, default=2, help="for the steps")
    args = parser.parse_args()
    print(f"Engine: {engine.NAME}")
    if args.author is None:
        print("No --author was given, so the author's code is not compared.")
    compare_steps(args.author, args.threads)
    compare_time_to_accuracy(args.author, args.train_author)


if __name__ == "__main__":
    main()
