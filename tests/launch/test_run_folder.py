import csv
import gc
import json
import os
from pathlib import Path

import pytest
import tiny
import torch
from filelock import FileLock

from egg_numerals import agents
from egg_numerals.engine import core
from egg_numerals.errors import InputError
from egg_numerals.games import set_select
from egg_numerals.launch.run import load_game
from egg_numerals.results import RunFolder

COMMON = {"engine", "steps", "seconds", "train_acc", "test_acc", "distinct_messages", "topsim"}


@pytest.mark.parametrize("estimator", ["gumbel", "reinforce", "scst"])
@pytest.mark.parametrize(
    ("game", "own_figure"), [("set_select", "test_acc_all"), ("set_reconstruct", "test_token_acc")]
)
def test_a_run_leaves_its_files(tmp_path, game, own_figure, estimator):
    folder = tiny.run(tmp_path, game, estimator=estimator, batch_size=10)
    summary = folder.summary()
    assert summary.keys() >= COMMON | {own_figure}
    assert summary["steps"] == 6
    assert folder.config()["options"]["estimator"] == estimator
    assert [(record["epoch"], record["mode"]) for record in folder.records()] == [
        *((epoch, mode) for epoch in (1, 2, 3) for mode in ("train", "validation")),
        (3, "language"),
    ]
    rows = list(csv.DictReader(folder.language_path().read_text().splitlines()))
    assert len(rows) == 35
    assert list(rows[0]) == ["A", "B", "message", "split"]
    assert {len(row["message"].split(" ")) for row in rows} == {3}
    assert summary["distinct_messages"] == len({row["message"] for row in rows}) / 35


@pytest.mark.parametrize("game", ["set_select", "set_reconstruct"])
def test_a_baseline_has_no_language(tmp_path, game):
    folder = tiny.run(tmp_path, game, estimator="none")
    assert folder.summary()["topsim"] is None
    with pytest.raises(InputError, match="sends no messages"):
        folder.language()


def test_with_no_split_validation_runs_and_there_is_no_test_accuracy(tmp_path):
    folder = tiny.run(tmp_path, split="none")
    assert folder.summary()["test_acc"] is None
    assert sum(record["mode"] == "validation" for record in folder.records()) == 3


def test_the_seed_decides_the_run(tmp_path):
    first, again = tiny.run(tmp_path / "a"), tiny.run(tmp_path / "b")
    tiny.assert_same_run(first, again)
    assert tiny.run(tmp_path / "c", random_seed=2).records() != first.records()


def test_a_pipe_gets_json_lines_and_each_run_a_new_folder(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    folders = [set_select.main(tiny.flags(n_epochs=1)) for _ in range(2)]
    lines = [json.loads(line) for line in capsys.readouterr().out.splitlines()]
    assert [line["mode"] for line in lines] == ["start", "train", "test", "language", "summary"] * 2
    assert {line.get("run_dir") for line in lines} - {None} == set(
        map(str, tmp_path.glob("runs/*"))
    )
    assert folders[0] != folders[1]


def test_a_terminal_gets_a_table(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr("sys.stdout.isatty", lambda: True)
    folder = set_select.main(tiny.flags(run_dir=tmp_path / "[bold]x"))
    shown = capsys.readouterr().out
    assert "[bold]x" in shown
    (row,) = (line for line in shown.splitlines() if "held-out accuracy, 14 distractors" in line)
    assert f"{folder.summary()['test_acc']:.2%}" in row


def test_a_finished_run_is_shown_again_and_not_retrained(tmp_path):
    tiny.run(tmp_path, random_seed=None)
    before = tiny.contents(tmp_path)
    tiny.run(tmp_path, random_seed=None, threads=2)
    assert tiny.contents(tmp_path) == before


def test_a_finished_run_answers_from_a_new_process(tmp_path):
    language = tiny.run(tmp_path).language()
    code = f"""
import torch
from egg_numerals.agents import messages_of
from egg_numerals.launch.run import load_game
meanings = torch.tensor({language.meanings.tolist()})
print(messages_of(load_game({str(tmp_path)!r}), meanings).tolist())
"""
    assert json.loads(tiny.python("-c", code).stdout) == language.messages.tolist()


def test_opening_a_run_imports_none_of_the_callbacks_that_it_names(tmp_path):
    folder = tiny.run(tmp_path / "run")
    marker = tmp_path / "marker"
    options = folder.config()["options"] | {"callback": [f"os.mkdir({str(marker)!r})"]}
    folder.write_config(**folder.config() | {"options": options})
    assert isinstance(load_game(folder.path), agents.SignallingGame)
    (folder.path / "summary.json").unlink()
    with pytest.raises(InputError, match="--callback"):
        tiny.run(folder.path)
    assert not marker.exists()


@pytest.mark.parametrize(
    ("other", "named"),
    [
        ({"max_len": 4}, "--max_len is 3 there, and 4 here"),
        ({"n_epochs": None}, "--n_epochs is 3 there"),
        ({"random_seed": 2}, "--random_seed"),
        ({"game": "set_reconstruct"}, "game is 'set_select' there"),
    ],
)
def test_a_folder_with_a_different_run_is_refused(tmp_path, other, named):
    tiny.run(tmp_path)
    before = tiny.contents(tmp_path)
    with pytest.raises(InputError, match=named):
        tiny.run(tmp_path, **other)
    assert tiny.contents(tmp_path) == before


def test_other_peoples_files_are_not_overwritten(tmp_path):
    (tmp_path / "language.csv").write_text("mine")
    with pytest.raises(InputError, match=r"holds language\.csv"):
        tiny.run(tmp_path)
    with pytest.raises(InputError, match="is a file"):
        tiny.run(tmp_path / "language.csv")
    with pytest.raises(InputError, match="cannot write to"):
        tiny.run(tmp_path / "language.csv" / "run")
    assert tiny.contents(tmp_path) == {tmp_path / "language.csv": b"mine"}


def test_a_folder_that_is_in_use_is_refused(tmp_path):
    with FileLock(tmp_path / ".lock"), pytest.raises(InputError, match="another process"):
        tiny.run(tmp_path)
    assert not RunFolder(tmp_path).is_started


CONFIG = (Path(__file__).parents[1] / "data/format_1/finished/config.json").read_text()


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("", "damaged"),
        ("[1]", "damaged"),
        ('{"name": "mine"}', "not the config of a run"),
        ('{"format": 3, "options": {}}', "has format 3"),
        (CONFIG.replace('"max_len": 3', '"max_len": "x"'), "damaged: --max_len"),
    ],
    ids=["empty", "a list", "another's", "a later format", "a bad option"],
)
def test_a_config_that_cannot_be_read_is_named(tmp_path, text, named):
    (tmp_path / "config.json").write_text(text)
    with pytest.raises(InputError, match=named):
        tiny.run(tmp_path)


class Payload:
    def __init__(self, path):
        self.path = str(path)

    def __reduce__(self):
        return os.mkdir, (self.path,)


def test_a_checkpoint_cannot_run_code(tmp_path):
    folder = tiny.run(tmp_path / "run")
    torch.save({"progress": Payload(tmp_path / "marker")}, folder.checkpoint_path)
    with pytest.raises(InputError, match="is not a checkpoint"):
        load_game(folder.path)
    assert not (tmp_path / "marker").exists()


class Census(core.Callback):
    def __init__(self):
        self.counts = []

    def on_epoch_begin(self, epoch):
        if epoch in (10, 200):
            gc.collect()
            self.counts.append(sum(type(thing) is torch.Tensor for thing in gc.get_objects()))


def test_two_hundred_epochs_keep_no_more_tensors_than_ten(tmp_path):
    census = Census()
    smallest = {"n_kinds": 1, "max_len": 1, "batches_per_epoch": 1, "split": "none"}
    tiny.run(tmp_path, **smallest, n_epochs=200, callbacks=[lambda *_: census])
    early, late = census.counts
    assert late <= early
