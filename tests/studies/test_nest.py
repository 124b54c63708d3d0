"""EGG's own grid tools, unchanged, on our games."""

import multiprocessing
import os
import runpy
import sys
import time

import pytest
import tiny
from studies import accidents
from studies.studying import results, study, write_grid

from egg_numerals.results import RunFolder
from egg_numerals.studies.folders import read_study

pytestmark = pytest.mark.egg


@pytest.fixture
def nest(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    # Each worker of nest_local would spend seconds on these.
    multiprocessing.set_forkserver_preload(["egg.core", "torch._dynamo", "matplotlib.figure"])

    def launch(tool, grid, *arguments):
        game = f"egg_numerals.games.{grid.parent.name}"
        monkeypatch.setattr(sys, "argv", [tool, f"--game={game}", f"--sweep={grid}", *arguments])
        return runpy.run_module(f"egg.nest.{tool}", run_name="__main__")

    return launch


@pytest.mark.parametrize(("game", "flags"), [("set_select", tiny.CHAIN), ("set_reconstruct", {})])
def test_nest_local_and_study_agree_seed_by_seed(tmp_path, nest, game, flags):
    grid = write_grid(tmp_path, game, estimator=["gumbel", "scst"], random_seed=[1, 2], **flags)
    nest("nest_local", grid, "--root_dir=theirs", "--n_workers=2")
    assert study("theirs") == study(grid, "--out=ours", "--workers=1") == 0
    theirs, ours = results(tmp_path / "theirs"), results(tmp_path / "ours")
    assert len({row["run_dir"] for row in theirs}) == 4
    for their, our in zip(theirs, ours, strict=True):
        tiny.assert_same_run(RunFolder(their.pop("run_dir")), RunFolder(our.pop("run_dir")))
        assert their | {"seconds": 0} == our | {"seconds": 0}
    assert (tmp_path / "theirs/table.md").read_text() == (tmp_path / "ours/table.md").read_text()


def test_a_failed_job_says_why_in_its_log_and_in_the_summary(tmp_path, nest):
    crash = "studies.accidents.witness(folder, 'crash:2')"
    grid = write_grid(tmp_path, max_len=[2, 0, 3], callback=crash)
    nest("nest_local", grid, "--root_dir=theirs", "--checkpoint_freq=1")
    assert "--max_len 0: must be" in (tmp_path / "theirs/1.err").read_text()
    assert "ZeroDivisionError" in (tmp_path / "theirs/2.err").read_text()
    (tmp_path / "theirs").rename("moved")
    assert study("moved") == 1
    done, refused, crashed = results(tmp_path / "moved")
    assert (done["max_len"], done["status"], done["run_dir"]) == ("2", "finished", "moved/0")
    assert (refused["max_len"], refused["error"].split()[:2]) == ("0", ["--max_len", "0:"])
    assert crashed["error"].startswith("ZeroDivisionError: =1+1")


def test_nest_jobs_share_a_checkpoint_folder_and_survive_a_requeue(tmp_path, nest, monkeypatch):
    submitit = pytest.importorskip("submitit")
    # The local executor makes its folder at once, and nest insists on making its own.
    executor = submitit.AutoExecutor(tmp_path / "logs", cluster="local")
    monkeypatch.setattr(submitit, "AutoExecutor", lambda folder: executor)
    monkeypatch.setenv("PYTHONPATH", os.pathsep.join(sys.path))
    monkeypatch.setenv("ACCIDENT", "preempt")
    # With no seed given, a requeued job must find the one that it drew.
    grid = write_grid(tmp_path, callback=[accidents.WITNESS, False])
    jobs = nest("nest", grid, f"--checkpoint_dir={tmp_path / 'shared'}", "--array")["jobs"]
    while not all(job.done() for job in jobs):
        time.sleep(0.05)
    assert [job.exception() for job in jobs] == [None, None]

    runs = {run.labels["callback"]: run for run in read_study(tmp_path / "logs").runs}
    requeued, other = runs[accidents.WITNESS], runs["default"]
    assert {*(tmp_path / "shared").iterdir()} == {requeued.folder.path, other.folder.path}
    assert (requeued.status, other.status) == ("finished", "finished")
    assert accidents.epochs(requeued.folder) == [1, 2, 2, 3]
    tiny.assert_same_run(requeued.folder, tiny.run(tmp_path / "alone", random_seed=requeued.seed))


def test_logs_that_two_sweeps_shared_are_refused_and_the_runs_are_all_there(tmp_path, nest, capsys):
    first = write_grid(tmp_path, max_len=2, random_seed=[1, 2]).rename(tmp_path / "first.json")
    second = write_grid(tmp_path, max_len=3, random_seed=[1, 2])
    nest("nest_local", second, f"--sweep={first}", "--root_dir=theirs")
    assert study("theirs") == 2
    assert "more than one --sweep" in capsys.readouterr().err
    assert study("runs") == 0
    assert sorted(row["max_len"] for row in results(tmp_path / "runs")) == [*"2233"]
