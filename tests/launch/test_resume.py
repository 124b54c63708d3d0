import errno
import signal
import subprocess
from itertools import count
from pathlib import Path

import pytest
import tiny
import torch

from egg_numerals import files
from egg_numerals.config import presets
from egg_numerals.engine import core
from egg_numerals.errors import InputError, RunError
from egg_numerals.games import set_select
from egg_numerals.launch import recording
from egg_numerals.results import RunFolder


@pytest.fixture(autouse=True)
def checkpoint_every_epoch(monkeypatch):
    monkeypatch.setattr(recording, "SECONDS_BETWEEN_CHECKPOINTS", 0)


def run_until_write(n_writes, path, **options):
    """Interrupt a run just before a file is replaced. Return whether it finished before that."""
    writes = count(1)

    def fsync(descriptor):
        if next(writes) == n_writes:
            raise KeyboardInterrupt

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(files.os, "fsync", fsync)
        try:
            tiny.run(path, **options)
        except KeyboardInterrupt:
            return False
    return True


@pytest.mark.parametrize(
    "options",
    [
        {"estimator": "reinforce", "lr_decay": 1.0},
        {"game": "set_reconstruct", "optimizer": "soap", "batches_per_epoch": 6},
        {"representation": "image", "prior": "inverse_square"},
        {"stop_acc": 0.01, "stop_on": "train", "n_epochs": 9, "split": "none", "batch_size": 4},
        {**tiny.CHAIN, "transmission": "sample", "variable_length": True},
        {**tiny.CHAIN, "reset": "sender", "estimator": "scst"},
        {**tiny.CHAIN, "control": True, "lr_decay": 0.5},
        {**tiny.CHAIN, "population": 2, "partitioned": True, "noise": 0.2, "n_generations": 2},
        {"game": "set_reconstruct", "pooling": "sum", "cell": "additive", "head": "magnitude"},
        {"game": "set_reconstruct", "population": 3, "cell": "gru", "graded_loss": True},
        pytest.param(
            {**tiny.CHAIN, "cell": "transformer", "estimator": "scst", "n_generations": 2},
            marks=pytest.mark.egg,
        ),
    ],
    ids=lambda options: ",".join(map(str, options.values())),
)
def test_a_run_that_is_interrupted_all_the_time_ends_like_an_unbroken_one(tmp_path, options):
    whole, n_interruptions = tiny.run(tmp_path / "whole", **options), 0
    # Each attempt gets one write further than the last, so that it always ends.
    while not run_until_write(4 + n_interruptions, tmp_path / "broken", **options):
        n_interruptions += 1
    assert n_interruptions >= 2
    tiny.assert_same_run(whole, RunFolder(tmp_path / "broken"))


@pytest.mark.parametrize("phase", ["learn", "warmup", "play"])
def test_a_chain_resumes_from_the_middle_of_each_phase(tmp_path, monkeypatch, phase):
    whole, save = tiny.run(tmp_path / "whole", **tiny.CHAIN), recording.Recorder.save

    def save_and_stop(self, coach):
        save(self, coach)
        if (coach.progress.generation, coach.progress.phase, coach.progress.epoch) == (2, phase, 1):
            raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(recording.Recorder, "save", save_and_stop)
        tiny.run(tmp_path / "broken", **tiny.CHAIN)
    tiny.assert_same_run(whole, tiny.run(tmp_path / "broken", **tiny.CHAIN))


@pytest.mark.parametrize(
    ("stop", "status", "last_words"),
    [
        (signal.SIGKILL, -signal.SIGKILL, None),
        (signal.SIGTERM, 143, "stopped by SIGTERM"),
        (signal.SIGINT, 130, "interrupted"),
    ],
    ids=["SIGKILL", "SIGTERM", "Ctrl-C"],
)
def test_a_killed_process_resumes_with_the_seed_that_it_drew(tmp_path, stop, status, last_words):
    options = {**tiny.CHAIN, "n_generations": 6, "checkpoint_freq": 1}
    command = tiny.command(run_dir=tmp_path / "killed", random_seed=None, **options)
    with subprocess.Popen(
        command,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        # A shell's background job would hand down a Ctrl-C that is ignored.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        next(line for line in process.stdout if '"generation": 3' in line)
        process.send_signal(stop)
        said = process.communicate()[1]
    assert process.returncode == status
    if last_words:
        assert said.endswith(f"--run_dir {tmp_path / 'killed'}\n{last_words}\n")
    assert not RunFolder(tmp_path / "killed").is_finished

    resumed = tiny.run(tmp_path / "killed", random_seed=None, **options)
    seed = resumed.config()["options"]["random_seed"]
    tiny.assert_same_run(resumed, tiny.run(tmp_path / "whole", random_seed=seed, **options))


class Anneal(core.Callback):
    def on_epoch_end(self, loss, logs, epoch):
        self.trainer.game.sender.temperature /= 4


def test_an_annealed_temperature_is_used_and_survives_a_resume(tmp_path):
    options = {"callbacks": [lambda *_: Anneal()], "n_epochs": 4}
    whole = tiny.run(tmp_path / "whole", **options)
    assert whole.records() != tiny.run(tmp_path / "constant", n_epochs=4).records()
    assert not run_until_write(8, tmp_path / "broken", **options)
    tiny.assert_same_run(whole, tiny.run(tmp_path / "broken", **options))


class Poison(core.Callback):
    def __init__(self, batch_id):
        self.batch_id = batch_id

    def on_epoch_begin(self, epoch):
        self.epoch = epoch

    def on_batch_end(self, logs, loss, batch_id, is_training=True):
        if is_training and (self.epoch, batch_id) == (2, self.batch_id):
            self.trainer.game.sender.hidden_to_output.bias.data.fill_(torch.nan)


@pytest.mark.parametrize("batch_id", [0, 1])
@pytest.mark.parametrize("estimator", ["gumbel", "reinforce"])
def test_nan_stops_the_run_and_keeps_the_last_good_checkpoint(tmp_path, estimator, batch_id):
    options = {"estimator": estimator, "validation_freq": 0}
    with pytest.raises(RunError, match="NaN"):
        tiny.run(tmp_path, **options, callbacks=[lambda *_: Poison(batch_id)])
    folder = RunFolder(tmp_path)
    assert not folder.is_finished
    assert all(weights.isfinite().all() for weights in tiny.weights(folder).values())
    assert tiny.run(tmp_path, **options).summary()["steps"] == 6


@pytest.mark.parametrize("optimizer", ["adam", "soap", "sgd"])
def test_a_diverging_run_ends_with_one_line(tmp_path, capsys, optimizer):
    with pytest.raises(SystemExit, match="1"):
        set_select.main(tiny.flags(run_dir=tmp_path, lr=1e30, optimizer=optimizer, n_epochs=20))
    (line,) = capsys.readouterr().err.splitlines()
    assert "NaN" in line


def test_a_full_disk_is_named_and_loses_nothing(tmp_path, monkeypatch, capsys):
    assert not run_until_write(6, tmp_path)
    before = RunFolder(tmp_path).checkpoint_path.read_bytes()

    def fill_up(path, content):
        path.write_text("half")
        raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as patch, pytest.raises(SystemExit, match="1"):
        patch.setattr(Path, "write_bytes", fill_up)
        set_select.main(tiny.flags(run_dir=tmp_path))
    assert f"No space left on device: '{tmp_path / 'checkpoint.pt'}'" in capsys.readouterr().err
    assert RunFolder(tmp_path).checkpoint_path.read_bytes() == before
    assert tiny.run(tmp_path).is_finished


def test_a_damaged_checkpoint_is_named_and_left_alone(tmp_path):
    assert not run_until_write(6, tmp_path)
    path = RunFolder(tmp_path).checkpoint_path
    path.write_bytes(path.read_bytes()[:1000])
    with pytest.raises(InputError, match=r"checkpoint\.pt is damaged"):
        tiny.run(tmp_path)
    assert path.stat().st_size == 1000


def test_lost_records_are_not_passed_over(tmp_path):
    assert not run_until_write(6, tmp_path)
    (tmp_path / "metrics.jsonl").unlink()
    with pytest.raises(InputError, match=r"metrics\.jsonl has 0 records, and had 2"):
        tiny.run(tmp_path)


def test_a_run_keeps_the_defaults_that_it_began_with(tmp_path, monkeypatch):
    whole = tiny.run(tmp_path / "whole")
    assert not run_until_write(6, tmp_path / "broken")
    usual = presets.tuned
    changed = {"entropy_bonus": 9.0, "lr_decay": 0.1, "norm": "none"}
    monkeypatch.setattr(presets, "tuned", lambda *own, **base: usual(*own, **base) | changed)
    assert tiny.run(tmp_path / "new").config()["options"]["norm"] == "none"
    tiny.assert_same_run(whole, tiny.run(tmp_path / "broken"))
