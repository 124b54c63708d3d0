"""Callbacks from EGG and its zoo, added with --callback or as factories."""

import json
from collections import Counter
from importlib import import_module

import pytest
import tiny
import torch
from scipy.stats import entropy

from egg_numerals import data
from egg_numerals.engine import core
from egg_numerals.games import set_select
from egg_numerals.launch.run import load_game

WHOLE = {"split": "none"}


@pytest.fixture
def borrow(tmp_path, capsys):
    def run_with(*calls, **options):
        folder = tiny.run(tmp_path, callback=calls, **WHOLE, **options)
        return folder, capsys.readouterr().out

    return run_with


def json_lines(printed):
    return [json.loads(line) for line in printed.splitlines()]


def accuracies(folder, mode):
    return [record["acc"] for record in folder.records() if record["mode"] == mode]


def test_several_callbacks_fit_in_one_flag_as_a_grid_needs(tmp_path, capsys):
    calls = "egg_numerals.callbacks.Topsim('euclidean'), egg_numerals.callbacks.Information"
    folder = set_select.main(tiny.flags(run_dir=tmp_path, callback=calls, **WHOLE))
    lines = [line for line in json_lines(capsys.readouterr().out) if line["mode"] == "test"]
    summary = folder.summary()
    assert lines[-3]["topsim"] == pytest.approx(summary["topsim"]["euclidean+edit"])
    assert lines[-2]["distinct_messages"] == summary["distinct_messages"]


def test_each_generation_gets_new_callbacks_for_its_own_game(tmp_path):
    made = []

    def factory(game, generation):
        made.append((generation, game, core.Callback()))
        return made[-1][2]

    tiny.run(tmp_path, **tiny.CHAIN, callbacks=[factory])
    assert [generation for generation, _, _ in made] == [1, 2, 3]
    assert all(callback.trainer.game is game for _, game, callback in made)


@pytest.mark.egg
class TestEggsOwn:
    def test_console_logger(self, borrow):
        folder, printed = borrow("egg.core.ConsoleLogger(as_json=True)")
        logged = [line["acc"] for line in json_lines(printed)]
        assert logged == pytest.approx(accuracies(folder, "validation"))

    def test_progress_bar_logger(self, borrow):
        _, printed = borrow("egg.core.ProgressBarLogger(n_epochs)", **tiny.CHAIN)
        assert printed.count("test") == 3 * 2  # A row per epoch.

    def test_tensorboard_logger(self, borrow):
        folder, _ = borrow("egg.core.TensorboardLogger(writer)")
        (events,) = (folder.path / "tensorboard").iterdir()
        assert events.read_bytes().count(b"test/acc") == 3

    def test_interaction_saver_keeps_each_generation(self, borrow):
        saver = "egg.core.InteractionSaver(test_epochs=[2], checkpoint_dir=folder)"
        folder, _ = borrow(saver, **tiny.CHAIN)
        for generation in (1, 2, 3):
            (path,) = folder.generation_path(generation).rglob("interaction_gpu0")
            with torch.serialization.safe_globals([core.Interaction]):
                saved = torch.load(path, weights_only=True)
            assert saved.message.tolist() == folder.language(generation).messages.tolist()

    def test_early_stopper(self, borrow):
        folder, _ = borrow("egg.core.EarlyStopperAccuracy(0.001)", stop_acc=1)
        assert folder.summary()["steps"] == 2

    def test_an_early_stopper_cannot_undo_ours(self, borrow):
        folder, _ = borrow("egg.core.EarlyStopperAccuracy(2.0)", stop_acc=0.001)
        assert folder.summary()["steps"] == 2

    def test_temperature_updater(self, borrow):
        folder, _ = borrow("egg.core.TemperatureUpdater(sender, decay=0.5)", temperature=8)
        assert load_game(folder.path).sender.temperature == 1

    def test_print_validation_events(self, borrow):
        folder, printed = borrow("egg.core.PrintValidationEvents(n_epochs)")
        assert f"MESSAGES\n{folder.language().messages.tolist()}" in printed

    @pytest.mark.parametrize("estimator", ["gumbel", "reinforce"])
    def test_message_entropy(self, borrow, estimator):
        folder, printed = borrow("egg.core.MessageEntropy", estimator=estimator)
        times = Counter(map(tuple, folder.language().messages.tolist()))
        expected = entropy(list(times.values()), base=2)
        assert json_lines(printed)[-1]["entropy"] == pytest.approx(expected)

    def test_topographic_similarity(self, borrow):
        folder, printed = borrow("egg.core.TopographicSimilarity('hamming', 'edit')")
        expected = folder.summary()["topsim"]["hamming+edit"]
        assert json_lines(printed)[-1]["topsim"] == pytest.approx(expected)

    @pytest.mark.parametrize(
        ("zoo", "mode"),
        [("pop", "validation"), ("simclr", "train"), ("emcom_as_ssl", "validation")],
    )
    def test_best_stats_tracker(self, borrow, zoo, mode):
        folder, printed = borrow(f"egg.zoo.{zoo}.game_callbacks.BestStatsTracker")
        best = pytest.approx(max(accuracies(folder, mode)))
        assert best in json_lines(printed)[-1].values()

    def test_evaluator_swaps_the_loss(self, tmp_path):
        def first_kind(sender_input, message, receiver_input, output, labels, aux_input):
            is_there = (sender_input[:, 0] > 0).float()
            return is_there, {"acc": is_there, "acc_or": 1 - is_there}

        batches = [data.in_batch_rounds(torch.tensor([[0, 1], [1, 1], [2, 0], [3, 3]]))]
        zoo = import_module("egg.zoo.compo_vs_generalization.intervention")
        evaluator = zoo.Evaluator([("mine", batches, first_kind)], "cpu")
        folder = tiny.run(tmp_path / "evaluated", callbacks=[lambda *_: evaluator])
        assert evaluator.results["mine"] == {"acc": 0.75, "acc_or": 0.25}
        assert folder.summary()["callbacks"]["Evaluator"]["mine"] == evaluator.results["mine"]
        plain = tiny.run(tmp_path / "plain")
        assert [own for own in folder.records() if "loss" in own] == plain.records()[:-1]


@pytest.mark.parametrize("options", [{}, {"variable_length": True}, {"split": "none"}], ids=str)
def test_in_a_small_space_our_callbacks_measure_the_whole_language(tmp_path, options):
    run = tiny.run(tmp_path, callback="egg_numerals.callbacks.Topsim", **options)
    measured = run.summary()["callbacks"]["Topsim"]["topsim"]
    assert measured == pytest.approx(run.summary()["topsim"]["hamming+edit"])


@pytest.mark.parametrize("split", ["random", "none"])
def test_a_callback_that_is_told_of_an_end_symbol_cuts_at_it(tmp_path, split):
    call = "egg_numerals.callbacks.Information(variable_length=True)"
    run = tiny.run(tmp_path, callback=call, split=split, vocab_size=3, random_seed=2)
    whole = run.language().spelled("")
    cut = [message.partition("0")[0] for message in whole]
    assert len(set(cut)) < len(set(whole))
    measured = run.summary()["callbacks"]["Information"]["message_entropy"]
    assert measured == pytest.approx(entropy([*Counter(cut).values()], base=2))
