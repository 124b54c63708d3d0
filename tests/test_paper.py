"""The manual's way from a question to a paper, walked with agents that train in an instant."""

import json
import re
import shlex
from pathlib import Path

import pandas
import pytest
import tiny
from scipy import stats

from egg_numerals.cli import main

ROOT = Path(__file__).parents[1]
PAGE = (ROOT / "docs" / "paper.md").read_text("utf-8")
GRID = "games/set_select/noise.json"
TOPSIM = "topsim.hamming+edit"


@pytest.mark.drawn(f"{TOPSIM}_by_noise")
def test_its_commands_give_the_table_the_test_and_the_figure(tmp_path, monkeypatch, capsys):
    grid = json.loads(re.search(r"```json\n(.*?)```", PAGE, re.S)[1])
    assert grid == json.loads((ROOT / GRID).read_text())
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("os.process_cpu_count", lambda: 1)  # A worker takes seconds to start.
    Path(GRID).parent.mkdir(parents=True)
    Path(GRID).write_text(json.dumps(tiny.TINY | grid | {"random_seed": [0, 1, 2]}))

    commands = re.findall(r"^python -m egg_numerals (.*)", PAGE, re.M)
    assert len(commands) == 3
    for command in commands:
        main(shlex.split(command))

    assert all(Path(name).exists() for name in re.findall(r"`(runs/\S+)`", PAGE))
    shown = re.search(r"^measure .*", PAGE, re.M)[0]
    assert shown.split() in [line.split() for line in capsys.readouterr().out.splitlines()]
    assert Path(f"runs/noise/table-figures/{TOPSIM}_by_noise.pdf").read_bytes()[:4] == b"%PDF"

    results = pandas.read_csv("runs/noise/results.csv")
    by_seed = results.pivot(index="random_seed", columns=["max_len", "noise"], values=TOPSIM)
    expected = stats.ttest_rel(by_seed[4, 0.2], by_seed[4, 0]).pvalue
    assert pandas.read_csv("runs/noise/comparison.csv")["p"][1] == pytest.approx(expected)
    assert f"{by_seed[4, 0.2].mean():.3f}".lstrip("-") in Path("runs/noise/table.tex").read_text()


def test_its_differences_are_those_of_the_stored_results():
    results = pandas.read_csv(ROOT / "runs/experiments/set_select-noise/results.csv")
    by_seed = results.pivot(index="random_seed", columns=["max_len", "noise"], values=TOPSIM)
    for length in 2, 4:
        noisy, clean = by_seed[length, 0.2], by_seed[length, 0]
        test = stats.ttest_rel(noisy, clean)
        low, high = test.confidence_interval()
        row = re.search(f"max_len={length} .*", PAGE)[0]
        assert f"{(noisy - clean).mean():.3f} [{low:.3f}, {high:.3f}]" in row
        assert row.split()[-2] == f"{test.pvalue:.2g}"
