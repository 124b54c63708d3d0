"""Folders that version 0.1.0 wrote. Never regenerate them: later versions must read these."""

import json
import shutil
from pathlib import Path

import pytest
import tiny
import torch
from studies.studying import results, study

from egg_numerals import cli, load_run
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


def of_the_study(preset):
    return load_run(next(FOLDERS.glob(f"study/runs/preset={preset}-*")))


@pytest.mark.parametrize("preset", ["tuned", "thesis"])
def test_the_agents_of_either_preset_still_speak_and_understand_their_language(preset):
    run = of_the_study(preset)
    language = run.language()
    assert run.speak(language.meanings) == language.messages.tolist()
    batch = run.experiment.evaluation_rounds(torch.from_numpy(language.meanings))
    losses = run.game(*batch)[1].aux["task_loss"][language.splits == "validation"]
    assert losses.mean().item() == pytest.approx(run.records()[-2]["loss"], rel=1e-5)


def test_a_run_of_the_thesis_preset_resumes_as_the_model_that_it_was(tmp_path):
    copy = RunFolder(shutil.copytree(FOLDERS / "thesis_interrupted", tmp_path / "run"))
    given = {name: copy.config()["options"][name] for name in copy.config()["given"]}
    resumed = play("set_reconstruct", run_dir=copy.path, no_cuda=True, checkpoint_freq=3, **given)
    torch.testing.assert_close(tiny.weights(resumed), tiny.weights(of_the_study("thesis")))


@pytest.mark.parametrize("source", ["thesis_interrupted", "thesis_interrupted/checkpoint.pt"])
def test_its_checkpoints_are_gone_on_from(tmp_path, source):
    config = RunFolder(FOLDERS / "thesis_interrupted").config()
    given = {name: config["options"][name] for name in config["given"]}
    run = play("set_reconstruct", run_dir=tmp_path, load_from_checkpoint=FOLDERS / source, **given)
    torch.testing.assert_close(tiny.weights(run), tiny.weights(of_the_study("thesis")))


def test_a_study_reuses_its_runs_and_takes_no_others_beside_them(tmp_path, capsys):
    out = shutil.copytree(FOLDERS / "study", tmp_path / "study")
    before, rows = tiny.contents(out / "runs"), results(out)
    command = out / "grid.json", "--game", "set_reconstruct", "--out", out, "--workers", 1
    assert study(*command, "--seeds", 1) == 0
    assert "2 finished already" in capsys.readouterr().err
    assert [row["seconds"] for row in results(out)] == [row["seconds"] for row in rows]
    assert study(*command, "--seeds", 2) == 2
    assert "made under other defaults" in capsys.readouterr().err
    assert tiny.contents(out / "runs") == before


@pytest.mark.drawn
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
