"""Ways in which a run could give other results than those that it was asked for."""

import json
import random
import shutil

import numpy as np
import pytest
import tiny
import torch

from egg_numerals import agents, callbacks, play
from egg_numerals.engine import core
from egg_numerals.errors import InputError
from egg_numerals.launch import recording
from egg_numerals.training.process import has_bfloat16


def scramble(game, generation):
    def hook(receiver, arguments):
        return arguments if receiver.training else (arguments[0].roll(1, dims=-1), *arguments[1:])

    game.receiver.register_forward_pre_hook(hook)
    return core.Callback()


@pytest.mark.parametrize("game", ["set_select", "set_reconstruct"])
def test_a_hook_on_the_receiver_reaches_every_score(tmp_path, game):
    options = {"split": "none", "batches_per_epoch": 60, "hidden_size": 32, "batch_size": 35}
    options |= {"optimizer": "adam", "lr": 0.01}  # Half the time of a step under SOAP.
    plain = tiny.run(tmp_path / "plain", game, **options)
    hooked = tiny.run(tmp_path / "hooked", game, **options, callbacks=[scramble])
    assert hooked.records()[-2]["acc"] < plain.records()[-2]["acc"] / 2
    assert hooked.summary()["train_acc"] < plain.summary()["train_acc"] / 2


@pytest.mark.parametrize("epoch", [0, 2, 3])
def test_a_callback_may_not_swap_in_weights_that_would_never_train(tmp_path, epoch):
    class Swap(core.Callback):
        def __init__(self, game, generation):
            self.game = game
            self.on_epoch_end(None, None, 0)

        def on_epoch_end(self, loss, logs, now):
            if now == epoch:
                self.game.sender.agent = agents.LinearEncoder(2, 5, 8)

    with pytest.raises(InputError, match=r"sender\.agent\.linear\.weight.*--encoder"):
        tiny.run(tmp_path, callbacks=[Swap])


def parts(run):
    language = run.language()
    return dict(zip(map(tuple, language.meanings.tolist()), language.splits, strict=True))


def test_meanings_keep_their_part_however_the_space_changes(tmp_path):
    runs = [tiny.run(tmp_path / "5")]
    for n, (max_count, seed) in enumerate([(8, 2), (3, 3), (9, 4)]):
        options = {"max_count": max_count, "split_seed": seed, "n_epochs": 4 + n}
        runs.append(
            tiny.run(tmp_path / str(max_count), load_from_checkpoint=runs[-1].path, **options)
        )
    first, grown, _, last = map(parts, runs)
    assert first.items() < grown.items() < last.items()
    assert "test" in {part for meaning, part in grown.items() if meaning not in first}


def test_a_finished_folder_is_refused_to_other_callbacks(tmp_path):
    def annealing(rate):
        return [lambda *_: core.Callback() if rate else None]

    tiny.run(tmp_path / "plain")
    with pytest.raises(InputError, match=r"callbacks is \[\] there"):
        tiny.run(tmp_path / "plain", callbacks=annealing(0.9))
    run = tiny.run(tmp_path / "with", callbacks=annealing(0.9))
    assert "annealing" in run.config()["callbacks"][0]
    assert tiny.run(run.path, callbacks=annealing(0.9)) == run
    for other in (annealing(0.5), []):
        with pytest.raises(InputError, match="different run"):
            tiny.run(run.path, callbacks=other)


@pytest.mark.parametrize("flag", ["control_of", "load_from_checkpoint"])
@pytest.mark.parametrize("change", [{"random_seed": 2}, {"lr": 0.01}, {"warmup_epochs": 1}])
def test_a_run_whose_source_was_replaced_is_refused(tmp_path, flag, change):
    source = tiny.run(tmp_path / "chain", **tiny.CHAIN).path
    command = {"run_dir": tmp_path / "run", flag: source, **tiny.CHAIN}
    assert play("set_select", **command) == play("set_select", **command)
    shutil.rmtree(source)
    tiny.run(source, **tiny.CHAIN | change)
    with pytest.raises(InputError, match="before it was replaced"):
        play("set_select", **command)


class WithNumpy(core.Callback):
    def on_epoch_end(self, loss, logs, epoch):
        self.trainer.game.sender.temperature = np.exp(-0.5)
        self.trainer.optimizer.param_groups[0]["lr"] = np.float32(0.001)


def test_numpy_numbers_from_a_callback_leave_a_checkpoint_that_loads(tmp_path):
    run = tiny.run(tmp_path, callback=WithNumpy)
    assert run.game.sender.temperature == pytest.approx(np.exp(-0.5))


def test_a_checkpoint_of_an_older_optimiser_library_goes_on(tmp_path):
    run = tiny.run(tmp_path / "old", optimizer="adam")
    saved = torch.load(run.checkpoint_path, weights_only=True)
    for group in saved["optimizer_state_dict"]["param_groups"]:
        del group["maximize"]
    torch.save(saved, run.checkpoint_path)
    assert tiny.run(tmp_path / "on", load_from_checkpoint=run.path, n_epochs=4).is_finished


def test_soap_is_told_from_soap_receiver(tmp_path):
    start = tiny.run(tmp_path / "start", optimizer="soap").path
    with pytest.raises(InputError, match="--optimizer: soap, not soap_receiver"):
        tiny.run(tmp_path / "next", load_from_checkpoint=start, optimizer="soap_receiver")


@pytest.mark.skipif(not has_bfloat16(), reason="this processor has no bfloat16")
@pytest.mark.parametrize("estimator", ["gumbel", "scst"])
@pytest.mark.parametrize("decoder_input", ["own", "target"])
def test_every_weight_trains_in_mixed_precision(tmp_path, decoder_input, estimator):
    options = {"preset": "thesis", "decoder_input": decoder_input, "estimator": estimator}
    short, long, full = (
        tiny.run(tmp_path / str(n), "set_reconstruct", **options, **tiny.CHAIN | own)
        for n, own in enumerate([{"bf16": True}, {"bf16": True, "n_epochs": 3}, {}])
    )
    weights = tiny.weights(short)
    unmoved = [name for name, own in tiny.weights(long).items() if own.equal(weights[name])]
    assert set(unmoved) <= {"estimator.mean_cost"}
    assert short.records()[0]["loss"] != full.records()[0]["loss"]
    assert short.records()[0]["loss"] == pytest.approx(full.records()[0]["loss"], rel=0.02)


def test_the_callers_process_is_as_it_was(tmp_path):
    def draws():
        return random.random(), np.random.rand(), torch.rand(1).item()  # noqa: NPY002

    torch.set_flush_denormal(False)
    core.init(params=["--random_seed=3"])
    expected = draws()
    options = core.init(params=["--random_seed=3"])
    tiny.run(tmp_path, threads=2).speak([[1, 1]])
    assert (draws(), core.get_opts(), torch.get_num_threads()) == (expected, options, 1)
    assert np.exp(-720.0) > 0


class Prints(core.Callback):
    def on_epoch_end(self, loss, logs, epoch):
        print("not JSON", json.dumps({"epoch": epoch, "twice": 2 * epoch}), sep="\n")

    def on_train_end(self):
        print(json.dumps({"done": True}))


def test_what_callbacks_print_reaches_the_records_and_the_summary(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(recording, "SECONDS_BETWEEN_CHECKPOINTS", 0)
    own = [callbacks.Topsim, callbacks.Topsim("euclidean"), Prints]
    run = tiny.run(tmp_path, split="none", callback=own)
    topsim = run.summary()["topsim"]
    assert run.summary()["callbacks"] == {
        "Prints": {"train_twice": 6, "done": True},
        "Topsim": {"topsim": pytest.approx(topsim["hamming+edit"])},
        "Topsim_2": {"topsim": pytest.approx(topsim["euclidean+edit"])},
    }
    printed = [r["callbacks"].get("Prints", {}) for r in run.records() if r["mode"] == "callbacks"]
    assert [own["train_twice"] for own in printed if "train_twice" in own] == [2, 4, 6]
    assert capsys.readouterr().out.count("not JSON") == 3
