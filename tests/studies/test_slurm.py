import os
import signal
import sys

import pytest
import tiny
from studies import accidents
from studies.studying import write_grid

from egg_numerals.errors import InputError, RunError
from egg_numerals.studies.grids import read_grid
from egg_numerals.studies.runner import run_study
from egg_numerals.studies.slurm import Slurm

pytest.importorskip("submitit")


@pytest.fixture
def local(monkeypatch):
    monkeypatch.setenv("PYTHONPATH", os.pathsep.join(sys.path))
    return Slurm(cluster="local", poll_seconds=0.05, grace_seconds=0.2)


@pytest.fixture
def commands(tmp_path, monkeypatch):
    """Put shell scripts in the place of Slurm's commands."""

    def install(**scripts):
        for name, script in ({"sbatch": "", "squeue": "", "srun": ""} | scripts).items():
            (tmp_path / name).write_text(f"#!/bin/sh\ncd '{tmp_path}'\n{script}\n")
            (tmp_path / name).chmod(0o755)
        monkeypatch.setenv("PATH", f"{tmp_path}{os.pathsep}{os.environ['PATH']}")

    return install


def test_a_preempted_run_is_requeued_and_resumes(tmp_path, local, monkeypatch):
    monkeypatch.setenv("ACCIDENT", "preempt")
    cells = read_grid(write_grid(tmp_path, random_seed=1, callback=accidents.WITNESS))
    [run] = run_study(cells, tmp_path / "out", slurm=local).runs
    assert accidents.epochs(run.folder) == [1, 2, 2, 3]
    tiny.assert_same_run(run.folder, tiny.run(tmp_path / "alone"))


def test_each_job_has_its_own_outcome(tmp_path, local):
    orders = [("pass",), ("raise", KeyError("k")), ("signal", signal.SIGKILL)]
    done, crashed, killed = local.run_jobs(accidents.job, orders, tmp_path)
    assert done.value not in (None, os.getpid())
    assert crashed.error == "KeyError: 'k'"
    assert "cancelled, killed or could not start" in killed.error


def test_settings_reach_sbatch_and_its_refusal_reaches_the_user(tmp_path, commands):
    commands(sbatch='cp "$1" sent; echo "sbatch: error: invalid partition" >&2; exit 1')
    slurm = Slurm.parse(["partition=a,b", "time=30", "mem-per-cpu=2G"])
    with pytest.raises(RunError, match=r"^Slurm refused the jobs: .*invalid partition$"):
        slurm.run_jobs(accidents.job, [("pass",)] * 6, tmp_path / "slurm", at_once=2, cpus=3)
    asked = ["partition=a,b", "time=30", "mem-per-cpu=2G", "array=0-5%2", "cpus-per-task=3"]
    assert {f"#SBATCH --{flag}" for flag in asked} <= {*(tmp_path / "sent").read_text().split("\n")}


def test_earlier_jobs_are_awaited_through_a_failure_of_squeue(tmp_path, commands):
    commands(squeue="printf x >> calls; case $(cat calls) in x|xxx) echo 7_0;; xx) exit 1;; esac")
    Slurm(poll_seconds=0).wait_for_earlier_jobs(tmp_path, print)
    assert (tmp_path / "calls").read_text() == "xxxx"


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["cpu"], "expected NAME=VALUE"),
        (["time=1:00:00"], "whole minutes"),
        (["job-name=x"], "sets this itself"),
        ([], "needs sbatch"),
    ],
)
def test_bad_settings_are_refused(monkeypatch, tmp_path, words, cause):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(InputError, match=cause):
        Slurm.parse(words)


def test_jobs_on_another_cluster_are_found(tmp_path, commands):
    listing = 'echo "CLUSTER: far"; [ -e asked ] || echo 7_0; printf x >> asked'
    commands(squeue=f'case "$*" in *"--clusters far"*) {listing};; esac')
    said = []
    Slurm({"clusters": "far"}, poll_seconds=0).wait_for_earlier_jobs(tmp_path, said.append)
    assert said == ["waiting for 1 jobs that this study has in the queue already"]
    assert (tmp_path / "asked").read_text() == "xx"


def test_a_refused_second_array_says_what_is_queued(tmp_path, commands, monkeypatch):
    commands(sbatch='[ -e once ] && { echo limit >&2; exit 1; }; :> once; echo "batch job 7"')
    monkeypatch.setattr("egg_numerals.studies.slurm._MAX_ARRAY", 2)
    with pytest.raises(RunError, match=r"queued the first 2 jobs .*limit.* scancel --name egg_"):
        Slurm().run_jobs(accidents.job, [("pass",)] * 4, tmp_path / "slurm")
