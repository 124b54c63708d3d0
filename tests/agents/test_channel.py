from itertools import product

import numpy as np
import pytest
import torch
from tiny import experiment
from torch.nn.functional import cosine_similarity, one_hot
from torch.testing import assert_close

from egg_numerals import agents, data
from egg_numerals.agents import game as game_module
from egg_numerals.agents.senders import Utterance, speak
from egg_numerals.engine import core
from egg_numerals.errors import InputError
from egg_numerals.languages import Language

ESTIMATORS = ["gumbel", "reinforce", "scst"]


def play(game, setup):
    return game(*data.in_batch_rounds(setup.meanings))


def dictate(monkeypatch, messages, vocab_size=10):
    """Make every sender say `messages`."""
    signal = one_hot(torch.tensor(messages), vocab_size).float()
    monkeypatch.setattr(game_module, "speak", lambda *_: Utterance(signal, signal.log_softmax(-1)))


@pytest.mark.parametrize("training", [True, False])
@pytest.mark.parametrize("estimator", ESTIMATORS)
def test_max_len_4_gives_four_integer_symbols(estimator, training):
    setup = experiment(estimator=estimator, max_len=4)
    _, logs = play(setup.make_game().train(training), setup)
    assert logs.message.shape == (35, 4)
    assert logs.message.dtype == torch.long
    assert logs.message_length.tolist() == [4] * 35
    kept = [logs.receiver_output, *logs.aux.values()]
    assert not any(tensor.requires_grad for tensor in kept)
    assert {(figure.dtype, len(figure)) for figure in logs.aux.values()} == {(torch.float32, 35)}


@pytest.mark.parametrize(("variable_length", "is_heard"), [(False, True), (True, False)])
def test_a_symbol_after_a_0_is_heard_only_at_fixed_length(monkeypatch, variable_length, is_heard):
    setup = experiment(variable_length=variable_length)
    dictate(monkeypatch, [[3, 0, 1], [3, 0, 2]])
    _, logs = setup.make_game()(*data.in_batch_rounds(setup.meanings[:2]))
    assert torch.allclose(*logs.receiver_output) != is_heard


def test_variable_lengths_and_their_cost(monkeypatch):
    setup = experiment(variable_length=True)
    game = setup.make_game()
    game.length_cost = 0.5
    dictate(monkeypatch, [[1, 2, 3], [1, 2, 0], [0, 0, 0], [4, 0, 7]])
    loss, logs = game(*data.in_batch_rounds(setup.meanings[:4]))
    assert logs.aux["length"].tolist() == [3, 2, 0, 1]
    assert logs.message.tolist() == [[1, 2, 3, 0], [1, 2, 0, 0], [0, 0, 0, 0], [4, 0, 0, 0]]
    assert logs.message_length.tolist() == [4, 3, 1, 2]  # EGG counts the end symbol.
    assert_close(loss, logs.aux["task_loss"].mean() + 0.5 * 1.5)


@pytest.mark.parametrize("estimator", ESTIMATORS)
def test_a_length_cost_makes_the_end_symbol_likelier(estimator):
    setup = experiment(estimator=estimator, variable_length=True, entropy_bonus=0)
    game = setup.make_game()
    game.length_cost = 5
    loss, _ = game(*data.in_batch_rounds(setup.meanings.repeat(20, 1)))
    loss.backward()
    assert game.sender.hidden_to_output.bias.grad.argmin() == 0


@pytest.mark.parametrize("preset", ["tuned", "thesis"])
@pytest.mark.parametrize("estimator", ["reinforce", "scst"])
def test_the_mean_gradient_points_along_the_enumerated_one(estimator, preset):
    setup = experiment(estimator=estimator, vocab_size=2, max_len=2, entropy_bonus=0, preset=preset)
    game, counts = setup.make_game(), torch.tensor([[1, 4]])
    costs = torch.tensor([[0.0, 2.0], [3.0, 0.5]])
    game.loss = lambda _, message, *rest: (costs[message[:, 0], message[:, 1]], {})

    expected_cost = 0
    for message in product(range(2), repeat=2):
        odds = speak(game.sender, counts, forced=torch.tensor([message])).log_probs[0].exp()
        expected_cost += odds[0, message[0]] * odds[1, message[1]] * costs[message]
    sampled_cost, _ = game(counts.repeat(40_000, 1), None, counts)

    learning = [weights for weights in game.sender.parameters() if weights.requires_grad]
    exact, estimate = (
        torch.cat([part.flatten() for part in torch.autograd.grad(cost, learning)])
        for cost in (expected_cost, sampled_cost)
    )
    assert cosine_similarity(exact, estimate, dim=0) > 0.98


def test_scst_is_weighted_by_the_excess_over_the_greedy_cost():
    weights = agents.SelfCritical(normalise=False)(torch.tensor([3.0, 1.0]), lambda: torch.ones(2))
    assert weights.tolist() == [2, 0]


def test_a_scalar_loss_is_refused():
    setup = experiment()
    game = setup.make_game()
    game.loss = lambda *_: (torch.tensor(1.0), {})
    with pytest.raises(InputError, match=r"one value per sample: expected \[35\], got \[\]"):
        play(game, setup)


def assert_forcing_retraces_speech(sender, meanings):
    utterance = speak(sender, meanings)
    forced = speak(sender, meanings, forced=utterance.symbols)
    assert forced.symbols.equal(utterance.symbols)
    assert_close(forced.log_probs, utterance.log_probs)


@pytest.mark.parametrize("estimator", ["gumbel", "reinforce"])
def test_a_forced_sender_gives_the_odds_that_it_sampled_from(estimator):
    setup = experiment(estimator=estimator)
    assert_forcing_retraces_speech(setup.make_sender(), setup.meanings)


@pytest.mark.egg
@pytest.mark.parametrize("cell", ["rnn", "gru", "lstm"])
def test_any_of_eggs_recurrent_senders_can_be_forced(cell):
    setup = experiment()
    sender = core.RnnSenderReinforce(setup.make_encoder(), 5, 4, 8, 3, num_layers=2, cell=cell)
    assert_forcing_retraces_speech(sender, setup.meanings)


@pytest.mark.parametrize(
    ("variable_length", "messages"),
    [
        (False, list(product(range(3), repeat=2))),
        (True, [(-1, -1), (1, -1), (2, -1), *product((1, 2), repeat=2)]),
    ],
)
def test_the_probabilities_of_all_languages_sum_to_1(variable_length, messages):
    game = experiment(vocab_size=3, max_len=2, variable_length=variable_length).make_game()
    meanings = np.array([[0, 1], [5, 2]])
    languages = [Language(meanings, np.array(pair)) for pair in product(messages, repeat=2)]
    log_probabilities = [agents.log_probability(game, language) for language in languages]
    assert np.exp(log_probabilities).sum() == pytest.approx(1, abs=1e-5)


@pytest.mark.parametrize("message", [[1, 2], [1, 2, 3, 4], [1, 2, 10]])
def test_a_language_that_does_not_fit_the_channel_has_no_probability(message):
    language = Language(np.array([[1, 1]]), np.array([message]))
    assert agents.log_probability(experiment().make_game(), language) == -np.inf
