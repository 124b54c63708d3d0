"""The reading and `--group_by`, through the command."""

import json

import pytest

from egg_numerals.cli import main
from egg_numerals.languages import read_languages, write_table
from egg_numerals.languages.numerals import positional_language
from egg_numerals.meanings import MeaningSpace

COUNTS = range(1, 25)
SYSTEMS = {
    "quinary": lambda n: f"{n // 5} {n % 5}",
    "strokes": lambda n: " ".join("|" * n),
    "names": lambda n: f"w{n}",
}


@pytest.fixture
def analyze(capsys):
    def run(*args):
        main(["analyze", *map(str, args)])
        text = capsys.readouterr().out
        return json.loads(text) if "--json" in args else text

    return run


@pytest.fixture
def table(tmp_path):
    def write(*lines):
        path = tmp_path / "table.csv"
        path.write_text("\n".join(lines), encoding="utf-8")
        return path

    return write


@pytest.fixture
def systems(table):
    rows = (f"{name},{n},{say(n)}" for n in COUNTS for name, say in SYSTEMS.items())
    return table("Language,number,message", *rows)


def test_analyze_gives_the_base(analyze, tmp_path):
    write_table(positional_language(MeaningSpace(1, 40), 7), tmp_path / "sevens.csv")
    assert analyze(tmp_path / "sevens.csv", "--json")["numerals"]["base"] == 7
    assert "The code is positional, in base 7." in analyze(tmp_path / "sevens.csv")


def test_other_meanings_get_a_reason_in_place_of_a_base(analyze, table):
    numerals = analyze(table("x,message", "0.5,a", "1.5,b", "2,c"), "--json")["numerals"]
    assert (numerals["base"], numerals["mean_length"]) == (None, None)
    assert "not counts" in numerals["notes"][0]


def test_each_group_is_analysed_as_if_it_stood_alone(analyze, systems, table):
    grouped = analyze(systems, "--group_by", "language", "--json")["languages"]
    assert list(grouped) == list(SYSTEMS)
    for name, say in SYSTEMS.items():
        alone = table("number,message", *(f"{n},{say(n)}" for n in COUNTS))
        expected = analyze(alone, "--symbols", "spaces", "--json")
        assert grouped[name]["numerals"]["sentences"] == expected["numerals"]["sentences"]
        assert grouped[name]["topsim"] == expected["topsim"]


def test_groups_are_listed_side_by_side(analyze, systems):
    lines = analyze(systems, "--group_by", "language", "--prior", "uniform").splitlines()
    assert "Topsim: euclidean+edit." in lines[6]
    rows = {name: cells for name, _, _, *cells in map(str.split, lines[2:5])}
    assert rows == {
        "quinary": ["positional", "5", "5", "2.000"],
        "strokes": ["tally", "-", "1", "12.500"],
        "names": ["holistic", "-", "24", "1.000"],
    }


def test_a_numeric_group_is_a_name_and_no_kind(table):
    languages = read_languages(table("seed,n,message", "07,1,ab", "7,1,c", "7,2,d"), "seed")
    assert {name: language.kinds for name, language in languages.items()} == {
        "07": ("n",),
        "7": ("n",),
    }
    assert (languages["7"].symbols, languages["7"].messages.tolist()) == (("c", "d"), [[0], [1]])


def test_the_end_symbol_applies_to_every_group(analyze, table):
    path = table("g,n,message", "x,1,a0b", "x,2,ab0", "y,1,0cc", "y,2,0dd")
    reports = analyze(path, "--group_by", "g", "--end_symbol", "0", "--json")["languages"]
    assert [report["max_length"] for report in reports.values()] == [2, 0]


def test_a_tables_text_cannot_drive_the_terminal(analyze, table):
    path = table("g,n,message", *(f"\x1b[2J,{n},\x1b[1m {n}" for n in COUNTS))
    for text in analyze(path, "--group_by", "g"), analyze(path, "--meaning_columns", "n"):
        assert "\x1b" not in text
        assert r"\x1b[" in text


@pytest.mark.parametrize(
    ("options", "error"),
    [
        (["--group_by", "tongue"], "has no column 'tongue'"),
        (["--group_by", "message"], "cannot group by 'message'"),
        (["--group_by", "n", "--meaning_columns", "n"], "cannot group by 'n'"),
        (["--group_by", "g"], "line 3: '' in column 'g' is empty"),
    ],
)
def test_a_bad_grouping_is_one_line(analyze, table, capsys, options, error):
    with pytest.raises(SystemExit, match="2"):
        analyze(table("g,n,message", "x,1,a", ",2,b"), *options)
    (line,) = capsys.readouterr().err.splitlines()
    assert error in line
