"""The pool of designed languages behind Figure 4.8."""

import json
from types import SimpleNamespace

import numpy as np
import pytest
import tiny
import torch

from egg_numerals.agents.senders import speak
from egg_numerals.meanings import MeaningSpace
from egg_numerals.reproduction.language_pool import PoolShares, designed_pool

SPACE = MeaningSpace(2, 8)


def test_the_pool_covers_the_bands_evenly_with_languages_that_tell_all_sets_apart():
    languages, topsims = designed_pool(SPACE)
    assert np.histogram(topsims, np.linspace(0, 1, 6))[0] == pytest.approx([20] * 5, abs=1)
    assert {len(np.unique(own.messages, axis=0)) for own in languages} == {SPACE.size}


def test_a_bands_share_is_that_of_its_languages_products(capsys):
    flags = {"n_kinds": 2, "max_count": 8, "vocab_size": 9, "max_len": 2, "init": "torch"}
    game = tiny.experiment("set_select", **flags).make_game().double().eval()
    callback = PoolShares(2, 8)
    callback.trainer = SimpleNamespace(game=game)
    callback.on_train_end()

    def probability(language):
        symbols = torch.as_tensor(language.messages)
        odds = speak(game.sender, torch.as_tensor(SPACE.counts), forced=symbols).log_probs.exp()
        return odds.gather(2, symbols[..., None]).prod().item()

    languages, topsims = designed_pool(SPACE)
    products = np.array([probability(own) for own in languages])
    expected = np.histogram(topsims, np.linspace(0, 1, 6), weights=products / products.sum())[0]
    assert [*json.loads(capsys.readouterr().out).values()] == pytest.approx([*expected, 0])
