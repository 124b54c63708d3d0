import pytest
import tiny
import torch
from torch.nn.functional import one_hot

from egg_numerals.agents.channel import redrawn
from egg_numerals.training.accuracy import accuracies


@pytest.mark.parametrize("noise", [0.1, 0.5, 1.0])
def test_symbols_are_redrawn_evenly_at_the_stated_rate(noise):
    heard = redrawn(one_hot(torch.full((20_000, 2), 3), 5).float(), noise, False).mean(dim=(0, 1))
    expected = [noise / 5 + (1 - noise) * (symbol == 3) for symbol in range(5)]
    assert heard.tolist() == pytest.approx(expected, abs=0.01)


def test_no_end_is_made_or_lost():
    said = torch.tensor([[2, 1, 0, 0]]).repeat(500, 1)
    heard = redrawn(one_hot(said, 4).float(), 1.0, variable_length=True).argmax(dim=-1)
    assert (heard == 0).equal(said == 0)
    assert set(heard[:, 0].tolist()) == {1, 2, 3}


def test_the_sender_is_credited_for_what_it_said():
    """From one seed it says the same with and without noise, and so has the same score function."""
    plays = []
    for noise in 0.0, 1.0:
        torch.manual_seed(0)
        setup = tiny.experiment(estimator="reinforce", noise=noise)
        plays.append(setup.make_game()._play(*setup.training_rounds(setup.meanings)))
    (clean_cost, clean_log_prob, _, clean), (cost, log_prob, _, noisy) = plays
    assert noisy.message.equal(clean.message)
    assert log_prob.equal(clean_log_prob)
    assert not cost.allclose(clean_cost)


def test_no_gradient_passes_a_redrawn_symbol():
    setup = tiny.experiment(noise=1.0, entropy_bonus=0.0, diversity_bonus=0.0)
    game = setup.make_game()
    game(*setup.training_rounds(setup.meanings))[0].backward()
    assert not game.sender.hidden_to_output.weight.grad.any()
    assert game.receiver.encoder.embedding.weight.grad.any()


@pytest.mark.parametrize("game", ["set_select", "set_reconstruct"])
def test_the_accuracy_is_that_under_noise_with_the_clean_one_beside_it(tmp_path, game):
    options = {"n_kinds": 1, "max_count": 4, "max_len": 1, "vocab_size": 6, "split": "none"}
    run = tiny.run(tmp_path, game, noise=0.3, hidden_size=16, n_epochs=80, **options)
    exact = "train_acc_all" if game == "set_select" else "train_acc"
    # Sum over all that can arrive, through the agents' public answers.
    sets = [[1], [2], [3], [4]]
    answers = run.listen([[symbol] for symbol in range(6)])
    clean = sum(run.listen(run.speak([own])) == [own] for own in sets) / 4
    assert clean > 0.7
    assert run.summary()[f"{exact}_clean"] == clean
    expected = 0.7 * clean + 0.3 * sum(answer in sets for answer in answers) / 6 / 4
    assert run.summary()[exact] == pytest.approx(expected, abs=0.04)


def test_scoring_leaves_the_noise_on():
    setup = tiny.experiment(noise=0.2)
    game = setup.make_game()
    assert accuracies(setup, game)["n_scored"] == {"train": 28, "test": 4}
    assert game.noise == 0.2
