"""Runs that take a fraction of a second, and ways to compare them."""

import os
import subprocess
import sys

import torch

from egg_numerals import play
from egg_numerals.config.defaults import resolve
from egg_numerals.training.experiment import Experiment
from egg_numerals.training.process import start_engine

TINY = {
    "n_kinds": 2,
    "max_count": 5,
    "max_len": 3,
    "hidden_size": 8,
    "embed_dim": 4,
    "batch_size": 12,
    "batches_per_epoch": 2,
    "n_epochs": 3,
    "random_seed": 1,
    "no_cuda": True,
}
CHAIN = {"n_generations": 3, "learn_epochs": 2, "warmup_epochs": 2, "n_epochs": 2}


def flags(**options):
    merged = (TINY | options).items()
    return [f"--{k}" if v is True else f"--{k}={v}" for k, v in merged if v is not None]


def run(folder, game="set_select", **options):
    given = {name: value for name, value in (TINY | options).items() if value is not None}
    return play(game, run_dir=folder, **given)


def experiment(game="set_select", **options):
    resolved = resolve(game, TINY | options)
    start_engine(resolved)
    return Experiment(resolved)


def command(game="set_select", **options):
    return [sys.executable, "-m", f"egg_numerals.games.{game}", *flags(**options)]


def python(*arguments, engine=None, **environment):
    environment |= {"EGG_NUMERALS_ENGINE": engine} if engine else {}
    return subprocess.run(
        [sys.executable, *arguments], env=os.environ | environment, capture_output=True, text=True
    )


def weights(folder):
    return torch.load(folder.checkpoint_path, weights_only=True)["model_state_dict"]


def assert_same_run(first, second):
    torch.testing.assert_close(weights(first), weights(second), rtol=0, atol=0)
    assert first.records() == second.records()
    assert first.language_path().read_text() == second.language_path().read_text()
    ignored = {"seconds": 0, "engine": ""}
    assert first.summary() | ignored == second.summary() | ignored


def contents(path):
    return {file: file.read_bytes() for file in path.rglob("*") if file.is_file()}
