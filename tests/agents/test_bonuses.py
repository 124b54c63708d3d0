import numpy as np
import pytest
import tiny
import torch
from scipy.stats import entropy

from egg_numerals import play
from egg_numerals.agents.bonuses import diversity
from egg_numerals.engine import core


def plain_diversity(counts, symbols, probs):
    bonus = np.zeros(symbols.shape)
    for row, position in np.ndindex(bonus.shape):
        if len(np.unique(counts[(symbols == symbols[row]).all(axis=1)], axis=0)) > 1:
            alike = (symbols[:, :position] == symbols[row, :position]).all(axis=1)
            own, mean = probs[row, position], probs[alike, position].mean(axis=0)
            bonus[row, position] = entropy(own, mean) + (1 - 0.45) * entropy(own)
    return bonus.mean(axis=1)


@pytest.mark.parametrize(
    ("n_rows", "n_positions", "vocab_size"), [(1, 2, 3), (9, 1, 5), (40, 5, 2)]
)
def test_only_sets_that_share_a_message_are_pushed_apart(n_rows, n_positions, vocab_size):
    counts = torch.randint(3, (n_rows, 2))
    symbols = torch.randint(vocab_size, (n_rows, n_positions))
    log_probs = torch.randn(n_rows, n_positions, vocab_size, dtype=torch.double).log_softmax(dim=2)
    expected = plain_diversity(counts.numpy(), symbols.numpy(), log_probs.exp().numpy())
    assert (expected == 0).any()
    assert diversity(counts, symbols, log_probs).numpy() == pytest.approx(expected, abs=1e-9)


@pytest.mark.parametrize("game", ["set_select", "set_reconstruct"])
def test_the_defaults_use_a_tight_channel(tmp_path, game):
    tight = {"n_kinds": 2, "max_count": 3, "vocab_size": 30, "max_len": 1, "split": "none"}
    run = play(game, run_dir=tmp_path, random_seed=0, n_epochs=40, no_cuda=True, **tight)
    assert run.summary()["distinct_messages"] == run.summary()["train_acc"] == 1


def test_both_bonuses_fall_to_nothing_by_the_share_asked_for(tmp_path):
    scales = []

    class Watch(core.Callback):
        def on_epoch_end(self, loss, logs, epoch):
            scales.append(self.trainer.game.bonus_scale)

        def on_train_begin(self, trainer):
            self.trainer = trainer

    tiny.run(tmp_path, n_epochs=4, bonus_until=0.5, callbacks=[lambda *_: Watch()])
    assert scales == pytest.approx([0.75, 0.25, 0, 0])


@pytest.mark.parametrize("estimator", ["gumbel", "reinforce", "scst"])
@pytest.mark.parametrize("variable_length", [False, True])
def test_the_bonus_moves_the_sender_but_not_the_reported_loss(estimator, variable_length):
    def step(bonus):
        options = {"estimator": estimator, "variable_length": variable_length, "vocab_size": 3}
        setup = tiny.experiment(**options, diversity_bonus=bonus)
        game = setup.make_game()
        loss, _ = game(*setup.training_rounds(setup.meanings))
        loss.backward()
        return loss.item(), game.sender.hidden_to_output.weight.grad

    (plain, plain_gradient), (rewarded, gradient) = step(0), step(5)
    assert rewarded == plain
    assert gradient.isfinite().all()
    assert not torch.allclose(gradient, plain_gradient)
