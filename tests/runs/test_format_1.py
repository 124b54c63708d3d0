"""Folders that version 0.1.0 wrote. Never regenerate them: later versions must read these."""

import json
import shutil
from pathlib import Path

import pytest
import torch

from egg_numerals import cli
from egg_numerals.agents import messages_of
from egg_numerals.launch.run import load_game, play
from egg_numerals.results import RunFolder

FOLDERS = Path(__file__).parents[1] / "data" / "format_1"
FINISHED = RunFolder(FOLDERS / "finished")


def test_it_opens_whole():
    language = FINISHED.language()
    assert [len(FINISHED.language(generation)) for generation in (1, 2)] == [35, 35]
    assert FINISHED.records()[-1]["steps"] == FINISHED.summary()["steps"] == 14
    spoken = messages_of(load_game(FINISHED.path), torch.from_numpy(language.meanings))
    assert spoken.tolist() == language.messages.tolist()


def test_it_resumes(tmp_path):
    config = RunFolder(FOLDERS / "interrupted").config()
    given = {name: config["options"][name] for name in config["given"]}
    copy = shutil.copytree(FOLDERS / "interrupted", tmp_path / "run")
    resumed = play("set_select", run_dir=copy, no_cuda=True, **given)
    losses = [[record.get("loss") for record in run.records()] for run in (resumed, FINISHED)]
    assert losses[0] == pytest.approx(losses[1], abs=1e-3)


def test_it_is_analysed_and_reported(tmp_path, capsys):
    cli.main(["analyze", str(FINISHED.path), "--json"])
    assert json.loads(capsys.readouterr().out)["topsim"] == pytest.approx(
        FINISHED.summary()["topsim"]
    )
    cli.main(["report", str(FINISHED.path), "--out", str(tmp_path), "--no_figures"])
    assert "<svg" in (tmp_path / "report.html").read_text("utf-8")


def changed(**parts):
    return lambda text: json.dumps(json.loads(text) | parts)


@pytest.mark.parametrize(
    ("command", "name", "damage"),
    [
        ("report", "config.json", changed(options={})),
        ("report", "config.json", changed(given=3)),
        ("report", "summary.json", changed(topsim=3)),
        ("report", "summary.json", lambda _: "{}"),
        ("report", "metrics.jsonl", lambda _: "{}\n"),
        ("report", "language.csv", lambda text: "".join(text.splitlines(True)[:2])),
        ("analyze", "language.csv", lambda text: "".join(text.splitlines(True)[:15])),
    ],
)
def test_a_damaged_file_is_named(tmp_path, capsys, command, name, damage):
    path = shutil.copytree(FINISHED.path, tmp_path / "run") / name
    path.write_text(damage(path.read_text()))
    with pytest.raises(SystemExit, match="2"):
        cli.main([command, str(path.parent)])
    error = capsys.readouterr().err
    assert str(path) in error
    assert "is damaged" in error
