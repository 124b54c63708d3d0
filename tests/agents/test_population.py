from collections import Counter
from itertools import product

import numpy as np
import pytest
import tiny
import torch

from egg_numerals import agents, metrics
from egg_numerals.engine import core
from egg_numerals.errors import InputError
from egg_numerals.results import mean_of


def learners(game, batch):
    game.zero_grad()
    game(*batch)[0].backward()
    return tuple(
        tuple(
            n for n, agent in enumerate(role) if any(w.grad is not None for w in agent.parameters())
        )
        for role in (game.sender, game.receiver)
    )


def test_each_batch_trains_one_pair_drawn_evenly():
    setup = tiny.experiment(population=2, max_len=1)
    game, batch = setup.make_game(), setup.training_rounds(setup.meanings[:4])
    met = Counter(learners(game, batch) for _ in range(120))
    assert met.keys() == {((s,), (r,)) for s, r in product(range(2), repeat=2)}
    assert min(met.values()) > 15


def test_a_partitioned_receiver_learns_from_its_own_sender_and_a_sender_from_any_receiver():
    setup = tiny.experiment(population=3, partitioned=True, entropy_bonus=0.0, diversity_bonus=0.0)
    game, batch = setup.make_game(), setup.training_rounds(setup.meanings[:8])
    for sender in game.sender:  # Greedy one-hot messages pass no gradient, so make sampling sure.
        sender.hidden_to_output.weight.data *= 1e4
        sender.temperature = 1e4
    met = set()
    for _ in range(12):
        senders, receivers = learners(game, batch)
        assert senders == receivers
        (own,), drawn = senders, game.receiver.active
        met.add(own == drawn)
        for receiver, learner in (drawn, game.sender[own]), (own, game.receiver[own]):
            pair = agents.SignallingGame(game.sender[own], game.receiver[receiver], game.loss)
            weights = [w for w in learner.parameters() if w.requires_grad][-1]
            (expected,) = torch.autograd.grad(pair(*batch)[0], weights)
            torch.testing.assert_close(
                weights.grad, expected, rtol=0.05, atol=0.02 * expected.abs().max()
            )
    assert met == {True, False}


@pytest.mark.parametrize("game", ["set_select", "set_reconstruct"])
def test_every_language_is_stored_and_the_summary_covers_all_pairs(tmp_path, game):
    run = tiny.run(tmp_path, game, population=3, split="none", n_epochs=6)
    sets, summary = run.language().meanings.tolist(), run.summary()
    languages = [run.language(sender=number) for number in (1, 2, 3)]
    said = [run.speak(sets, sender=number) for number in (1, 2, 3)]
    assert [language.messages.tolist() for language in languages] == said
    assert said[0] != said[1]

    errors = [
        np.abs(np.subtract(run.listen(own, r), sets)).mean() for own in said for r in (1, 2, 3)
    ]
    assert summary["train_count_error"] == pytest.approx(np.mean(errors))
    assert summary["train_acc"] == pytest.approx(np.mean(summary["acc_by_pair"]["train"]))
    topsims = [metrics.topsim(sets, own) for own in said]
    assert summary["topsim"]["hamming+edit"] == pytest.approx(np.mean(topsims))
    assert summary["agreement"] == metrics.agreement(languages)
    with pytest.raises(InputError, match="no sender 4: its population is 3"):
        run.speak(sets, sender=4)


def test_in_the_end_every_receiver_understands_every_sender(tmp_path):
    small = {"n_kinds": 1, "max_count": 4, "max_len": 1, "vocab_size": 8, "split": "none"}
    run = tiny.run(
        tmp_path,
        population=2,
        hidden_size=32,
        batch_size=32,
        n_epochs=12,
        batches_per_epoch=40,
        **small,
    )
    assert run.summary()["acc_by_pair"]["train"] == [[1, 1], [1, 1]]


def test_in_a_chain_each_sender_learns_from_its_own_parent(tmp_path):
    lesson = {"learn_epochs": 150, "bottleneck": 1.0, "warmup_epochs": 1, "n_epochs": 1}
    sizes = {"max_count": 2, "hidden_size": 16, "split": "none", "batches_per_epoch": 1}
    run = tiny.run(tmp_path, population=2, n_generations=2, **lesson, **sizes)
    for child, parent in product((1, 2), repeat=2):
        pair = run.language(2, child), run.language(1, parent)
        assert (metrics.agreement(pair)["messages"] > 0.6) == (child == parent)


def test_each_pair_gets_the_steps_that_a_lone_one_does():
    lengths = {"n_epochs": None, "batches_per_epoch": None}
    tiny_but_for_length = {name: own for name, own in tiny.TINY.items() if name not in lengths}
    one, four = (
        tiny.resolve("set_select", tiny_but_for_length | {"population": n}) for n in (1, 4)
    )
    assert (four.n_epochs, four.batches_per_epoch) == (one.n_epochs, 4 * one.batches_per_epoch)


def test_a_callback_anneals_every_sender(tmp_path):
    class Cooling(core.Callback):
        def on_epoch_end(self, *_):
            self.trainer.game.sender.temperature /= 2

    run = tiny.run(tmp_path, population=2, temperature=8.0, callback=Cooling())
    assert [sender.temperature for sender in run.game.sender] == [1.0, 1.0]


def test_each_member_gets_lazy_weights_of_its_own(tmp_path):
    run = tiny.run(tmp_path, population=2, encoder="own_parts.Encoder")
    first, second = (sender.agent.output.weight for sender in run.game.sender)
    assert not first.equal(second)


def test_a_mean_over_members_leaves_no_missing_value_out():
    records = [
        {"a": 1.0, "b": None, "c": [1, 2], "d": "x"},
        {"a": 2.0, "b": 4.0, "c": [3, 2], "d": "x"},
    ]
    assert mean_of(records) == {"a": 1.5, "b": None, "c": [2, 2], "d": "x"}


def test_one_senders_measure_never_stands_for_all():
    assert mean_of([{"zipf": {"rho": -0.4}}, {}]) == {"zipf": {"rho": None}}
