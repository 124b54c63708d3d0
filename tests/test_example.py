import json
import runpy
from pathlib import Path

import pytest

EXAMPLE = Path(__file__).parents[1] / "examples" / "own_game.py"


@pytest.mark.egg
def test_the_example_game_learns(capsys):
    flags = "--n_epochs 10 --lr 0.005 --max_len 2 --random_seed 0 --no_cuda"
    runpy.run_path(str(EXAMPLE))["main"](flags.split())
    *_, measured, logged = map(json.loads, capsys.readouterr().out.splitlines())
    assert logged["acc"] > 0.7  # Chance is a third.
    assert measured["topsim"] > 0.1
