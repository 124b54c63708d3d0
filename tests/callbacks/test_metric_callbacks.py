import json
from itertools import product, takewhile
from types import SimpleNamespace

import metric_oracles as oracle
import pytest
import torch

from egg_numerals import callbacks, metrics
from egg_numerals.engine import core
from egg_numerals.errors import InputError
from egg_numerals.languages.numerals import tally_language
from egg_numerals.meanings import MeaningSpace

LANGUAGE = oracle.thesis_language("table_4_2")
MEANINGS, MESSAGES = torch.tensor(LANGUAGE.meanings), torch.tensor(LANGUAGE.messages)


def logs(message=MESSAGES, meanings=MEANINGS, length=4):
    lengths = torch.full((len(meanings),), length)
    return core.Interaction(meanings, None, None, {}, message, None, lengths, {})


@pytest.fixture
def record(capsys):
    def record(callback, interaction):
        callback.on_validation_end(0.0, interaction, 1)
        printed = json.loads(capsys.readouterr().out)
        assert (printed.pop("mode"), printed.pop("epoch")) == ("test", 1)
        return printed

    return record


@pytest.mark.parametrize(("distance", "expected"), [("hamming", 0.304312), ("euclidean", 0.655758)])
def test_the_chosen_distance_is_used(record, distance, expected):
    callback = callbacks.Topsim(meaning_distance=distance)
    assert record(callback, logs()) == {"topsim": pytest.approx(expected, abs=1e-6)}


def test_one_hot_messages_meanings_with_axes_and_repeats_change_nothing(record):
    one_hot = torch.eye(6)[MESSAGES].requires_grad_()
    interaction = logs(one_hot.repeat(3, 1, 1), MEANINGS.repeat(3, 1)[:, :, None, None])
    assert record(callbacks.Topsim(), interaction)["topsim"] == pytest.approx(0.304312, abs=1e-6)
    assert record(callbacks.Topsim(keep_repeats=True), interaction)["topsim"] > 0.35


def test_junk_after_the_end_symbol_is_ignored(record):
    zeros = torch.zeros(35, 1, dtype=torch.long)
    interaction = logs(torch.cat([MEANINGS + 1, zeros, MESSAGES, zeros], dim=1), length=3)
    assert record(callbacks.Topsim(), interaction) == {"topsim": 1}


def test_the_game_can_say_that_its_length_is_fixed(record):
    interaction = logs(torch.cat([MEANINGS + 1, torch.zeros(35, 1)], dim=1).long(), length=3)
    callback = callbacks.Topsim("hamming", "bleu")
    callback.on_train_begin(SimpleNamespace(game=SimpleNamespace(variable_length=False)))
    expected = oracle.topsim(MEANINGS, interaction.message.tolist(), "hamming", "bleu")
    assert record(callback, interaction) == {"topsim": pytest.approx(expected)}


def test_each_callback_prints_its_metrics(record):
    assert record(callbacks.MantelTest(), logs())["mantel"]["p_value"] == 0.001
    concepts = record(callbacks.SameConceptTest(), logs())["same_concepts"]
    assert [round(test["statistic"], 2) for test in concepts.values()] == [0.08, 0.10, 0.17]
    entropy = record(callbacks.Information(), logs())["message_entropy"]
    assert entropy == pytest.approx(oracle.entropy(range(35)))
    assert record(callbacks.Disentanglement(), logs(MEANINGS, length=2))["orthogonality"] == 1


def test_what_cannot_be_measured_is_null_with_the_reason(record):
    printed = record(callbacks.Topsim(), logs(torch.ones(35, 4)))
    assert printed == {"topsim": None, "undefined": {"topsim": "every message is the same"}}
    assert "no messages" in record(callbacks.Topsim(), logs(None))["undefined"]["Topsim"]


@pytest.mark.parametrize(
    ("options", "validation_data", "epochs"),
    [({}, [], []), ({}, None, [1, 2, 3, 4]), ({"on_train": True, "every": 2}, [], [2, 4])],
)
def test_training_logs_are_measured_on_request_or_for_want_of_others(
    capsys, options, validation_data, epochs
):
    callback = callbacks.Information(**options)
    callback.on_train_begin(SimpleNamespace(validation_data=validation_data))
    for epoch in range(1, 5):
        callback.on_epoch_end(0.0, logs(), epoch)
    assert [json.loads(line)["epoch"] for line in capsys.readouterr().out.splitlines()] == epochs


def test_an_unknown_distance_is_refused_before_training():
    with pytest.raises(InputError, match="unknown message distance 'levenshtein'"):
        callbacks.Topsim(message_distance="levenshtein")


# EGG's game gives its data loaders a worker each.
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
@pytest.mark.parametrize("mode", ["gs", "rf"])  # one-hot and integer messages
def test_the_callbacks_work_in_eggs_own_reconstruction_game(mode, tmp_path, monkeypatch):
    egg_core = pytest.importorskip("egg.core")
    play = pytest.importorskip("egg.zoo.basic_games.play")
    attributes = list(product(range(5), repeat=2))
    (tmp_path / "data").write_text("".join(f"{a} {b}\n" for a, b in attributes))
    topsim, information, seen = callbacks.Topsim(), callbacks.Information(), []
    witness = egg_core.Callback()
    witness.on_validation_end = lambda loss, interaction, epoch: seen.append(interaction.message)
    trainer = egg_core.Trainer

    def trainer_with_our_callbacks(game, **parts):
        for weights in game.sender.parameters():  # an untrained sender says little that differs
            torch.nn.init.normal_(weights)
        return trainer(game, **parts | {"callbacks": [topsim, information, witness]})

    monkeypatch.setattr(egg_core, "Trainer", trainer_with_our_callbacks)
    flags = f"--mode {mode} --n_attributes 2 --n_values 5 --vocab_size 4 --max_len 5 --n_epochs 1"
    flags += " --sender_hidden 32 --random_seed 1 --lr 0.001 --no_cuda"
    data = ["--train_data", str(tmp_path / "data"), "--validation_data", str(tmp_path / "data")]
    play.main(flags.split() + data)

    symbols = (seen[-1].argmax(dim=-1) if mode == "gs" else seen[-1]).tolist()
    messages = [tuple(takewhile(bool, row)) for row in symbols]
    assert len(set(map(len, messages))) > 1
    assert any(any(row[len(message) :]) for row, message in zip(symbols, messages, strict=True))
    assert topsim.latest["topsim"] == pytest.approx(oracle.topsim(attributes, messages))
    assert information.latest["message_entropy"] == pytest.approx(oracle.entropy(messages))


def test_the_other_measures_are_those_of_their_functions(record):
    cost = metrics.cost_of(LANGUAGE, "uniform")
    assert record(callbacks.CommunicativeCost("uniform"), logs()) == vars(cost)
    assert record(callbacks.TreeReconstruction(), logs())["tre"] == metrics.tre(LANGUAGE)
    n_cuts = metrics.boundaries(LANGUAGE, 0.1).sum()
    assert record(callbacks.Segmentation(0.1), logs())["mean_boundaries"] == n_cuts / 35 > 0
    tally = tally_language(MeaningSpace(1, 9))
    said = torch.nn.functional.pad(torch.tensor(tally.messages + 1), (0, 1))
    strokes = logs(said, torch.tensor(tally.meanings), length=2)
    assert record(callbacks.Abbreviation(), strokes)["abbreviation"]["statistic"] == -1
    assert record(callbacks.Numerals(), strokes)["numerals"] == {"code": "tally", "base": None}
    with pytest.raises(InputError, match="unknown prior"):
        callbacks.CommunicativeCost("zipf")
