"""How well trained agents play, on the training and the held-out meanings."""

from math import ceil
from typing import Any

import numpy as np
from numpy.typing import NDArray

from egg_numerals import agents
from egg_numerals.agents.modes import in_mode
from egg_numerals.meanings import need
from egg_numerals.metrics.generalisation import mean_by_count
from egg_numerals.results import Record, mean_of
from egg_numerals.training.experiment import Experiment

_FEWEST_PER_PAIR = 200
_NOISY_ROUNDS = 2000

Parts = dict[str, NDArray]  # Rows of the space, for "train" and for "test".


def accuracies(experiment: Experiment, game: agents.Game) -> Record:
    """Score greedy play. A population's figures are means over all its pairs."""
    size, most = experiment.options.population, experiment.definition.max_scored(game)
    most = max(most // size**2, min(most, _FEWEST_PER_PAIR))
    rows = experiment.rows
    # Where not all can be scored, the held-out meanings matter most.
    of_training = most if len(rows.train) <= most else max(most // 4, min(most, _FEWEST_PER_PAIR))
    parts = {
        "train": experiment.sample(rows.train, of_training),
        "test": experiment.sample(rows.test, most),
    }
    with in_mode(game, training=False):
        by_pair = [
            [_of_a_pair(experiment, game, parts, most) for _ in agents.in_turn(game.receiver)]
            for _ in agents.in_turn(game.sender)
        ]
    measures = mean_of([own for row in by_pair for own in row])
    if size > 1:
        measures["acc_by_pair"] = {
            part: [[own[f"{part}_acc"] for own in row] for row in by_pair] for part in parts
        }
    return measures | {"n_scored": {part: len(own) for part, own in parts.items()}}


def accuracy_ceiling(experiment: Experiment) -> float | None:
    """The best mean accuracy over the space, where there are fewer messages than meanings."""
    o = experiment.options
    is_enough = o.n_possible_messages >= o.space.size or not o.has_channel
    return None if is_enough else experiment.definition.best_accuracy(o.n_possible_messages)


def _of_a_pair(experiment: Experiment, game: Any, parts: Parts, most: int) -> Record:
    if not (noise := game.noise):
        return _scored(experiment, game, parts)
    # A few meanings are each played many times, so that the luck of the noise evens out.
    rounds = min(most, _NOISY_ROUNDS)
    repeated = {n: np.tile(own, ceil(rounds / max(len(own), 1))) for n, own in parts.items()}
    noisy = _scored(experiment, game, repeated)
    try:
        game.noise = 0.0
        clean = _scored(experiment, game, parts)
    finally:
        game.noise = noise
    shown = (name for name in clean if name.partition("_")[2] in ("acc", "acc_all"))
    return noisy | {f"{name}_clean": clean[name] for name in shown}


def _scored(experiment: Experiment, game: agents.Game, parts: Parts) -> Record:
    options, n_train = experiment.options, len(parts["train"])
    scores = experiment.definition.score(game, experiment.meanings[np.hstack([*parts.values()])])
    measures: Record = {}
    by_count = {}
    for part, span in {"train": slice(n_train), "test": slice(n_train, None)}.items():
        counts, acc = experiment.space.counts[parts[part]], scores["acc"][span]
        for name, values in scores.items():
            measures[f"{part}_{name}"] = float(values[span].mean()) if len(counts) else None
        if options.prior != "uniform" and len(counts):
            measures[f"{part}_acc_by_need"] = float(need(counts, options.prior) @ acc)
        by_count[part] = mean_by_count(counts, acc, options.max_count)
    return measures | {"acc_by_count": by_count}
