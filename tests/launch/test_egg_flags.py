"""EGG's flags about checkpoints and logs."""

import pytest
import tiny
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

from egg_numerals.engine import core
from egg_numerals.errors import InputError
from egg_numerals.games import set_select
from egg_numerals.launch import recording
from egg_numerals.launch.run import load_game

CONSTANT_RATE = {"lr_decay": 0}


def snapshots(path):
    return {file.name for file in path.glob("*.tar")}


def test_checkpoint_dir_holds_the_run_and_numbered_checkpoints(tmp_path):
    folder = set_select.main(tiny.flags(checkpoint_dir=tmp_path, checkpoint_freq=2, n_epochs=6))
    assert folder.path == tmp_path
    assert snapshots(tmp_path) == {"2.tar", "4.tar", "6.tar", "final.tar"}


def test_frequent_checkpoints_do_not_fill_the_disk(tmp_path):
    (tmp_path / "mine.tar").touch()
    tiny.run(tmp_path, checkpoint_freq=1, keep_checkpoints=2, n_epochs=12)
    assert snapshots(tmp_path) == {"11.tar", "12.tar", "final.tar", "mine.tar"}


def test_the_checkpoints_of_another_run_are_not_overwritten(tmp_path):
    shared = {"checkpoint_dir": tmp_path / "shared", "checkpoint_freq": 1}
    with pytest.raises(SystemExit):
        tiny.run(tmp_path / "begun", max_len=2, callbacks=[lambda *_: Preempt()])
    tiny.run(tmp_path / "first", **shared)
    before = tiny.contents(tmp_path / "shared")
    for name in ("new", "begun"):
        with pytest.raises(InputError, match="checkpoints of another run"):
            tiny.run(tmp_path / name, max_len=2, **shared)
    assert tiny.contents(tmp_path / "shared") == before


def test_loading_a_checkpoint_goes_on_from_its_epoch(tmp_path):
    whole = tiny.run(tmp_path / "whole", n_epochs=5, checkpoint_freq=2, **CONSTANT_RATE)
    short = tiny.run(tmp_path / "short", n_epochs=3, **CONSTANT_RATE)
    for start, first_epoch in ((whole.path / "2.tar", 3), (short.path, 4)):
        options = {"load_from_checkpoint": start, "n_epochs": 5, **CONSTANT_RATE}
        continued = tiny.run(tmp_path / f"from_{first_epoch}", **options)
        assert continued.records() == whole.records()[2 * (first_epoch - 1) :]


def test_checkpoints_count_on_across_generations(tmp_path):
    options = {**tiny.CHAIN, "stop_acc": 0}
    whole = tiny.run(tmp_path / "whole", **options, checkpoint_freq=1, keep_checkpoints=9)
    assert snapshots(whole.path) == {"final.tar", *(f"{epoch}.tar" for epoch in range(1, 7))}
    continued = tiny.run(tmp_path / "on", **options, load_from_checkpoint=whole.path / "3.tar")
    assert continued.records()[0]["generation"] == 2
    assert continued.records()[-1] == whole.records()[-1]
    with pytest.raises(InputError, match="from generation 3"):
        tiny.run(tmp_path / "plain", load_from_checkpoint=whole.path)


@pytest.mark.parametrize(
    ("other", "named"),
    [
        ({"hidden_size": 9}, r"other agents: .* is \[.*8.*\] there"),
        ({"estimator": "reinforce"}, "other agents"),
        ({"optimizer": "sgd"}, "another --optimizer"),
    ],
)
def test_a_checkpoint_that_does_not_fit_is_refused(tmp_path, other, named):
    start = tiny.run(tmp_path / "start")
    with pytest.raises(InputError, match=named):
        tiny.run(tmp_path / "next", load_from_checkpoint=start.path, n_epochs=5, **other)
    assert not (tmp_path / "next").exists()


def test_a_loaded_run_keeps_the_split_of_its_checkpoint(tmp_path):
    start = tiny.run(tmp_path / "start", random_seed=5, split="extrapolate")
    options = {"load_from_checkpoint": start.path, "n_epochs": 5}
    continued = tiny.run(tmp_path / "next", **options, random_seed=None)
    assert continued.language().splits.tolist() == start.language().splits.tolist()
    assert tiny.run(tmp_path / "next", **options, random_seed=None) == continued


def test_a_loaded_run_obeys_its_flags_and_says_what_they_imply(tmp_path, capsys):
    start = tiny.run(tmp_path / "start", temperature=3)
    loaded = {"load_from_checkpoint": start.path}
    assert load_game(tiny.run(tmp_path / "kept", **loaded).path).sender.temperature == 3
    flags = tiny.flags(**loaded, run_dir=tmp_path / "set", temperature=0.5, split_seed=9)
    assert load_game(set_select.main(flags).path).sender.temperature == 0.5
    notes = capsys.readouterr().err
    assert "knew stay in its split" in notes
    assert "raise --n_epochs" in notes


@pytest.mark.egg
def test_a_file_of_eggs_checkpoint_saver_loads(tmp_path):
    saver = "egg.core.CheckpointSaver(folder, checkpoint_freq=2)"
    whole = tiny.run(tmp_path / "whole", callback=[saver], n_epochs=4)
    continued = tiny.run(tmp_path / "on", load_from_checkpoint=whole.path / "2.tar", n_epochs=4)
    assert continued.language_path().read_text() == whole.language_path().read_text()


class Preempt(core.Callback):
    def on_epoch_end(self, loss, logs, epoch):
        if epoch == 3:
            raise SystemExit(-1)


@pytest.mark.parametrize("under_slurm", [True, False])
def test_a_requeued_job_finds_its_own_folder_and_seed(tmp_path, monkeypatch, capsys, under_slurm):
    monkeypatch.setattr(recording, "SECONDS_BETWEEN_CHECKPOINTS", 0)
    if under_slurm:
        monkeypatch.setenv("SLURM_JOB_ID", "41")
    shared = {"checkpoint_dir": tmp_path, "preemptable": True, "random_seed": None}
    with pytest.raises(SystemExit, match="-1"):
        set_select.main(tiny.flags(**shared), callbacks=[lambda *_: Preempt()])
    set_select.main(tiny.flags(**shared, max_len=2))
    capsys.readouterr()

    requeued = set_select.main(tiny.flags(**shared))
    assert capsys.readouterr().out.count('"mode": "train"') == 1
    assert requeued.summary()["steps"] == 6
    assert len(list(tmp_path.iterdir())) == 2


def scalars(path, tag):
    return {event.step: event.value for event in EventAccumulator(str(path)).Reload().Scalars(tag)}


def test_tensorboard_has_one_axis_over_all_generations(tmp_path):
    options = {**tiny.CHAIN, "stop_acc": 0, "tensorboard": True}
    folder = tiny.run(tmp_path / "run", **options, tensorboard_dir=tmp_path / "logs")
    losses = [record["loss"] for record in folder.records() if record["mode"] == "validation"]
    logs = tmp_path / "logs" / "run"
    assert scalars(logs, "test/loss") == pytest.approx(dict(enumerate(losses, start=1)))
    assert list(scalars(logs, "language/train_acc")) == [2, 4, 6]


@pytest.mark.parametrize(
    "flag",
    [
        {"lr": 0.1},
        {"optimizer": "sgd"},
        {"optimizer": "adagrad"},
        {"batch_size": 5},
        {"update_freq": 2},
        {"vocab_size": 4},
        {"grad_norm": 0.001},
        {"lr_decay": 1.0},
        {"temperature": 0.3},
        {"entropy_bonus": 3.0},
        {"encoder_rate": 0.0},
        {"generator_rate": 0.0},
        {"output_rate": 0.0},
        {"prior": "inverse_square"},
    ],
    ids=str,
)
def test_a_training_flag_changes_the_training(tmp_path, flag):
    usual, flagged = tiny.run(tmp_path / "usual"), tiny.run(tmp_path / "flagged", **flag)
    assert usual.records()[-2]["loss"] != flagged.records()[-2]["loss"]


def test_soap_receiver_preconditions_the_receiver_alone():
    setup = tiny.experiment(optimizer="soap_receiver")
    game, phase = setup.make_game(), setup.play_phase()
    optimizer = phase.make_optimizer(game)
    game(*next(iter(phase.data)))[0].backward()
    optimizer.step()
    preconditioned = {
        name.partition(".")[0]
        for name, weights in game.named_parameters()
        if any(map(len, optimizer.state[weights].get("Q", ())))
    }
    assert preconditioned == {"receiver"}


def test_validation_freq_thins_the_records_and_leaves_training_alone(tmp_path):
    often = tiny.run(tmp_path / "often", n_epochs=4)
    seldom = tiny.run(tmp_path / "seldom", n_epochs=4, validation_freq=2)
    assert seldom.records() == [record for record in often.records() if record["epoch"] % 2 == 0]


@pytest.mark.parametrize("optimizer", ["adam", "soap"])
def test_weight_decay_shrinks_the_weights_of_a_loaded_checkpoint(tmp_path, optimizer):
    first = tiny.run(tmp_path / "first", optimizer=optimizer, weight_decay=0.0)
    sizes = {}
    for decay in 0.0, 20.0:
        loading = {"load_from_checkpoint": str(first.path), "n_epochs": 9, "weight_decay": decay}
        weights = tiny.weights(tiny.run(tmp_path / str(decay), **loading))
        sizes[decay] = weights["receiver.encoder.embedding.weight"].norm()
    assert sizes[20.0] < 0.8 * sizes[0.0]
