import numpy as np
import pytest
import tiny
import torch
from scipy.special import log_softmax
from scipy.stats import norm

from egg_numerals import agents, load_run
from egg_numerals.agents.senders import speak
from egg_numerals.errors import InputError

SUMS = {"pooling": "sum", "cell": "additive", "head": "magnitude"}


def shaken(module):
    """Weights far from their start, so that every one of them matters."""
    torch.manual_seed(0)
    for weights in module.parameters():
        if weights.requires_grad:
            weights.data += 0.3 * torch.randn_like(weights)
    return module.double().eval().requires_grad_(False)


def table_of(worths, n_positions):
    """The worth of [position][symbol], and each position's unit."""
    table, units = worths.weight.numpy(), np.exp(worths.log_scale.numpy())
    if worths.is_bag:
        table = np.concatenate([np.zeros_like(table[:, :1]), table], axis=1)
    n_copies = n_positions // len(table)
    return (table * units).repeat(n_copies, axis=0), units.flatten().repeat(n_copies)


@pytest.mark.parametrize("estimator", ["gumbel", "scst"])
@pytest.mark.parametrize("cell", ["additive", "bag"])
def test_a_sender_says_the_nearest_worth_and_takes_it_off(cell, estimator):
    setup = tiny.experiment(pooling="sum", cell=cell, estimator=estimator, max_len=4)
    sender = shaken(setup.make_sender())
    [worths] = [part for part in sender.modules() if type(part).__name__ == "Worths"]
    table, units = table_of(worths, 4)
    sharpness = np.broadcast_to(sender.hidden_to_output.weight.exp(), 4)
    said = speak(sender, setup.meanings)
    assert len(said.symbols.unique(dim=0)) > 3
    for unsaid, symbols, odds in zip(sender.agent(setup.meanings).numpy(), *said, strict=True):
        for position in range(4):
            distances = np.mean(((unsaid - table[position]) / units[position]) ** 2, axis=1)
            assert symbols[position].argmax() == distances.argmin()
            expected = log_softmax(-sharpness[position] * distances)
            np.testing.assert_allclose(odds[position], expected, atol=1e-7)
            unsaid = unsaid - table[position, distances.argmin()]


@pytest.mark.parametrize("length", [4, 3])
@pytest.mark.parametrize("cell", ["additive", "bag"])
def test_a_receiver_adds_up_and_only_a_bag_ignores_order(cell, length):
    reader = shaken(tiny.experiment(receiver_cell=cell, max_len=4).make_receiver().encoder)
    messages, (table, _) = torch.randint(10, (20, length)), table_of(reader.worths, 4)
    expected = [sum(table[place, own] for place, own in enumerate(row)) for row in messages]
    np.testing.assert_allclose(reader(messages), expected)
    np.testing.assert_allclose(reader(torch.eye(10).double()[messages]), expected)
    assert reader(messages.flip(1)).allclose(reader(messages)) == (cell == "bag")


@pytest.mark.parametrize("centred", [True, False])
def test_each_object_adds_the_same_to_a_sum(centred):
    encoder = agents.SumEncoder(2, 6, 5, centred)
    none, a, b, many, middle = encoder(torch.tensor([[0, 0], [1, 0], [0, 1], [40, 3], [3, 3]]))
    torch.testing.assert_close(many, none + 40 * (a - none) + 3 * (b - none), atol=1e-4, rtol=0)
    torch.testing.assert_close(middle if centred else none, torch.zeros(5))


def test_a_magnitude_is_a_normal_curve_over_the_counts():
    head, heard = shaken(agents.MagnitudeHead(2, 8, 5)), torch.randn(3, 5).double()
    means, spreads = 8 * head.output(heard)[..., None], 8 * head.log_spread.exp()
    expected = log_softmax(norm.logpdf(np.arange(9), means, spreads), axis=2)
    np.testing.assert_allclose(head(heard).log_softmax(dim=2), expected, atol=1e-5)


def test_a_grown_pair_keeps_its_words_and_its_answers(tmp_path):
    small = tiny.run(tmp_path / "small", "set_reconstruct", **SUMS, n_epochs=40)
    frozen = {"lr": 1e-12, "n_epochs": 1, "n_kinds": 3, "max_count": 9}
    grown = tiny.run(tmp_path / "grown", "set_reconstruct", grow_from=small.path, **frozen)
    sets = small.experiment.meanings.tolist()
    messages = small.speak(sets)
    assert grown.speak([[*own, 0] for own in sets]) == messages
    answers = np.array(load_run(grown.path).listen(messages))[:, :2].clip(max=5)
    assert answers.tolist() == small.listen(messages)
    assert len(np.unique(answers, axis=0)) > 3


def test_each_end_of_the_channel_may_have_a_cell_of_its_own():
    game = tiny.experiment("set_reconstruct", cell="bag", receiver_cell="lstm").make_game()
    assert isinstance(game.receiver.encoder.cell, torch.nn.LSTM)
    assert game.receiver.agent.takes_cell_state
    game = tiny.experiment("set_reconstruct", receiver_cell="bag").make_game()
    assert isinstance(game.sender.cell, torch.nn.LSTMCell)
    assert game.sender.agent.cell_state
    assert not game.receiver.agent.takes_cell_state


@pytest.mark.parametrize("part", [{"receiver_cell": "bag"}, {"head": "magnitude"}], ids=str)
def test_half_precision_is_refused(part):
    with pytest.raises(InputError, match="too few digits"):
        tiny.experiment("set_reconstruct", bf16=True, **part)


@pytest.mark.parametrize("flag", ["cell", "receiver_cell"])
def test_a_refusal_names_the_flag_that_chose_the_cell(flag):
    with pytest.raises(InputError, match=f"^--{flag} transformer has no Gumbel"):
        tiny.experiment(**{flag: "transformer"})
    with pytest.raises(InputError, match=f"and --{flag} bag has none"):
        tiny.experiment("set_reconstruct", decoder_cell_state="reader", **{flag: "bag"})
