"""Figure 4.8 as the thesis computes it: a sender's probabilities of some designed languages."""

import json
from functools import cache

import numpy as np
from scipy.special import softmax

from egg_numerals import agents, metrics
from egg_numerals.engine import core
from egg_numerals.languages import Language
from egg_numerals.meanings import MeaningSpace
from egg_numerals.metrics.topographic import band_shares

_N_LANGUAGES = 100


@cache
def designed_pool(space: MeaningSpace) -> tuple[list[Language], list[float]]:
    """Languages that each name the symbols in their own way, and their evenly spread topsims."""
    rng, pool = np.random.default_rng(0), []
    for seed, target in enumerate((np.arange(_N_LANGUAGES) + 0.5) / _N_LANGUAGES):
        messages = metrics.language_with_topsim(space, target, seed).messages
        renamed = [rng.permutation(space.max_count + 1)[own] for own in rng.permutation(messages.T)]
        pool.append(Language(space.counts, np.transpose(renamed)))
    return pool, [metrics.topsim(language.meanings, language.messages) for language in pool]


class PoolShares(core.Callback):
    """After each generation's play, prints each topsim band's share of the pool's probability."""

    def __init__(self, n_kinds: int, max_count: int) -> None:
        self.pool = designed_pool(MeaningSpace(n_kinds, max_count))

    def on_train_end(self) -> None:
        languages, topsims = self.pool
        logs = [agents.log_probability(self.trainer.game, language) for language in languages]
        print(json.dumps(band_shares(topsims, softmax(logs))))
