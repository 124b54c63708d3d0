"""Time a training step, and the way to an accuracy, beside the thesis author's code."""

import argparse
import sys
import time
from pathlib import Path
from statistics import median

import torch

from benchmarks import author
from benchmarks.author import in_new_process
from egg_numerals import engine
from egg_numerals.config.defaults import resolve
from egg_numerals.engine import core
from egg_numerals.training.coach import Coach
from egg_numerals.training.experiment import Experiment
from egg_numerals.training.process import start_engine

GOAL = 0.975
SEEDS = range(100, 105)
SMALL = {"n_kinds": 2, "max_count": 5, "max_len": 4, "split": "none"}
LARGE_SELECT = {"preset": "thesis", "train_distractors": 14}
# The game, its flags, and the steps that each side takes in a turn.
STEPS = {
    "Set-Select, 4 kinds, 14 distractors": ("set_select", LARGE_SELECT, 20),
    "Set-Reconstruct, 6 kinds": ("set_reconstruct", {"n_kinds": 6}, 20),
    "Set-Select, 35 meanings": ("set_select", SMALL, 100),
    "Set-Reconstruct, 35 meanings": ("set_reconstruct", SMALL, 100),
}


class Clock(core.Callback):
    """Notes when each epoch's training starts and ends. Validation is left out, as for the peer."""

    def __init__(self) -> None:
        self.seconds: list[float] = []

    def on_epoch_begin(self, epoch: int) -> None:
        self._start = time.perf_counter()

    def on_epoch_end(self, loss: float, logs: core.Interaction, epoch: int) -> None:
        self.seconds.append(time.perf_counter() - self._start)


def options_for(game, **given):
    return resolve(game, {"random_seed": SEEDS[0], "no_cuda": True, **given})


def ours(options):
    """Train through the engine's Trainer; return the seconds of each epoch, and the progress."""
    start_engine(options)
    experiment, coach, clock = Experiment(options), Coach(options.random_seed), Clock()
    coach.train(experiment.make_game(), experiment.play_phase([lambda *_: clock]))
    return clock.seconds, coach.progress


def compare_steps(checkout, threads, n_turns):
    """The sides take turns, so that a change in the machine's load meets them all."""
    print(f"A step under the author's settings, on {threads} threads: medians of {n_turns} turns")
    precisions = {"float32": False} | ({"--bf16": True} if has_bfloat16() else {})
    for name, (game, given, n_steps) in STEPS.items():
        lengths = {"n_epochs": 2, "batches_per_epoch": n_steps, "validation_freq": 0}
        given = {"preset": "thesis", "threads": threads, **lengths, **given}
        turns = {side: [] for side in ("the author", *precisions)}
        for _ in range(n_turns):  # In each, the first half warms up.
            if checkout:
                options = options_for(game, **given)
                seconds = in_new_process(author.time_steps, checkout, options, 2 * n_steps)
                turns["the author"].append(sum(seconds[n_steps:]) / n_steps)
            for side, bf16 in precisions.items():
                seconds, _ = in_new_process(ours, options_for(game, bf16=bf16, **given))
                turns[side].append(seconds[1] / n_steps)
        print(name)
        for side, seconds in turns.items():
            ratios = [his / own for his, own in zip(turns["the author"], seconds, strict=False)]
            if seconds:
                ratio = (
                    f"  {median(ratios):.1f} times as fast" if ratios and side in precisions else ""
                )
                print(f"  {side:<12}{1000 * median(seconds):7.1f} ms{ratio}", flush=True)


def has_bfloat16():
    return torch.cpu._is_avx512_bf16_supported()


def compare_time_to_accuracy(checkout, trains_author):
    print(f"Training to {GOAL:.1%} validation accuracy in set_select, on one thread")
    runs = [ours(options_for("set_select", stop_acc=GOAL, random_seed=seed)) for seed in SEEDS]
    if not all(progress.has_stopped for _, progress in runs):
        sys.exit("a seed did not get there")
    seconds = median(sum(epochs) for epochs, _ in runs)
    steps = median(progress.steps for _, progress in runs)
    print(f"  our defaults: {seconds:.2f} s, {steps} steps (medians of {len(SEEDS)} seeds)")
    if checkout and trains_author:
        options = options_for("set_select", **LARGE_SELECT)
        his_seconds, his_steps = in_new_process(author.train_to, checkout, options, GOAL)
        ratio = f"we are {his_seconds / seconds:.0f} times as fast"
        print(f"  the author: {his_seconds:.0f} s, {his_steps} steps; {ratio}")
    else:
        print("  --author with --train_author runs the author's code to the same goal")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--author", type=Path, help="a checkout of EmergentNumerals at f794932")
    parser.add_argument("--train_author", action="store_true", help="takes ten minutes or more")
    parser.add_argument("--threads", type=int, default=2, help="for the steps")
    parser.add_argument("--turns", type=int, default=5, help="for the steps")
    args = parser.parse_args()
    print(f"Engine: {engine.NAME}")
    if args.author is None:
        print("No --author was given, so the author's code is not compared.")
    compare_steps(args.author, args.threads, args.turns)
    compare_time_to_accuracy(args.author, args.train_author)


if __name__ == "__main__":
    main()
