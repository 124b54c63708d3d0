import csv
import json

import numpy as np
import pandas
import pytest
import tiny
from scipy import stats
from studies.studying import BASE, study, write_grid

import egg_numerals
from egg_numerals.cli import main
from egg_numerals.errors import InputError
from egg_numerals.reports.words import MEASURES
from egg_numerals.results import flatten
from egg_numerals.studies.comparison import compare, comparison_table
from egg_numerals.studies.factor_charts import factor_charts
from egg_numerals.studies.study import Run, Study
from egg_numerals.studies.summary import mean_table

VALUES = np.random.default_rng(0).random((3, 2, 4))  # [length, noise, seed]


def invented(values=VALUES, key="test_acc"):
    runs = [
        Run({"max_len": 2 + a, "noise": b / 10}, seed, None, {key: None if np.isnan(own) else own})
        for (a, b, seed), own in np.ndenumerate(values)
    ]
    return Study("nowhere", runs)


def test_each_two_values_are_compared_within_the_other_axis_and_paired_by_seed():
    contrasts = compare(invented(), "max_len")
    assert [(c.value, c.baseline, c.held["noise"]) for c in contrasts] == [
        (*pair, noise) for noise in (0, 0.1) for pair in ((3, 2), (4, 2), (4, 3))
    ]
    expected = stats.ttest_rel(VALUES[2, 1], VALUES[0, 1])
    assert contrasts[4].difference.p_value == pytest.approx(expected.pvalue)
    assert contrasts[4].difference.estimate[1:] == pytest.approx(
        tuple(expected.confidence_interval())
    )
    best = min(contrasts, key=lambda own: own.difference.p_value)
    assert best.p_holm == pytest.approx(min(6 * best.difference.p_value, 1))


def test_a_missing_value_is_no_zero_and_unpairs_its_cells():
    values = VALUES.copy()
    values[0, 0, 1], values[1, 1] = np.nan, np.nan
    contrasts = compare(invented(values), "noise")
    assert [(c.test, c.n_seeds) for c in contrasts] == [
        ("Welch", (4, 3)),
        ("Welch", (0, 4)),
        ("paired", (4, 4)),
    ]
    expected = stats.ttest_ind(values[0, 1], values[0, 0], equal_var=False, nan_policy="omit")
    assert contrasts[0].difference.p_value == pytest.approx(expected.pvalue)
    assert contrasts[1].as_row()["difference"] is None
    assert "all 2 tests" in comparison_table(contrasts).caption


def test_with_no_effect_some_difference_is_found_at_most_once_in_twenty():
    rng = np.random.default_rng(1)
    studies = (invented(rng.normal(size=(3, 2, 3)) + rng.normal(size=3)) for _ in range(400))
    assert (
        np.mean([min(c.p_holm for c in compare(own, "max_len")) <= 0.05 for own in studies]) < 0.07
    )


def test_the_figure_has_every_seed_and_the_means_interval():
    (chart,) = factor_charts(invented(), "test_acc", "max_len")
    assert (chart.x_ticks, chart.x_label, chart.y_label) == (
        ["2", "3", "4"],
        "message length",
        "held-out accuracy",
    )
    seeds, means = chart.series[2:]
    assert means.name == "noise 0.1"
    assert seeds.mean.tolist() == VALUES[:, 1].ravel().tolist()
    assert seeds.x.round().tolist() == [0] * 4 + [1] * 4 + [2] * 4
    np.testing.assert_allclose(
        means.high, stats.ttest_1samp(VALUES[:, 1].T, 0).confidence_interval().high
    )
    assert factor_charts(invented(np.ones((3, 2, 4))), "test_acc", "max_len") == []


def test_categories_and_bases_are_counted_and_not_averaged():
    readings = [("positional", 4), ("positional", 6), ("sign_value", 4), ("ordinal", None)]
    runs = [
        Run({}, n, None, {"numerals": {"code": c, "base": b}}) for n, (c, b) in enumerate(readings)
    ]
    table = mean_table(Study("nowhere", runs), ["numerals.code", "numerals.base"])
    assert table.rows == [
        [4, "positional (2), sign-value (1), ordinal (1)", "4 (2), 6 (1), none (1)"]
    ]


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["--figures", "test_acc,posdiss"], "did you mean 'posdis'"),
        (["--figures", "callbacks.Topsim.topsim"], "no measure"),
        (["--compare", "vocab_size"], "choose from max_len"),
    ],
)
def test_names_are_checked_before_any_training(tmp_path, capsys, arguments, words):
    assert study(write_grid(tmp_path, max_len=[2, 3]), "--out", tmp_path / "out", *arguments) == 2
    assert words in capsys.readouterr().err
    assert not (tmp_path / "out").exists()


def test_the_names_of_a_users_own_measures_pass_the_check(tmp_path):
    grid = write_grid(tmp_path, loss="own_parts.hinge", metric="egg_numerals.metrics.tre_scores")
    assert study(grid, "--dry_run", "--figures", "test_n_objects,tre_scores.tre_bag") == 0


def test_every_measure_that_can_be_asked_for_is_one_that_some_run_has(tmp_path):
    options = {
        "prior": "inverse_square",
        "split": "extrapolate",
        "variable_length": True,
        "noise": 0.1,
    }
    runs = [
        tiny.run(tmp_path / "a", population=2, vocab_size=3, **options, **tiny.CHAIN),
        tiny.run(tmp_path / "b", "set_reconstruct"),
    ]
    found = {key for run in runs for key in flatten(run.summary())}
    numbers = {key for run in runs for key in Run({}, 0, None, run.summary()).measures}
    assert numbers <= MEASURES.keys() <= found


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    grid = BASE | {"max_len": np.array([2, 3]), "estimator": ("gumbel", "scst")}
    path = tmp_path_factory.mktemp("study")
    return egg_numerals.run_study(grid, path, game="set_select", seeds=2, workers=1)


def test_pandas_reads_the_results_and_the_curves_as_they_are(finished):
    results, curves = (
        pandas.read_csv(finished.path / f"{name}.csv") for name in ("results", "curves")
    )
    last = finished.runs[-1]
    row = results.query("max_len == 3 and estimator == 'scst' and random_seed == 1").squeeze()
    assert (row["posdis"], row["numerals.code"]) == (
        pytest.approx(last.summary["posdis"]),
        last.summary["numerals"]["code"],
    )
    own = curves.query(
        "max_len == 3 and estimator == 'scst' and random_seed == 1 and mode == 'train'"
    )
    losses = [record["loss"] for record in last.folder.records() if record["mode"] == "train"]
    assert own["loss"].tolist() == pytest.approx(losses)
    assert pandas.DataFrame(finished.results()).shape == results.shape
    assert pandas.DataFrame(finished.curves()).shape == curves.shape


def test_a_summary_has_the_values_that_analyze_gives_under_the_same_keys(finished, capsys):
    main(["analyze", str(finished.path), "--json", "--permutations=0"])
    analysed = json.loads(capsys.readouterr().out)["languages"]
    assert list(analysed) == [run.name for run in finished.runs]
    for run in finished.runs:
        flat = flatten(analysed[run.name])
        shared = {key: flat[key] for key in run.measures if key in flat}
        assert {"posdis", "bosdis", "tre", "communicative_cost", "numerals.code"} <= shared.keys()
        assert shared == pytest.approx({key: run.measures[key] for key in shared})


def test_a_comparison_is_written_with_its_table_and_its_figure(finished, capsys):
    assert study(finished.path, "--figures", "posdis", "--compare", "estimator") == 0
    with (finished.path / "comparison.csv").open() as file:
        first, _ = csv.DictReader(file)
    posdis = np.reshape([run.summary["posdis"] for run in finished.runs], (2, 2, 2))
    assert (first["value"], first["baseline"], first["where"]) == ("scst", "gumbel", "max_len=2")
    assert float(first["p"]) == pytest.approx(stats.ttest_rel(posdis[0, 1], posdis[0, 0]).pvalue)
    assert "SCST against Gumbel" in (finished.path / "comparison.tex").read_text()
    assert "estimator=scst against estimator=gumbel" in capsys.readouterr().out
    assert (finished.path / "table-figures" / "posdis_by_estimator.pdf").exists()


def test_categories_alone_are_not_compared_in_silence(finished, capsys):
    assert study(finished.path, "--figures", "numerals.code", "--compare", "estimator") == 2
    assert "numerals.code has no mean to compare" in capsys.readouterr().err


def test_a_grid_in_python_is_checked_as_a_file_is(tmp_path):
    with pytest.raises(InputError, match="needs its game"):
        egg_numerals.run_study({"max_len": [2]}, tmp_path)
    with pytest.raises(InputError, match="did you mean 'max_len'"):
        egg_numerals.run_study({"maxlen": [2]}, tmp_path, game="set_select")
    with pytest.raises(InputError, match="expected numbers, strings"):
        egg_numerals.run_study({"loss": print}, tmp_path, game="set_select")


def test_defaults_that_follow_a_flag_are_no_axes_of_a_folder_of_runs(tmp_path):
    for is_graded in False, True:
        tiny.run(tmp_path / str(is_graded), graded_loss=is_graded)
    assert list(egg_numerals.read_study(tmp_path).axes) == ["graded_loss"]
