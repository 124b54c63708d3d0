"""A study that is no grid: take one pressure at a time away from the agents that invent numerals.

python examples/ablations.py base
python examples/ablations.py extrapolate
"""

import sys

import egg_numerals
from egg_numerals.studies.grids import Cell, read_grid
from egg_numerals.studies.summary import mean_table

SEEDS = range(100, 105)
# An LSTM needs more room than a few worths do. None leaves a flag to its default.
ROOM = {"hidden_size": None, "lr": None}


def of_the_agents(cell):
    return {
        "attention": {"pooling": "attention", **ROOM},
        "LSTM sender": {"cell": "lstm", "receiver_cell": cell, **ROOM},
        "LSTM receiver": {"receiver_cell": "lstm", **ROOM},
        "count head": {"head": "count", **ROOM},
    }


CHANGES = {
    "base": {
        **of_the_agents("additive"),
        "the usual agents": {"pooling": None, "cell": None, "head": "count"},
        "ten symbols": {"vocab_size": 10},
        "three of four symbols": {"vocab_size": 4, "max_len": 3},
    },
    "extrapolate": {
        **of_the_agents("bag"),
        "the usual agents": {
            **dict.fromkeys(["pooling", "cell", "estimator", "batch_size", "n_epochs", *ROOM]),
            **dict.fromkeys(["vocab_size", "max_len", "variable_length", "length_cost"]),
            "head": "count",
        },
        "worths by position": {"cell": "additive"},
        "no length cost": {"length_cost": 0.0},
        "fixed length": {"variable_length": None, "length_cost": None},
        "Gumbel": {"estimator": "gumbel"},
    },
}


def cells_of(goal):
    [whole] = read_grid(f"games/set_reconstruct/{goal}.json")
    for name, change in CHANGES[goal].items():
        flags = {flag: value for flag, value in (whole.flags | change).items() if value is not None}
        yield Cell(whole.game, flags, {"change": name}, SEEDS)


if __name__ == "__main__":
    folder = f"runs/experiments/set_reconstruct-{sys.argv[1]}-ablations"
    study = egg_numerals.run_study(list(cells_of(sys.argv[1])), folder, say=print)
    print(mean_table(study, ["train_acc", "test_acc", "numerals.code"]).text())
