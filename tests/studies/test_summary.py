import json

import numpy as np
import pytest
from studies.studying import results

from egg_numerals.reports.charts import Chart, Series
from egg_numerals.studies import bands
from egg_numerals.studies.folders import read_study
from egg_numerals.studies.outputs import write_tidy_tables
from egg_numerals.studies.study import Run, Study
from egg_numerals.studies.summary import mean_table


def test_text_is_no_formula_and_numbers_stay_numbers(tmp_path):
    runs = [Run({"=x": "@cmd"}, 0, None, {"loss": -0.5}), Run({"=x": -1}, 1, None, error="+1,\n2")]
    write_tidy_tables(Study(tmp_path, runs), tmp_path)
    first, second = results(tmp_path)
    assert (first[" =x"], first["loss"]) == (" @cmd", "-0.5")
    assert (second[" =x"], second["loss"], second["error"]) == ("-1", "", " +1,\n2")


def test_a_seed_without_a_value_is_left_out_and_the_table_says_so(tmp_path):
    topsims = [0.25, None, 0.75]
    runs = [Run({}, n, None, {"topsim": {"hamming+edit": rho}}) for n, rho in enumerate(topsims)]
    table = mean_table(Study(tmp_path, [*runs, runs[0]]))
    assert table.rows == [[3, pytest.approx((0.5, 0.5 - 12.706 / 4, 0.5 + 12.706 / 4), abs=1e-3)]]
    assert "left out of topsim.hamming+edit" in table.caption


def test_the_logs_of_jobs_that_never_ended_are_read(tmp_path):
    start = json.dumps({"mode": "start", "run_dir": str(tmp_path / "gone"), "random_seed": 4})
    (tmp_path / "2.out").write_text(f'# ["--lr=0.1"]\n{start}\n{{"mode": "summary", "tra')
    (tmp_path / "10.out").write_text('# ["--lr=fast"]\n')
    (tmp_path / "10.err").write_text("error: argument --lr: invalid float value\n")
    (tmp_path / "other.out").write_text("# [not ours]\n")
    cut, refused = read_study(tmp_path).runs
    assert (cut.labels, cut.seed, cut.status) == ({"lr": 0.1}, 4, "unfinished")
    assert (refused.labels, refused.status) == ({"lr": "fast"}, "failed")
    assert refused.error.startswith("argument --lr: invalid float value")


def test_a_seed_that_stops_early_keeps_its_last_value_only_in_learning_curves():
    seeds = [Series("", [1, 2], [0.5, 1.0]), Series("", [1, 2, 3], [0.1, 0.2, 0.4])]
    np.testing.assert_allclose(bands.mean_series("", seeds, holds_last=True).mean, [0.3, 0.6, 0.7])
    gappy = bands.mean_series("", seeds)
    np.testing.assert_allclose(
        [gappy.mean, gappy.high], [[0.3, 0.6, 0.4], [2.841, 5.682, np.nan]], atol=1e-3
    )


def test_many_cells_are_shared_out_among_panels_with_steady_colours():
    labels = [{"a": a, "b": b} for a in range(3) for b in range(4)]
    cells = [(own, Chart([Series("s", [0], [own["a"]])], "x", "y", "T")) for own in labels[1:]]
    first, second, _ = bands.panel_per_series(cells, labels)
    assert (first.title, second.title) == ("T, s: a 0", "T, s: a 1")
    assert [(s.name, s.mean) for s in second.series] == [(f"b {b}", [1]) for b in range(4)]
    assert [s.colour for s in first.series] == [s.colour for s in second.series[1:]]


def test_a_measure_that_no_run_has_is_named(tmp_path):
    study = Study(tmp_path, [Run({}, 0, None, {"train_acc": 0.5})])
    assert "No run has a value for test_acc_all." in mean_table(study, ["test_acc_all"]).caption
    assert "No run" not in mean_table(study, ["train_acc"]).caption
