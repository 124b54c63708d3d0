import pytest
import tiny
import torch
from torch import nn

from egg_numerals import engine
from egg_numerals.agents.senders import speak
from egg_numerals.errors import InputError

TRANSFORMER = {"cell": "transformer", "estimator": "reinforce"}
CELLS = [
    {"cell": "gru"},
    {"cell": "rnn", "estimator": "scst"},
    {"cell": "gru", "reader_first_state": "learned", "variable_length": True},
    {"cell": "additive"},
    {"cell": "bag", "receiver_cell": "gru", "estimator": "scst"},
    pytest.param(TRANSFORMER, marks=pytest.mark.egg),
]


@pytest.mark.parametrize(
    ("cell", "kinds"), [("gru", {nn.GRUCell, nn.GRU}), ("rnn", {nn.RNNCell, nn.RNN})]
)
@pytest.mark.parametrize("estimator", ["gumbel", "reinforce"])
def test_both_ends_of_the_channel_have_the_chosen_cell(cell, kinds, estimator):
    game = tiny.experiment(cell=cell, estimator=estimator, representation="linear").make_game()
    recurrent = (nn.RNNBase, nn.RNNCellBase)
    assert {type(part) for part in game.modules() if isinstance(part, recurrent)} == kinds


@pytest.mark.parametrize("options", CELLS, ids=str)
@pytest.mark.parametrize("game", ["set_select", "set_reconstruct"])
def test_each_cell_learns_and_its_run_opens_again(tmp_path, game, options):
    small = {
        "n_kinds": 1,
        "max_count": 4,
        "split": "none",
        "hidden_size": 32,
        "embed_dim": 16,
        "batch_size": 32,
        "stop_acc": 1,
    }
    run = tiny.run(tmp_path, game, n_epochs=14, batches_per_epoch=15, **small, **options)
    sets = [[1], [2], [3], [4]]
    assert sum(a == b for a, b in zip(run.listen(run.speak(sets)), sets, strict=True)) >= 3


@pytest.mark.parametrize("options", CELLS, ids=str)
def test_the_probabilities_of_all_messages_sum_to_one(options):
    """A chain's lessons need the odds of a forced message."""
    setup = tiny.experiment(vocab_size=3, max_len=2, **options)
    messages = torch.cartesian_prod(torch.arange(3), torch.arange(3))
    said = speak(setup.make_game().sender, setup.meanings[[7] * 9], forced=messages)
    assert said.symbols.equal(messages)
    odds = said.log_probs.gather(2, messages[..., None]).sum(dim=(1, 2)).exp()
    assert odds.sum().item() == pytest.approx(1)


@pytest.mark.egg
def test_a_transformer_hears_each_set_apart_from_the_rest_of_its_batch():
    setup = tiny.experiment(**TRANSFORMER)
    sender = setup.make_game().sender.eval()
    together = speak(sender, setup.meanings).log_probs
    torch.testing.assert_close(speak(sender, setup.meanings[5:6]).log_probs, together[5:6])
    assert not together[5].allclose(together[20])


def test_what_a_transformer_needs_is_said_before_anything_is_written(tmp_path, monkeypatch):
    with pytest.raises(InputError, match="give --estimator reinforce or scst"):
        tiny.run(tmp_path / "run", cell="transformer")
    monkeypatch.setattr(engine, "NAME", "builtin", raising=False)
    with pytest.raises(InputError, match="needs real EGG"):
        tiny.run(tmp_path / "run", **TRANSFORMER)
    assert not (tmp_path / "run").exists()


def test_a_cell_state_is_not_asked_of_a_cell_that_has_none():
    assert (
        tiny.experiment("set_reconstruct", cell="gru", preset="thesis").options.decoder_cell_state
        == "zero"
    )
    with pytest.raises(InputError, match="--cell gru has none"):
        tiny.experiment("set_reconstruct", cell="gru", decoder_cell_state="reader")
