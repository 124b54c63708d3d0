"""Train the author's model on 35 meanings, in his code and in ours, and compare how it learns."""

import argparse
from dataclasses import replace
from functools import partial
from itertools import islice
from pathlib import Path
from statistics import fmean

from benchmarks.author import Author, in_new_process
from benchmarks.parity import as_ours
from egg_numerals.config.defaults import resolve
from egg_numerals.training import accuracy
from egg_numerals.training.coach import Coach
from egg_numerals.training.experiment import Experiment
from egg_numerals.training.process import start_engine

SMALL = {"n_kinds": 2, "max_count": 5, "max_len": 4, "split": "none", "n_distractors": 4}
STAGES = (1000, 2000)  # Accuracy is read after 1,000 steps, and after 3,000.


def options_for(game, seed, **given):
    return resolve(
        game, {**SMALL, "preset": "thesis", "random_seed": seed, "no_cuda": True} | given
    )


def ours(seed):
    start_engine(options := options_for("set_select", seed))
    experiment = Experiment(options)
    game, play = experiment.make_game(), replace(experiment.play_phase(), validation=None)
    optimizer = play.make_optimizer(game)
    accuracies = []
    for stage, n_steps in enumerate(STAGES):
        Coach(100 * seed + stage).train(game, replace(play, n_epochs=n_steps), optimizer=optimizer)
        accuracies.append(accuracy.accuracies(experiment, game)["train_acc"])
    return accuracies


def his(checkout, seed):
    """His weights are scored in our game, so that both sides meet the same exact measure."""
    author = Author(checkout, options := options_for("set_select", seed))
    steps, experiment = author.steps(), Experiment(options)
    game, accuracies = experiment.make_game(), []
    for n_steps in STAGES:
        list(islice(steps, n_steps))
        game.load_state_dict(as_ours(author))
        accuracies.append(accuracy.accuracies(experiment, game)["train_acc"])
    return accuracies


def steps_to_rebuild_all(seed):
    given = {"n_epochs": 300, "batches_per_epoch": 10, "stop_acc": 1.0, "stop_on": "validation"}
    start_engine(options := options_for("set_reconstruct", seed, **given))
    experiment, coach = Experiment(options), Coach(seed)
    coach.train(experiment.make_game(), experiment.play_phase())
    best = max(record["acc"] for record in coach.records if record["mode"] == "validation")
    return coach.progress.steps if coach.progress.has_stopped else f"never ({best:.0%} at best)"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--author", type=Path, help="a checkout of EmergentNumerals at f794932")
    checkout = parser.parse_known_args()[0].author
    print("Set-Reconstruct: the step at which every set is first rebuilt, within 3,000")
    for seed in range(100, 110):
        print(f"  seed {seed}: {steps_to_rebuild_all(seed)}", flush=True)
    print("Set-Select against 4 distractors: accuracy at steps 1,000 and 3,000")
    sides = {"ours": ours} | ({"the author": partial(his, checkout)} if checkout else {})
    for name, train in sides.items():
        seeds = [in_new_process(train, seed) for seed in range(100, 105)]
        for stage in zip(*seeds, strict=True):
            each = ", ".join(f"{accuracy:.1%}" for accuracy in stage)
            print(f"  {name:<11} {fmean(stage):.1%} ({each})", flush=True)


if __name__ == "__main__":
    main()
