import re
import shutil
from statistics import fmean

import pytest
import tiny
from reports.pages import Parsed
from scipy import stats
from studies.studying import BASE

from egg_numerals.cli import main
from egg_numerals.languages import Language
from egg_numerals.meanings import MeaningSpace
from egg_numerals.reports.run_page import run_page
from egg_numerals.results import RunFolder
from egg_numerals.studies.grids import Cell
from egg_numerals.studies.runner import run_study
from egg_numerals.studies.study_page import study_page

pytestmark = pytest.mark.drawn

HOSTILE = r'<img src=x onerror="y">$\bad{$'
SPOKEN = {"language", "distances"}
LEARNT = {"accuracy", "loss", "accuracy_by_count"}
CHAINED = {"topsim_by_generation", "accuracy_by_generation", "topsim_bands"}


def report(*arguments):
    main(["report", *map(str, arguments)])


@pytest.fixture(scope="module")
def chains(tmp_path_factory):
    flags = BASE | tiny.CHAIN
    cells = [
        Cell("set_select", flags, {"name": HOSTILE}, [0, 1]),
        Cell("set_select", flags | {"callback": ["os.getcwd"]}, {"name": "broken"}, [0]),
    ]
    return run_study(cells, tmp_path_factory.mktemp("chains"), workers=1)


@pytest.fixture
def folder(chains, tmp_path):
    return RunFolder(shutil.copytree(chains.runs[0].folder.path, tmp_path / "run"))


@pytest.mark.parametrize(
    ("game", "flags", "figures"),
    [
        ("set_reconstruct", {"estimator": "none"}, LEARNT),
        ("set_reconstruct", {"n_kinds": 6, "max_count": 1, "head": "count"}, LEARNT | SPOKEN),
        ("set_select", {"n_kinds": 1, "max_count": 2, "split": "none"}, LEARNT | SPOKEN),
        ("set_select", {"variable_length": True, "vocab_size": 2, "max_len": 1}, LEARNT | SPOKEN),
        ("set_select", {"representation": "image", "max_count": 3}, LEARNT | SPOKEN),
        ("set_select", {"validation_freq": 0}, LEARNT | SPOKEN),
        ("set_select", tiny.CHAIN | {"control": True}, LEARNT | SPOKEN | CHAINED),
    ],
)
def test_every_kind_of_run_ends_with_a_page(tmp_path, game, flags, figures):
    folder = tiny.run(tmp_path, game, **flags)
    written, page = folder.report_path.read_text(), run_page(folder, folder.summary())
    assert written == page.html()
    by_count = {acc for own in folder.summary()["acc_by_count"].values() for acc in own} - {None}
    is_mute = "language" in figures and len(set(folder.language().spelled())) == 1
    empty = {*["accuracy_by_count"] * (len(by_count) == 1), *["distances"] * is_mute}
    assert page.figures().keys() == figures - empty
    Parsed(written).assert_self_contained()
    assert Parsed(written).after("train_acc") == f"{folder.summary()['train_acc']:.3f}"


def test_a_runs_charts_hold_its_records(folder):
    figures, records = run_page(folder, folder.summary()).figures(), folder.records()
    drawn = {name: {s.name: s for s in figures[name][0].series} for name in LEARNT | CHAINED}
    ends = [record for record in records if record["mode"] == "language"]
    checks = [r["acc"] for r in records if r["mode"] == "validation" and r["generation"] == 3]
    assert (drawn["accuracy"]["validation"].x, drawn["accuracy"]["validation"].mean) == (
        [2, 4],
        checks,
    )
    assert drawn["topsim_bands"]["below 0.2"].mean == [r["topsim_bands"]["below 0.2"] for r in ends]
    assert drawn["accuracy_by_generation"]["held out"].mean == [r["test_acc"] for r in ends]
    assert drawn["accuracy_by_count"]["trained on"].mean == ends[-1]["acc_by_count"]["train"]


def test_the_page_reads_the_numerals_and_keeps_symbols_as_text(folder):
    counts = MeaningSpace(1, 99).counts
    language = Language(counts, counts // [10, 1] % 10, (HOSTILE, *"123456789"))
    page = Parsed(run_page(folder, folder.summary(), language).html())
    assert page.after("The language") == "The code is positional, in base 10."
    assert HOSTILE in page.texts
    page.assert_self_contained()


def test_a_studys_page_has_bands_over_its_seeds_and_lists_failures(chains):
    page = study_page(chains)
    panel = next(
        chart for chart in page.figures()["accuracy_by_generation"] if "held" in chart.title
    )
    ends = [run.summary["test_acc"] for run in chains.runs[:2]]
    interval = stats.ttest_1samp(ends, 0).confidence_interval()
    assert panel.series[0].arrays()[:, -1] == pytest.approx([3, fmean(ends), *interval])
    parsed = Parsed(page.html())
    parsed.assert_self_contained()
    assert f"{HOSTILE} name" in parsed.texts
    assert "not an EGG callback" in parsed.after("name=broken, seed 0")


def test_other_languages_stand_beside_ours(folder, tmp_path):
    (tmp_path / "others.csv").write_text(
        "language,number,message\n<i>,1,a\n<i>,2,a a\nwords,1,one\nwords,2,two\n"
    )
    report(
        folder.path,
        "--beside",
        tmp_path / "others.csv",
        "--group_by=language",
        "--symbols=spaces",
        "--no_figures",
    )
    texts = Parsed(folder.report_path.read_text()).texts
    # Counts 1 and 2 are needed 4 to 1, so a tally's mean length is 0.8 + 0.2 * 2.
    assert texts[texts.index("mean length") + 1 :][:8] == [
        "<i>",
        "2",
        "1",
        "1.200",
        "words",
        "2",
        "2",
        "1.000",
    ]


def test_figures_are_saved_as_png_and_pdf(tmp_path):
    folder = tiny.run(tmp_path / "run", max_count=3)
    report(folder.path, "--out", tmp_path / "paper")
    saved = {path.name: path.read_bytes()[:4] for path in tmp_path.glob("paper/report-figures/*")}
    assert saved == {
        f"{name}.{kind}": start
        for name in LEARNT | SPOKEN
        for kind, start in (("png", b"\x89PNG"), ("pdf", b"%PDF"))
    }


def test_an_unfinished_run_shows_its_curves_so_far(folder):
    for name in ("summary.json", "language.csv", "report.html"):
        (folder.path / name).unlink()
    report(folder.path, "--no_figures")
    assert {"This run has not finished.", "Loss"} <= {*Parsed(folder.report_path.read_text()).texts}


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["absent"], "there is no folder absent"),
        (["empty"], "holds no study.json"),
        (["run", "--out", "."], "report.html, which this command did not write"),
        (["run", "--group_by", "language"], "--beside"),
        (["run", "--beside", "two.csv"], "give --group_by"),
        (["run", "--beside", "half.csv"], "half.csv.*whole numbers"),
    ],
)
def test_bad_input_is_refused(folder, tmp_path, monkeypatch, capsys, arguments, cause):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "empty").mkdir()
    (tmp_path / "report.html").write_text("mine")
    (tmp_path / "two.csv").write_text("language,number,message\na,1,x\nb,1,y\n")
    (tmp_path / "half.csv").write_text("number,message\n0.5,x\n")
    before = tiny.contents(tmp_path)
    with pytest.raises(SystemExit, match="2"):
        report(*arguments)
    assert re.search(cause, capsys.readouterr().err)
    assert tiny.contents(tmp_path) == before


def test_a_users_own_figures_are_not_overwritten(folder, tmp_path, capsys):
    mine = tmp_path / "paper" / "report-figures" / "accuracy.png"
    mine.parent.mkdir(parents=True)
    mine.write_text("mine")
    with pytest.raises(SystemExit, match="2"):
        report(folder.path, "--out", tmp_path / "paper")
    assert "accuracy.png, which this command did not write" in capsys.readouterr().err
    assert mine.read_text() == "mine"
