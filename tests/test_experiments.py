"""The manual's tables beyond the thesis follow from the results in the repository."""

from pathlib import Path

import pandas
import pytest
from scipy import stats

from egg_numerals.studies.grids import read_grid

ROOT = Path(__file__).parents[1]
LINES = (ROOT / "docs/experiments.md").read_text("utf-8").splitlines()
SUCCEEDS = {
    "base": "train_acc >= 0.95 and test_acc >= 0.8 and `numerals.code` == 'positional'",
    "extrapolate": "test_acc >= 0.8",
}
TOPSIMS = "topsim.hamming+edit topsim.euclidean+edit"
COLUMNS = {
    "set_select/cells": f"train_acc_all {TOPSIMS}",
    "set_select/population": f"agreement.messages {TOPSIMS}",
    "set_reconstruct/graded": "train_count_error n_words",
    "set_select/growth": "train_acc_all test_acc_all",
    "set_select/generalisation": "train_acc_all test_acc test_acc_all",
    "set_reconstruct/pressures": "train_acc mean_length",
    "set_reconstruct/reading": "train_acc topsim.euclidean+edit",
    "set_reconstruct/lexicon": "train_acc numerals.lexicon_size numerals.mean_length",
    "set_select/noise": f"train_acc {TOPSIMS}",
    "set_select/images": f"train_acc_all {TOPSIMS}",
    "set_reconstruct/heads": "train_acc test_acc topsim.hamming+edit",
}


def stored(name):
    path = ROOT / "runs/experiments" / name.replace("/", "-") / "results.csv"
    runs = pandas.read_csv(path)
    assert (runs["status"] == "finished").all()
    return runs


def estimate(values):
    if values.nunique() == 1:
        return f"{values.mean():.2f}"
    low, high = stats.t.interval(0.95, len(values) - 1, values.mean(), stats.sem(values))
    return f"{values.mean():z.2f} [{low:z.2f}, {high:z.2f}]"


def level(value):
    if isinstance(value, bool):
        return "On" if value else "Off"
    if pandas.isna(value):
        return "None"
    return f"`{value}`" if isinstance(value, str) else f"{value:g}"


def row(entries):
    return f"| {' | '.join(entries)} |"


def grid_rows(grid):
    runs = stored(grid)
    factors = [*runs.columns[: runs.columns.get_loc("random_seed")]]
    for _, cell in runs.groupby(factors, sort=False, dropna=False):
        levels = [level(cell[factor].tolist()[0]) for factor in factors]
        yield row([*levels, *(estimate(cell[name]) for name in COLUMNS[grid].split())])


def ablation_rows(goal):
    whole, ablations = (stored(f"set_reconstruct/{goal}{end}") for end in ("", "-ablations"))
    for name, runs in [("none", whole), *ablations.groupby("change", sort=False)]:
        successes = f"{len(runs.query(SUCCEEDS[goal]))} of {len(runs)}"
        accuracies = estimate(runs["train_acc"]), estimate(runs["test_acc"])
        yield row([name[0].upper() + name[1:], *accuracies, successes])


@pytest.mark.parametrize("goal", SUCCEEDS)
def test_each_ablation_has_its_row(goal):
    for start in ablation_rows(goal):
        assert any(line.startswith(start) for line in LINES), start


@pytest.mark.parametrize("grid", COLUMNS)
def test_each_cell_has_its_row(grid):
    assert [own for own in grid_rows(grid) if own not in LINES] == []


@pytest.mark.parametrize("grid", [*COLUMNS, *(f"set_reconstruct/{goal}" for goal in SUCCEEDS)])
def test_the_results_hold_every_seed_of_the_grid(grid):
    planned = [seed for cell in read_grid(ROOT / f"games/{grid}.json") for seed in cell.seeds]
    assert sorted(stored(grid)["random_seed"]) == sorted(planned)
