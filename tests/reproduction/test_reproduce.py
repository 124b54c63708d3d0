"""The command, on budgets of a few steps; and the results that the repository keeps."""

import json
import shutil
from collections import Counter
from pathlib import Path
from unittest import mock

import numpy as np
import pytest
import tiny

from egg_numerals.cli import main
from egg_numerals.languages import Language
from egg_numerals.meanings import MeaningSpace
from egg_numerals.metrics import topsim
from egg_numerals.reports.figure_files import save_figures
from egg_numerals.reproduction import archive, report, running
from egg_numerals.reproduction.archive import Archive
from egg_numerals.reproduction.exhibits import EXHIBITS
from egg_numerals.reproduction.experiments import EXPERIMENTS, SENDERS, SMALL_LANGUAGES
from egg_numerals.reproduction.procedures import Procedure, spend
from egg_numerals.results import RunFolder
from egg_numerals.studies.plan import plan_runs

ROOT = Path(__file__).parents[2]
KEPT = ROOT / "runs" / "thesis"
QUICK = Path("runs/reproduce-quick")


@pytest.fixture(autouse=True)
def small(tmp_path, monkeypatch):
    def budgets(experiment, is_quick):
        chain = {"n_generations": 4, "learn_epochs": 1, "warmup_epochs": 1}
        flags = chain if "n_generations" in experiment.full["tuned"].flags else {}
        return {"tuned": spend(2, 4, 1, hidden_size=8, no_cuda=True, **flags)}

    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(Procedure, "budgets", budgets)


@pytest.fixture(autouse=True)
def no_figure_files():
    with mock.patch.object(report, "save_figures"):
        yield


def reproduce(*words):
    main(["reproduce", *words, "--workers=1"])


def refusal(capsys, *words):
    with pytest.raises(SystemExit) as stop:
        reproduce(*words)
    assert stop.value.code == 2
    return capsys.readouterr().err


def stored(name):
    return json.loads((QUICK / "data" / f"{name}-tuned.json").read_text())


def test_an_item_brings_the_languages_that_it_teaches_and_resumes(capsys):
    with mock.patch.object(report, "save_figures", save_figures):
        reproduce("figure_4_5", "--quick")
    assert "QUICK RUN" in capsys.readouterr().out
    page = (QUICK / "report.html").read_text()
    assert "<h1>QUICK RUN" in page
    assert "`reproduce table_4_1` makes it" in page
    assert (QUICK / "figures" / "figure_4_5.pdf").exists()
    assert not Path("runs/thesis").exists()
    assert stored("senders")["origin"]["command"].endswith("reproduce figure_4_5 --quick")

    [run] = map(RunFolder, QUICK.glob("work/runs/*cell=select,length_2*seed101"))
    kept = stored("small_languages")["cells"]["select, length 2"][1]
    assert [" ".join(map(str, row)) for row in kept["messages"]] == run.language().spelled()
    assert kept["final"]["train_acc"] == pytest.approx(run.summary()["train_acc"], rel=1e-3)

    before = tiny.contents(QUICK / "data") | tiny.contents(QUICK / "work" / "runs")
    reproduce("table_4_4", "--quick")
    assert before == tiny.contents(QUICK / "data") | tiny.contents(QUICK / "work" / "runs")
    assert "holds a quick run" in refusal(capsys, "table_4_4", "--out", str(QUICK))


def test_broken_off_work_keeps_its_folder_and_names_every_commit(capsys, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(archive, "_code", lambda: {"version": "1", "commit": "old"})
        patch.setattr(running.Lab, "_keep", interrupt)
        with pytest.raises(SystemExit):
            reproduce("figure_4_7", "--quick")
    assert "holds a quick run" in refusal(capsys, "figure_4_7", "--out", str(QUICK))
    with Archive(QUICK, is_quick=True).claimed():
        assert "another process" in refusal(capsys, "figure_4_7", "--quick")

    monkeypatch.setattr(archive, "_code", lambda: {"version": "1", "commit": "new"})
    reproduce("figure_4_7", "--quick")
    assert stored("linear_senders")["origin"]["commit"] == "old and new"

    pupil = next(QUICK.glob("work/pupils/*"))
    pupil.write_text('{"curve": [{}]}')
    assert f"{pupil} is damaged" in refusal(capsys, "figure_4_7", "--quick")


def test_seeds_that_are_run_apart_give_the_results_of_one_run(capsys, monkeypatch):
    reproduce("table_4_6", "--quick")
    at_once = stored("small_languages")
    shutil.rmtree(QUICK)
    for seed, commit, is_decided in (101, "old", False), (100, "new", True):
        capsys.readouterr()
        monkeypatch.setattr(archive, "_code", lambda own=commit: {"version": "1", "commit": own})
        reproduce("table_4_6", "--quick", f"--only_seeds={seed}")
        assert ("inconclusive" in capsys.readouterr().out) == is_decided
        assert len(list(QUICK.glob("work/runs/*"))) == 3
        shutil.rmtree(QUICK / "work")
    apart = stored("small_languages")
    assert apart.pop("origin")["commit"] == "old and new"
    assert apart | {"origin": at_once["origin"]} == at_once


def test_a_control_takes_the_steps_of_its_chain():
    reproduce("figure_4_8", "--quick")
    chains, controls = stored("linear_chains")["cells"].values()
    for chain, control in zip(chains, controls, strict=True):
        assert control["curve"]["steps"] == chain["curve"]["steps"] == [4, 10, 16, 22]
        assert control["messages"] != chain["messages"]
        pool = [own for name, own in chain["curve"].items() if "PoolShares" in name]
        assert np.sum(pool, axis=0) == pytest.approx([1] * 4, abs=1e-3)
        language = Language(MeaningSpace(2, 8).counts, np.array(chain["messages"]))
        expected = topsim(language.meanings, language.messages, correlation="pearson")
        assert chain["curve"]["pearson.hamming+edit"][-1] == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["table_4_9"], "no item 'table_4_9'"),
        (["--quick", "--out", "runs/../runs/thesis/trial"], "never writes into runs/thesis"),
        (["--report_only"], "holds no results"),
        (["table_4_1", "--report_only"], "takes no names"),
        (["table_4_6", "--only_seeds", "100", "7"], "7: these items have the seeds 100 to 101"),
        (["--out", "."], "holds notes.txt"),
        (["--out", "notes.txt"], "is a file"),
    ],
)
def test_a_bad_request_writes_nothing(capsys, words, cause):
    Path("notes.txt").write_text("mine")
    assert cause in refusal(capsys, *words)
    assert list(Path().iterdir()) == [Path("notes.txt")]


@pytest.mark.parametrize("text", ["", '{"format": 1, "fla', "[]", '{"format": 3}'])
def test_damaged_findings_are_named(capsys, text):
    Path("runs/thesis/data").mkdir(parents=True)
    Path("runs/thesis/data/senders-tuned.json").write_text(text)
    assert "senders-tuned.json is damaged" in refusal(capsys, "--report_only")


def test_every_table_and_figure_of_the_chapter_is_an_item():
    tables, figures = (f"table_4_{n}" for n in range(1, 8)), (f"figure_4_{n}" for n in range(1, 9))
    assert set(EXHIBITS) == {*tables, *figures, "lessons"}


def test_results_of_another_plan_are_drawn_and_decide_nothing(capsys, monkeypatch):
    reproduce("table_4_6", "--quick")
    assert "3  Meanings that share" in (out := capsys.readouterr().out)
    assert "tuned defaults: inconclusive" in out
    monkeypatch.setattr(Procedure, "budgets", lambda *_: {"tuned": spend(3, 4, 1)})
    reproduce("--quick", "--report_only")
    assert "inconclusive" not in capsys.readouterr().out
    page = (QUICK / "report.html").read_text()
    assert "decide no claim: small_languages." in page
    assert "`reproduce table_4_6` makes it" not in page


def test_a_changed_setting_outdates_its_results_and_is_not_mixed_with_them(capsys):
    reproduce("table_4_6", "--quick")
    cell = "select, length 2"
    planned = {"game": "set_select", "max_len": 2, "n_distractors": 4}
    assert stored("small_languages")["cell_flags"][cell] == planned
    capsys.readouterr()
    with mock.patch.dict(SMALL_LANGUAGES.departures, {("tuned", cell): {"temperature": 3.0}}):
        reproduce("--quick", "--report_only")
        assert "inconclusive" not in capsys.readouterr().out
        reproduce("table_4_6", "--quick", "--only_seeds=101")
    assert stored("small_languages")["seeds"] == [101]
    assert stored("small_languages")["cell_flags"][cell] == planned | {"temperature": 3.0}


def test_pupils_of_a_game_whose_setting_has_changed_decide_nothing():
    reproduce("figure_4_5", "--quick")
    unchanged = (QUICK / "report.html").read_text()
    with mock.patch.dict(SMALL_LANGUAGES.departures, {("tuned", "select, length 2"): {"lr": 0.5}}):
        reproduce("table_4_6", "--quick")
    assert "decide no claim" not in unchanged
    assert "decide no claim: senders, settled_senders." in (QUICK / "report.html").read_text()


def test_what_is_stored_of_a_printed_language_is_the_same_on_every_machine():
    described = SENDERS.cell_flags("thesis", is_quick=False)["printed (2)"]
    assert described == {"learner": "sender", "language": "table_4_4.csv"}


def test_findings_of_format_1_are_drawn_and_decide_nothing(capsys, monkeypatch, tmp_path):
    monkeypatch.undo()
    old = shutil.copytree(ROOT / "tests/data/format_1/reproduction", tmp_path / "old")
    reproduce("--report_only", "--out", str(old))
    assert "partly run" not in capsys.readouterr().out
    chains = json.loads((old / "data/set_chains-tuned.json").read_text())["cells"]
    last = np.mean([own["curve"]["topsim.euclidean+edit"][-1] for own in chains["plain play"]])
    assert f" {last:.3f} [" in (old / "tables/figure_4_6.md").read_text()


@pytest.mark.parametrize("is_quick", [False, True])
def test_all_the_real_budgets_fit_in_one_study(monkeypatch, tmp_path, is_quick):
    def plan_and_stop(cells, path, **_):
        raise InterruptedError(len(plan_runs(cells, path).runs))

    monkeypatch.undo()
    monkeypatch.setattr(running, "run_study", plan_and_stop)
    with pytest.raises(InterruptedError) as stop, (kept := Archive(tmp_path, is_quick)).claimed():
        running.Lab(kept, "").run(EXPERIMENTS, ["thesis", "tuned"])
    assert stop.value.args[0] > 50


def test_a_preset_runs_alone():
    reproduce("figure_4_7", "--quick", "--preset", "thesis")
    assert not (QUICK / "data").exists()


@pytest.mark.drawn
def test_the_kept_tables_and_the_manual_follow_from_the_kept_results(tmp_path, monkeypatch):
    monkeypatch.undo()
    shutil.copytree(KEPT / "data", tmp_path / "data")
    verdicts = report.write_report(Archive(tmp_path))
    for table in (KEPT / "tables").glob("*.md"):
        assert (tmp_path / "tables" / table.name).read_bytes() == table.read_bytes()
    manual = (ROOT / "docs" / "reproduction.md").read_text("utf-8")
    rows = [[cell.strip() for cell in line.split("|")[1:5]] for line in manual.splitlines()]
    assert all(list(row) in rows for row in verdicts.rows)
    main_verdicts = Counter(row[2] for row in verdicts.rows)
    headline = f"{main_verdicts['holds']} hold and [{main_verdicts['does not hold']} do not]"
    assert headline in " ".join((ROOT / "README.md").read_text("utf-8").split())


def test_a_departure_touches_one_setting_under_one_preset():
    thesis, tuned = (list(SMALL_LANGUAGES.cells(preset)) for preset in ("thesis", "tuned"))
    assert [own[0] for own in thesis if own not in tuned] == ["select, length 2"]
