import json
from importlib import import_module
from pathlib import Path

import pytest
import tiny

from egg_numerals import load_run

EXAMPLES = Path(__file__).parents[1] / "examples"


@pytest.fixture(autouse=True)
def importable(monkeypatch):
    monkeypatch.syspath_prepend(EXAMPLES)


@pytest.mark.egg
def test_the_example_game_learns(capsys):
    flags = "--n_epochs 10 --lr 0.005 --max_len 2 --random_seed 0 --no_cuda"
    import_module("own_game").main(flags.split())
    *_, measured, logged = map(json.loads, capsys.readouterr().out.splitlines())
    assert logged["acc"] > 0.7  # Chance is a third.
    assert measured["topsim"] > 0.1


def test_the_sum_game_learns_to_add_and_opens_with_trust(tmp_path):
    flags = "--random_seed=0", "--max_count=2", "--n_epochs=18", f"--run_dir={tmp_path}"
    done = tiny.python(EXAMPLES / "sum_game.py", *flags)
    assert json.loads(done.stdout.splitlines()[-1])["train_acc"] > 0.9, done.stderr
    run = load_run(tmp_path, trust=True)
    language = run.language()
    sets = language.meanings[language.splits == "train"]
    pairs = zip(run.speak(sets), run.speak(sets[::-1]), strict=True)
    sums = run.listen([first + second for first, second in pairs])
    assert (sums == sets + sets[::-1]).all(axis=1).mean() > 0.8


def test_the_deep_sets_encoder_learns(tmp_path, capsys):
    import_module("deep_sets").main(random_seed=0, n_epochs=30, run_dir=tmp_path)
    assert float(capsys.readouterr().out.split()[0]) > 0.8
    assert 1 < load_run(tmp_path).summary()["symbols_used"]["first"] <= 10
