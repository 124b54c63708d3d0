"""Runs on a GPU, which must agree with the CPU and open on it."""

from copy import deepcopy

import pytest
import tiny
import torch

from egg_numerals import agents
from egg_numerals.agents.scoring import on_device

pytestmark = pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a GPU")

GAMES = ["set_select", "set_reconstruct"]
FEATURES = [
    {},
    {"preset": "thesis"},
    {"estimator": "scst", "variable_length": True, "length_cost": 0.1},
    {"estimator": "none"},
    {"representation": "image"},
    {"representation": "linear", "cell": "gru", "noise": 0.1, "graded_loss": True},
    {"population": 2, "partitioned": True, "prior": "inverse_square"},
    {"pooling": "sum", "cell": "additive", "receiver_cell": "bag"},
    {"fp16": True},
    {"bf16": True},
    tiny.CHAIN,
    tiny.CHAIN | {"control": True},
    pytest.param({"cell": "transformer", "estimator": "reinforce"}, marks=pytest.mark.egg),
]


@pytest.mark.parametrize("options", FEATURES, ids=str)
@pytest.mark.parametrize("game", GAMES)
def test_agents_from_a_gpu_speak_their_language_on_the_cpu(tmp_path, game, options):
    torch.cuda.reset_peak_memory_stats()
    before = torch.cuda.max_memory_allocated()
    run = tiny.run(tmp_path, game, no_cuda=None, **options)
    assert torch.cuda.max_memory_allocated() > before
    assert all(weights.is_cpu for weights in run.game.parameters())
    if options.get("estimator") != "none" and options.get("representation") != "image":
        stored, again = run.language(), agents.language_of(run.game, run.experiment.meanings)
        width = stored.messages.shape[1]
        assert (again.messages[:, :width] == stored.messages).all()


@pytest.mark.parametrize("preset", ["tuned", "thesis"])
@pytest.mark.parametrize("game", GAMES)
def test_a_receiver_has_the_same_loss_and_gradients_on_both(game, preset):
    setup = tiny.experiment(game, preset=preset)
    batch, on_cpu = setup.training_rounds(setup.training_meanings), setup.make_game().double()
    found = []
    for pair in on_cpu, deepcopy(on_cpu).cuda():
        pair.train().sender.eval()
        loss = pair(*on_device(batch, pair))[0]
        gradients = torch.autograd.grad(loss, list(pair.receiver.parameters()))
        found.append([own.cpu() for own in (loss, *gradients)])
    torch.testing.assert_close(*found)
