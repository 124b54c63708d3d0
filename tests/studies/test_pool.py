import io
import os
import signal
import subprocess
import sys
import time

import pytest
import tiny
from studies import accidents

from egg_numerals.errors import InputError
from egg_numerals.studies.pool import run_jobs


def test_one_worker_is_this_process_and_a_failure_stops_nothing():
    orders = [("raise", InputError("no good")), ("raise", KeyError("k")), ("pass",)]
    refused, crashed, done = run_jobs(accidents.job, orders, workers=1)
    assert (refused.error, refused.traceback) == ("no good", "")
    assert crashed.error == "KeyError: 'k'"
    assert "accidents.py" in crashed.traceback
    assert (done.value, done.has_failed) == (os.getpid(), False)


def test_system_exit_is_not_swallowed():
    with pytest.raises(SystemExit):
        run_jobs(accidents.job, [("raise", SystemExit(3))], workers=1)


def test_workers_are_reused(tmp_path):
    pids = {
        outcome.value for outcome in run_jobs(accidents.job, [("meet", tmp_path)] * 20, workers=2)
    }
    assert len(pids - {os.getpid(), None}) == 2


def test_a_killed_worker_fails_only_its_own_job():
    orders = [("signal", signal.SIGKILL), ("raise", SystemExit(3)), *[("pass",)] * 4]
    killed, exited, *others = run_jobs(accidents.job, orders, workers=2)
    assert "killed by signal 9" in killed.error
    assert "exited with status 3" in exited.error
    assert [outcome.error for outcome in others] == [None] * 4


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGKILL])
def test_workers_end_with_their_parent(tmp_path, how):
    script = (
        "import signal; from studies.accidents import job; from egg_numerals.studies import pool;"
        "signal.signal(signal.SIGINT, signal.default_int_handler);"
        f"pool.run_jobs(job, [('hang', {str(tmp_path)!r})] * 5, workers=2)"
    )
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
    parent = subprocess.Popen([sys.executable, "-c", script], env=environment, stderr=-1)
    while len(list(tmp_path.iterdir())) < 2:
        assert parent.poll() is None
        time.sleep(0.02)
    parent.send_signal(how)
    parent.communicate(timeout=120)  # The pipe stays open for as long as any worker lives.
    assert len(list(tmp_path.iterdir())) == 2


def test_only_a_terminal_gets_a_progress_bar(monkeypatch, capsys):
    class Terminal(io.StringIO):
        def isatty(self):
            return True

    orders = [("pass",), ("raise", OSError("full"))]
    run_jobs(accidents.job, orders, workers=1)
    assert capsys.readouterr() == ("", "")
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setattr(sys, "stderr", Terminal())
    run_jobs(accidents.job, orders, workers=1)
    assert "2/2" in sys.stderr.getvalue()
    assert "1 failed" in sys.stderr.getvalue()


def test_no_workers_is_refused():
    with pytest.raises(InputError, match="--workers 0"):
        run_jobs(accidents.job, [], workers=0)


def test_workers_take_the_gpus_in_turn(tmp_path, monkeypatch):
    run_jobs(accidents.job, [("meet", tmp_path)] * 2, workers=2)
    assert sorted(path.read_text() for path in tmp_path.iterdir()) == ["0", "1"]

    chosen = []
    monkeypatch.setenv("EGG_NUMERALS_WORKER", "5")
    monkeypatch.setattr("egg_numerals.training.process.core.init", lambda params: None)
    monkeypatch.setattr("torch.cuda.is_available", lambda: True)
    monkeypatch.setattr("torch.cuda.device_count", lambda: 3)
    monkeypatch.setattr("torch.cuda.set_device", chosen.append)
    tiny.experiment(no_cuda=False)
    tiny.experiment(no_cuda=True)
    assert chosen == [2]
