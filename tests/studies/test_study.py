import os
import shutil
import sys
from statistics import fmean

import pytest
import tiny
from filelock import FileLock
from scipy import stats
from studies import accidents
from studies.studying import results, study, write_grid

from egg_numerals.cli import main
from egg_numerals.results import RunFolder
from egg_numerals.studies.folders import read_study


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    root = tmp_path_factory.mktemp("finished")
    grid = write_grid(root, max_len=[2, 3], callback=accidents.WITNESS)
    assert study(grid, "--seeds", 2, "--workers", 1, "--out", root / "out") == 0
    return root / "out"


@pytest.fixture
def out(finished, tmp_path):
    return shutil.copytree(finished, tmp_path / "out")


def test_a_row_is_the_run_that_the_game_gives_alone(finished, tmp_path):
    rows = results(finished)
    assert [(row["max_len"], row["random_seed"]) for row in rows] == [
        *zip("2233", "0101", strict=True)
    ]
    alone = tiny.run(tmp_path, max_len=3, random_seed=1)
    tiny.assert_same_run(RunFolder(rows[3]["run_dir"]), alone)
    assert float(rows[3]["test_acc"]) == alone.summary()["test_acc"]
    assert float(rows[3]["topsim.euclidean+edit"]) == alone.summary()["topsim"]["euclidean+edit"]


def test_the_table_holds_the_means_of_the_rows(out, capsys):
    assert study(out, "--figures", "test_acc", "--format", "markdown") == 0
    values = [float(row["test_acc"]) for row in results(out)[2:]]
    low, high = stats.ttest_1samp(values, 0).confidence_interval()
    cell = f"{fmean(values):.3f} [{low:.3f}, {high:.3f}]"
    printed = capsys.readouterr().out
    assert [part.strip() for part in printed.splitlines()[3].split("|")[1:-1]] == ["3", "2", cell]
    assert (out / "table.md").read_text() == printed
    assert "held-out accuracy" in (latex := (out / "table.tex").read_text())
    assert cell.replace("-", "$-$") in latex


def test_a_grown_grid_reuses_its_finished_runs(out, tmp_path, capsys):
    before = tiny.contents(out / "runs")
    flags = {"estimator": ["gumbel", "scst"], "callback": accidents.WITNESS}
    grid = write_grid(tmp_path, max_len=3, **flags)
    assert study(grid, "--seeds", 3, "--workers", 1, "--out", out) == 0
    assert "6 runs in" in (said := capsys.readouterr().err)
    assert "2 finished already" in said
    assert before.items() <= tiny.contents(out / "runs").items()
    assert len(list((out / "runs").iterdir())) == 4 + 4
    assert [row["estimator"] for row in results(out)] == ["gumbel"] * 3 + ["scst"] * 3


def test_a_killed_study_finishes_without_repeating_work(finished, tmp_path):
    grid = write_grid(tmp_path, max_len=[2, 3], callback=accidents.WITNESS)
    command = [grid, "--seeds", "2", "--out", tmp_path / "out", "--workers"]
    environment = {"ACCIDENT": "kill:seed1", "PYTHONPATH": os.pathsep.join(sys.path)}
    killed = tiny.python("-m", "egg_numerals", "study", *command, "2", **environment)
    assert killed.returncode == -9
    runs = read_study(tmp_path / "out").runs
    done = [run.folder for run in runs if run.status == "finished"]
    [broken, *_] = [run.folder for run in runs if (run.folder.path / "scar").exists()]
    assert 0 < len(done) < 4

    assert study(*command, 1) == 0
    assert all(accidents.epochs(folder) == [1, 2, 3] for folder in done)
    assert accidents.epochs(broken) == [1, 2, 2, 3]
    for run, unbroken in zip(runs, read_study(finished).runs, strict=True):
        tiny.assert_same_run(run.folder, unbroken.folder)


def test_a_failed_run_is_reported_and_tried_again(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("ACCIDENT", "crash:seed0")
    command = write_grid(tmp_path, callback=accidents.WITNESS), "--seeds", 2, "--workers", 1
    out = tmp_path / "runs" / "set_select-grid"
    assert study(*command) == 1
    printed, said = capsys.readouterr()
    assert "seed 0: ZeroDivisionError: =1+1" in said
    assert "Runs with no result: 1 of 2" in printed
    assert [row["status"] for row in results(out)] == ["failed", "finished"]
    [log] = (out / "logs").iterdir()
    assert log.read_text().startswith("last words\nTraceback")
    assert study(out) == 1
    assert "ZeroDivisionError" in results(out)[0]["error"]
    assert study(*command) == 0


def test_nothing_starts_if_any_cell_is_bad(tmp_path, capsys):
    assert study(write_grid(tmp_path, n_distractors=[3, 99]), "--out", tmp_path / "out") == 2
    assert capsys.readouterr().err.count("\n") == 1
    assert not (tmp_path / "out").exists()


def test_a_dry_run_lists_the_runs_and_writes_nothing(out, tmp_path, capsys):
    before = tiny.contents(out)
    grid = write_grid(tmp_path, max_len=2, callback=accidents.WITNESS)
    assert study(grid, "--seeds", 3, "--out", out, "--dry_run") == 0
    assert [line[:8] for line in capsys.readouterr().out.splitlines()] == [
        *["finished"] * 2,
        "to run  ",
    ]
    assert tiny.contents(out) == before


@pytest.mark.parametrize("name", ["results.csv", "table.tex", "study.json", "config.json"])
def test_other_files_are_never_overwritten(tmp_path, name):
    (tmp_path / name).write_text("{}")
    assert study(write_grid(tmp_path), "--out", tmp_path) == 2
    assert (tmp_path / name).read_text() == "{}"


def test_a_running_study_keeps_its_folder(out, tmp_path, capsys):
    with FileLock(out / ".lock"):
        assert study(write_grid(tmp_path), "--out", out) == 2
    assert "another process is running" in capsys.readouterr().err


def test_a_folder_of_plain_runs_is_grouped_by_what_varies(finished, out):
    assert study(out / "runs") == 0
    assert (out / "runs" / "table.md").read_text() == (finished / "table.md").read_text()


@pytest.mark.parametrize("name", ["summary.json", "config.json", "metrics.jsonl", "language.csv"])
def test_a_report_names_a_damaged_file_and_shows_the_other_runs(out, name):
    (read_study(out).runs[0].folder.path / name).write_text("{")
    main(["report", str(out), "--no_figures"])
    page = (out / "report.html").read_text()
    assert name in page
    assert page.count("The language of seed 1") == page.count("The language of seed 0") > 0


@pytest.mark.parametrize("name", ["summary.json", "config.json", "metrics.jsonl"])
def test_a_damaged_file_fails_only_its_run(out, name):
    (read_study(out).runs[0].folder.path / name).write_text("{")
    assert study(out) == 1
    assert [row["status"] for row in results(out)] == ["failed", *["finished"] * 3]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [(["--seeds", 3], "--seeds needs a grid"), (["--figures", "acc"], "choose from steps")],
)
def test_bad_options_for_a_folder(out, capsys, arguments, cause):
    assert study(out, *arguments) == 2
    assert cause in capsys.readouterr().err


def test_summaries_and_reports_import_no_torch(out):
    script = (
        "import sys; from egg_numerals.cli import main;"
        "main(['study', sys.argv[1]]); main(['report', sys.argv[1], '--no_figures']);"
        "import egg_numerals.reports.figure_files, egg_numerals.studies.runner;"
        "assert 'torch' not in sys.modules"
    )
    assert tiny.python("-c", script, out).returncode == 0


def test_the_runs_can_be_kept_off_the_gpu_and_record_their_device(tmp_path):
    grid = write_grid(tmp_path, no_cuda=False)
    assert study(grid, "--seeds=1", "--workers=1", "--no_cuda", "--out", tmp_path / "out") == 0
    config = read_study(tmp_path / "out").runs[0].folder.config()
    assert (config["options"]["no_cuda"], config["device"]) == (True, "cpu")
