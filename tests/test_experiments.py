"""The manual's tables of the invented numerals follow from the results in the repository."""

from pathlib import Path

import pandas
import pytest
from scipy import stats

ROOT = Path(__file__).parents[1]
SUCCEEDS = {
    "base": "train_acc >= 0.95 and test_acc >= 0.8 and `numerals.code` == 'positional'",
    "extrapolate": "test_acc >= 0.8",
}


def stored(name):
    return pandas.read_csv(ROOT / f"runs/experiments/set_reconstruct-{name}/results.csv")


def estimate(values):
    if values.nunique() == 1:
        return f"{values.mean():.2f}"
    low, high = stats.t.interval(0.95, len(values) - 1, values.mean(), stats.sem(values))
    return f"{values.mean():.2f} [{low:z.2f}, {high:z.2f}]"


def rows(goal):
    cells = [("none", stored(goal)), *stored(f"{goal}-ablations").groupby("change", sort=False)]
    for name, runs in cells:
        assert (runs["status"] == "finished").all()
        successes = f"{len(runs.query(SUCCEEDS[goal]))} of {len(runs)}"
        yield (
            name,
            f"| {estimate(runs['train_acc'])} | {estimate(runs['test_acc'])} | {successes} |",
        )


@pytest.mark.parametrize("goal", SUCCEEDS)
def test_each_cell_has_its_row(goal):
    lines = (ROOT / "docs/experiments.md").read_text("utf-8").splitlines()
    for name, figures in rows(goal):
        assert any(
            line.lower().startswith(f"| {name.lower()} |") and figures in line for line in lines
        )
