import json
from argparse import ArgumentParser
from importlib import import_module

import pytest
import tiny
import torch
from torch.testing import assert_close

from egg_numerals import agents, data, engine
from egg_numerals.agents import senders
from egg_numerals.config.flags import flags_of
from egg_numerals.engine import builtin, core
from egg_numerals.launch import recording
from egg_numerals.launch.run import load_game
from egg_numerals.results import RunFolder

SHOW_ENGINE = "from egg_numerals import engine; print(engine.NAME)"


@pytest.mark.egg
@pytest.mark.parametrize(
    ("estimator", "sender"),
    [
        ("gumbel", "RnnSenderGS"),
        ("reinforce", "RnnSenderReinforce"),
        ("scst", "RnnSenderReinforce"),
    ],
)
def test_the_objects_of_a_run_are_eggs(tmp_path, estimator, sender):
    egg = import_module("egg.core")
    spy = egg.Callback()
    tiny.run(tmp_path, estimator=estimator, callbacks=[lambda *_: spy])
    assert core is egg
    assert type(spy.trainer) is egg.Trainer
    assert type(spy.trainer.game.sender) is getattr(egg, sender)
    assert type(spy.trainer.game.receiver) is egg.RnnReceiverDeterministic
    assert type(spy.trainer.eval()[1]) is egg.Interaction


@pytest.mark.egg
def test_we_accept_every_common_flag_of_egg():
    parser = ArgumentParser()
    core.init(parser, [])
    assert vars(parser.parse_args([])).keys() <= flags_of().keys()


def game_of(source, estimator):
    common = agents.SetEncoder(2, 4, 8), 5, 4, 8, 3
    if estimator:
        sender = source.RnnSenderReinforce(*common, cell="lstm")
    else:
        sender = source.RnnSenderGS(*common, 1.5, cell="lstm", straight_through=True)
    head = agents.SelectHead(agents.SetEncoder(2, 4, 8), 8)
    receiver = source.RnnReceiverDeterministic(head, 5, 4, 8, cell="lstm")
    receiver.encoder.embedding = source.RelaxedEmbedding(5, 4)
    return agents.SignallingGame(
        sender, receiver, agents.select_loss, estimator and estimator(), 0.1
    )


@pytest.mark.egg
@pytest.mark.parametrize("estimator", [None, agents.Reinforce, agents.SelfCritical])
def test_both_engines_give_the_same_messages_loss_and_gradients(monkeypatch, estimator):
    games = [game_of(source, estimator) for source in (core, builtin)]
    games[1].load_state_dict(games[0].state_dict())
    batch, outcomes = data.in_batch_rounds(torch.randint(1, 6, (40, 2))), []
    for game, source in zip(games, (core, builtin), strict=True):
        monkeypatch.setattr(senders, "core", source)
        torch.manual_seed(3)
        loss, logs = game(*batch)
        loss.backward()
        gradients = {name: weights.grad for name, weights in game.named_parameters()}
        outcomes.append({"messages": logs.message, "loss": loss, **gradients})
    assert_close(*outcomes)


class Stop(core.Callback):
    def on_epoch_begin(self, epoch):
        if epoch == 3:
            raise KeyboardInterrupt


@pytest.mark.egg
@pytest.mark.parametrize(
    ("game", "estimator"), [("set_select", "gumbel"), ("set_reconstruct", "scst")]
)
def test_a_run_goes_on_under_the_other_engine(tmp_path, monkeypatch, game, estimator):
    monkeypatch.setattr(recording, "SECONDS_BETWEEN_CHECKPOINTS", 0)
    options = {"estimator": estimator, "update_freq": 2, "grad_norm": 0.5, "n_epochs": 5}
    whole, mixed = tiny.run(tmp_path / "egg", game, **options), RunFolder(tmp_path / "mixed")
    with pytest.raises(KeyboardInterrupt):
        tiny.run(mixed.path, game, **options, callbacks=[lambda *_: Stop()])
    done = tiny.python(*tiny.command(game, run_dir=mixed.path, **options)[1:], engine="builtin")
    assert json.loads(done.stdout.splitlines()[1])["epoch"] == 2, done.stderr
    assert mixed.summary()["engine"] == "builtin"
    assert_close(load_game(mixed.path).state_dict(), tiny.weights(whole))


def fake_egg(tmp_path, core_source=None):
    (tmp_path / "egg").mkdir()
    (tmp_path / "egg" / "__init__.py").touch()
    if core_source:
        (tmp_path / "egg" / "core").mkdir()
        (tmp_path / "egg" / "core" / "__init__.py").write_text(core_source)
    return {"PYTHONPATH": str(tmp_path), "EGG_NUMERALS_ENGINE": ""}


def test_a_broken_egg_is_an_error_and_no_silent_switch(tmp_path):
    done = tiny.python("-c", SHOW_ENGINE, **fake_egg(tmp_path, "import a_missing_dependency"))
    assert "EGG is installed but cannot be imported" in done.stderr
    assert "a_missing_dependency" in done.stderr


def test_an_unrelated_package_named_egg_is_not_egg(tmp_path):
    assert tiny.python("-c", SHOW_ENGINE, **fake_egg(tmp_path)).stdout == "builtin\n"


def test_an_unknown_engine_is_named():
    assert "=hen names no engine" in tiny.python("-c", SHOW_ENGINE, engine="hen").stderr


def test_a_run_stores_its_engine(tmp_path):
    folder = tiny.run(tmp_path)
    assert folder.config()["engine"] == folder.summary()["engine"] == engine.NAME
