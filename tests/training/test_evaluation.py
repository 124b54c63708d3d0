from itertools import combinations
from math import comb

import numpy as np
import pytest
import tiny
import torch

from egg_numerals import agents, data
from egg_numerals.engine import core
from egg_numerals.games import set_reconstruct
from egg_numerals.languages import Language
from egg_numerals.launch.run import play
from egg_numerals.metrics.generalisation import mean_by_count, saturation
from egg_numerals.training import accuracy


def test_select_accuracy_is_the_mean_over_every_choice_of_distractors():
    setup = tiny.experiment(max_count=2, split="none", n_distractors=2)
    game, meanings = setup.make_game().eval(), setup.meanings
    scores = game(*data.in_batch_rounds(meanings))[1].receiver_output
    wins = [
        all(scores[target, target] > scores[target, other] for other in others)
        for target in range(8)
        for others in combinations(set(range(8)) - {target}, 2)
    ]
    measured = accuracy.accuracies(setup, game)
    assert measured["train_acc"] == pytest.approx(np.mean(wins))
    assert measured["train_acc_all"] == (scores.argmax(dim=1) == torch.arange(8)).float().mean()


def test_ranks_are_right_across_blocks_of_the_space(monkeypatch):
    monkeypatch.setattr("egg_numerals.agents.scoring._CANDIDATES_AT_ONCE", 1024)
    setup = tiny.experiment(n_kinds=2, max_count=49, estimator="none", representation="linear")
    game, rows = setup.make_game().eval(), np.array([0, 1023, 1024, 2047, 2048, 2498])
    with torch.no_grad():
        scores = game.listen(game.transmit(setup.meanings[rows]), setup.meanings)
        measured = setup.definition.score(game, setup.meanings[rows])["acc"]
    ranks = (scores > scores[range(6), rows][:, None]).sum(dim=1).numpy()
    assert agents.best_candidates(game, game.transmit(setup.meanings[rows]), setup.meanings).equal(
        setup.meanings[scores.argmax(dim=1)]
    )
    expected = [comb(2498 - rank, 14) / comb(2498, 14) for rank in ranks.tolist()]
    assert measured == pytest.approx(expected, rel=1e-9, abs=0)


def test_an_untrained_receiver_is_at_chance_and_a_constant_one_below():
    setups = [tiny.experiment(n_kinds=3, random_seed=seed) for seed in range(10)]
    accuracies = [accuracy.accuracies(setup, setup.make_game())["train_acc"] for setup in setups]
    assert np.mean(accuracies) == pytest.approx(1 / 15, abs=0.02)

    setup = setups[0]
    constant = setup.make_game().eval()
    constant.head.encoder.embedding.weight.data.zero_()
    assert accuracy.accuracies(setup, constant)["train_acc"] == 0
    assert constant(*setup.evaluation_rounds(setup.meanings))[1].aux["acc"].sum() == 0


class Watch(core.Callback):
    def __init__(self):
        self.trained, self.validated = [], []

    def on_epoch_end(self, loss, logs, epoch):
        self.trained.append(logs)

    def on_validation_end(self, loss, logs, epoch):
        self.validated.append(logs)


def as_set(counts):
    return set(map(tuple, counts.reshape(-1, counts.shape[-1]).tolist()))


@pytest.mark.parametrize("train_distractors", [0, 4])
def test_training_meets_only_training_meanings_even_as_distractors(tmp_path, train_distractors):
    watch = Watch()
    folder = tiny.run(tmp_path, train_distractors=train_distractors, callbacks=[lambda *_: watch])
    language = folder.language()
    met = set().union(*(as_set(logs.receiver_input) for logs in watch.trained))
    assert met <= as_set(language.meanings[language.splits == "train"])
    validation = as_set(language.meanings[language.splits == "validation"])
    assert as_set(watch.validated[0].sender_input) == validation


def test_a_last_batch_of_one_row_counts_once(tmp_path):
    watch = Watch()
    options = {"n_kinds": 1, "max_count": 1025, "split": "none", "n_epochs": 1}
    records = tiny.run(tmp_path, **options, callbacks=[lambda *_: watch]).records()
    (logs,) = watch.validated
    assert logs.sender_input[:, 0].tolist() == list(range(1, 1026))
    assert records[1]["loss"] == pytest.approx(logs.aux["task_loss"].mean().item())


@pytest.mark.parametrize("estimator", ["gumbel", "reinforce", "scst"])
def test_batches_of_one_row_teach_the_sender(tmp_path, estimator):
    options = {"game": "set_reconstruct", "estimator": estimator, "batch_size": 1}
    short, long = (
        tiny.weights(tiny.run(tmp_path / str(n), **options, entropy_bonus=0, n_epochs=n))
        for n in (1, 3)
    )
    assert not short["sender.hidden_to_output.bias"].equal(long["sender.hidden_to_output.bias"])


def test_the_decoder_is_never_shown_the_answer_outside_training(tmp_path):
    watch = Watch()
    tiny.run(tmp_path, "set_reconstruct", callbacks=[lambda *_: watch])
    assert watch.trained[0].receiver_input.equal(watch.trained[0].labels)
    assert watch.validated[0].receiver_input is None


def test_early_stopping_watches_validation(tmp_path):
    records = tiny.run(tmp_path / "all", n_epochs=12, split="none").records()
    curve = [record["acc"] for record in records if record["mode"] == "validation"]
    goal = max(curve[:6])
    stopped = tiny.run(tmp_path / "stopped", n_epochs=12, split="none", stop_acc=goal)
    assert stopped.summary()["steps"] == 2 * (curve.index(goal) + 1)


def test_a_small_channel_is_told_its_best_accuracy(tmp_path, capsys):
    folder = set_reconstruct.main(tiny.flags(run_dir=tmp_path, vocab_size=3, max_len=2))
    assert folder.summary()["accuracy_ceiling"] == pytest.approx(9 / 35)
    assert "accuracy is at most 25.7%" in capsys.readouterr().err


def test_the_ceiling_counts_short_messages_and_distractors():
    variable = tiny.experiment("set_reconstruct", vocab_size=3, max_len=2, variable_length=True)
    assert accuracy.accuracy_ceiling(variable) == pytest.approx((1 + 2 + 4) / 35)
    # Two messages for three meanings: one meaning loses whenever its twin is the distractor.
    select = tiny.experiment(max_count=1, split="none", vocab_size=2, max_len=1, n_distractors=1)
    assert accuracy.accuracy_ceiling(select) == pytest.approx((1 + 1 + 0.5) / 3)
    assert accuracy.accuracy_ceiling(tiny.experiment()) is None


def test_under_a_prior_accuracy_is_also_weighted_by_need(tmp_path):
    options = {"n_kinds": 1, "split": "none", "prior": "inverse_square", "head": "count"}
    summary = tiny.run(tmp_path, "set_reconstruct", **options, n_epochs=20).summary()
    by_count = summary["acc_by_count"]["train"][1:]
    expected = np.average(by_count, weights=[1, 1 / 4, 1 / 9, 1 / 16, 1 / 25])
    assert summary["train_acc_by_need"] == pytest.approx(expected)
    assert summary["train_acc_by_need"] > summary["train_acc"]


def test_accuracy_by_count_takes_each_meaning_once_per_count():
    meanings, right = np.array([[1, 1], [1, 3], [0, 3]]), np.array([1.0, 0.0, 1.0])
    assert mean_by_count(meanings, right, max_count=3) == [1.0, 0.5, None, 0.5]


def test_saturation_compares_an_unseen_count_with_the_largest_seen():
    meanings = np.array([[1, 0], [2, 0], [2, 1], [3, 0], [4, 0], [3, 1], [4, 1]])
    messages = np.array([[1], [2], [3], [2], [2], [3], [2]])
    splits = np.array(["train"] * 3 + ["test"] * 4)
    assert saturation(Language(meanings, messages, splits=splits)) == 0.75
    assert saturation(Language(meanings, messages, splits=np.array(["train"] * 7))) is None


SMALL = {"n_kinds": 2, "max_count": 5, "max_len": 4, "split": "none", "random_seed": 7}


def test_the_defaults_rebuild_35_meanings(tmp_path):
    """The manual's first snippet shows the same of Set-Select."""
    run = play("set_reconstruct", **SMALL, stop_acc=1, run_dir=tmp_path)
    assert run.summary()["train_acc"] >= 0.97


@pytest.mark.parametrize(("most", "expected"), [(8000, 7999), (2000, 500), (400, 200)])
def test_too_large_a_training_split_gets_a_small_sample(monkeypatch, most, expected):
    setup = tiny.experiment("set_reconstruct", n_kinds=4, max_count=9, head="count")
    monkeypatch.setattr(setup.definition, "max_scored", lambda game: most)
    scored = accuracy.accuracies(setup, setup.make_game())["n_scored"]
    assert scored == {"train": expected, "test": min(most, 1000)}
