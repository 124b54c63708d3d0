"""Mishaps for jobs to have, importable by other processes. Nothing here needs torch to load."""

import multiprocessing
import os
import signal
import time
from pathlib import Path


def job(order):
    """Do as `order` says, and return this process's id."""
    action, *arguments = order
    if action == "raise":
        raise arguments[0]
    if action == "signal":
        os.kill(os.getpid(), arguments[0])
    if action == "meet":
        (Path(arguments[0]) / str(os.getpid())).write_text(os.environ["EGG_NUMERALS_WORKER"])
        while len(list(Path(arguments[0]).iterdir())) < 2:
            time.sleep(0.01)
    if action == "hang":
        (Path(arguments[0]) / str(os.getpid())).touch()
        time.sleep(600)
    return os.getpid()


def witness(folder, planned=""):
    """A callback that notes each epoch in the run's folder, and has the `planned` accident.

    "kill:seed2" kills the study in epoch 2 of a folder whose name ends in seed2. Each folder has
    one accident at most. $ACCIDENT plans one without changing the run's options.
    """
    from egg_numerals.engine import core
    from egg_numerals.launch import recording

    class Witness(core.Callback):
        def on_epoch_end(self, loss, logs, epoch):
            with (Path(folder) / "epochs").open("a") as epochs:
                print(epoch, file=epochs)
            accident, _, ending = os.environ.get("ACCIDENT", planned).partition(":")
            scar = Path(folder) / "scar"
            if accident and epoch == 2 and folder.endswith(ending) and not scar.exists():
                scar.touch()
                _ACCIDENTS[accident]()

    if os.environ.get("ACCIDENT", "").startswith(("kill", "preempt")):
        recording.SECONDS_BETWEEN_CHECKPOINTS = 0
    return Witness()


WITNESS = "studies.accidents.witness(folder)"


def epochs(folder):
    """Return the epochs that a run has trained, with repeats."""
    return [int(epoch) for epoch in (folder.path / "epochs").read_text().split()]


def _kill_the_study():
    os.kill(multiprocessing.parent_process().pid, signal.SIGKILL)
    time.sleep(600)


def _crash():
    print("last words")
    raise ZeroDivisionError("=1+1")


_ACCIDENTS = {
    "kill": _kill_the_study,
    "preempt": lambda: os.kill(os.getpid(), signal.SIGUSR2),
    "crash": _crash,
}
