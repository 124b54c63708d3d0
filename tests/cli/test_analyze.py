import json
import shutil
import subprocess
import sys
from pathlib import Path

import metric_oracles as oracle
import numpy as np
import pytest
import tiny
import torch

from egg_numerals.cli import main
from egg_numerals.engine import builtin, core
from egg_numerals.languages import Language, read_languages, read_table, write_table
from egg_numerals.languages.numerals import positional_language
from egg_numerals.meanings import MeaningSpace

TABLE_4_2 = oracle.PRINTED / "table_4_2.csv"
COUNTS = torch.tensor(MeaningSpace(2, 5).counts)
SYSTEMS = {
    "quinary": lambda n: f"{n // 5} {n % 5}",
    "strokes": lambda n: " ".join("|" * n),
    "names": lambda n: f"w{n}",
}


@pytest.fixture
def analyze(capsys):
    def analyze(*arguments):
        main(["analyze", *map(str, arguments)])
        output = capsys.readouterr().out
        return json.loads(output) if "--json" in arguments else output

    return analyze


@pytest.fixture
def refusal(capsys):
    def refusal(*arguments):
        with pytest.raises(SystemExit) as ending:
            main(list(map(str, arguments)))
        output, errors = capsys.readouterr()
        assert (ending.value.code, output, errors.count("\n")) == (2, "", 1)
        return errors

    return refusal


@pytest.fixture
def table(tmp_path):
    def table(text):
        (tmp_path / "table.csv").write_text(text, encoding="utf-8")
        return tmp_path / "table.csv"

    return table


def save_interaction(path, engine=core):
    """A perfect language, then the end symbol, junk, and the end symbol that EGG appends."""
    junk = torch.randint(7, (35, 3), generator=torch.Generator().manual_seed(0))
    zeros = torch.zeros(35, 1, dtype=torch.long)
    message = torch.cat([COUNTS + 1, zeros, junk, zeros], dim=1)
    lengths = torch.full((35,), 3)
    torch.save(engine.Interaction(COUNTS, None, COUNTS[:, 0], {}, message, None, lengths, {}), path)
    return path


def in_new_process(path, absent_module):
    check = f"main(['analyze', sys.argv[1], '--json']); assert {absent_module!r} not in sys.modules"
    script = f"import sys; from egg_numerals.cli import main; {check}"
    command = [sys.executable, "-c", script, str(path)]
    return json.loads(subprocess.check_output(command, cwd=Path(__file__).parents[2]))


def test_a_table_gets_the_four_scores_without_importing_torch():
    report = in_new_process(TABLE_4_2, absent_module="torch")
    assert report["n_meanings"] == 35
    expected = {
        "hamming+edit": 0.304312,
        "hamming+bleu": 0.323287,
        "euclidean+edit": 0.655758,
        "euclidean+bleu": 0.713748,
    }
    assert report["topsim"] == pytest.approx(expected, abs=1e-6)
    assert report["mantel"]["hamming+edit"]["p_value"] == 0.001


def test_distances_and_correlation_can_be_chosen(analyze):
    flags = "--meaning_distance euclidean --bleu_weights 0.9,0.1 --correlation pearson --json"
    report = analyze(TABLE_4_2, *flags.split())
    expected = {"euclidean+edit": 0.644721, "euclidean+bleu": 0.683398}
    assert report["topsim"] == pytest.approx(expected, abs=1e-6)


def test_the_published_concept_test_goes_by_name(analyze):
    assert "0.3314  p = 0.00507" in analyze(TABLE_4_2, "--concept_test", "published")


def test_two_kinds_are_drawn_as_in_the_thesis(analyze):
    lines = analyze(TABLE_4_2).splitlines()
    start = lines.index("Messages") + 1
    assert lines[start : start + 3] == [
        "      0A    1A    2A    3A    4A    5A",
        "  0B        txtt  txzt  xtzz  xzzz  xxvx",
        "  1B  ttxt  ttxz  tzzz  ztzv  zzvz  vzxv",
    ]


def test_a_files_text_cannot_drive_the_terminal(analyze, table):
    output = analyze(table("A\x1b[2J,B,message\n0,1,\x1b[31m x\n1,0,[bold] y\n1,1,z\n"))
    assert "\x1b" not in output
    assert r"\x1b[31m x" in output
    assert "[bold] y" in output


@pytest.mark.parametrize("message", ["aa", ""])
def test_a_constant_language_is_null_with_the_reason(analyze, table, message):
    path = table("A,B,message\n" + "".join(f"{a},{b},{message}\n" for a, b in COUNTS.tolist()))
    report = analyze(path, "--json")
    assert set(report["topsim"].values()) == {None}
    assert report["undefined"]["hamming+edit"] == "every message is the same"
    assert report["posdis"] is None
    assert "undefined: every message is the same" in analyze(path)


def test_repeated_rows_do_not_inflate_topsim(analyze, table):
    header, *rows = TABLE_4_2.read_text().splitlines(keepends=True)
    path = table(header + "".join(rows * 4))
    report = analyze(path, "--json")
    assert (report["n_meanings"], report["n_rows"]) == (35, 140)
    assert report["topsim"]["hamming+edit"] == pytest.approx(0.304312, abs=1e-6)
    assert analyze(path, "--keep_repeats", "--json")["topsim"]["hamming+edit"] > 0.35


def test_categories_have_a_hamming_score_only(analyze, table):
    path = table("colour,shape,message\nred,box,ax\nred,ball,ay\nblue,box,bx\nblue,ball,by\n")
    report = analyze(path, "--meaning_columns", "colour,shape", "--json")
    assert (report["topsim"]["hamming+edit"], report["posdis"]) == (1, 1)
    assert "categories" in report["undefined"]["euclidean+edit"]


def test_an_estimate_and_a_subsample_say_so(analyze, tmp_path):
    write_table(oracle.noisy_language(MeaningSpace(3, 27), seed=0), tmp_path / "large.csv")
    flags = "--meaning_distance hamming --message_distance edit --permutations 9"
    output = analyze(tmp_path / "large.csv", *flags.split())
    assert "estimate, 95% interval" in output
    assert "on a subsample of 300 meanings" in output


def test_a_run_reads_back_as_written(analyze, tmp_path):
    counts = COUNTS.numpy()
    write_table(Language(counts, np.arange(10, 45)[:, None]), tmp_path / "language.csv")
    shutil.copy(Path(__file__).parents[1] / "data/format_1/finished/config.json", tmp_path)
    for source in (tmp_path, tmp_path / "language.csv"):
        report = analyze(source, "--json")
        assert (report["n_symbols"], report["max_length"]) == (35, 1)


def test_a_table_can_have_an_end_symbol(analyze, table):
    path = table("A,B,message\n0,0,ax.q\n0,1,ay.\n1,0,bx.rrr\n1,1,by.q\n")
    assert analyze(path, "--end_symbol", ".", "--json")["topsim"]["hamming+edit"] == 1


def test_a_saved_interaction_is_read_without_egg(tmp_path):
    report = in_new_process(save_interaction(tmp_path / "interaction_gpu0"), absent_module="egg")
    assert (report["topsim"]["hamming+edit"], report["max_length"]) == (1, 2)


def test_an_interactions_field_and_length_can_be_chosen(analyze, tmp_path):
    path = save_interaction(tmp_path / "logs.pt", builtin)
    report = analyze(path, "--meaning_field", "labels", "--fixed_length", "--json")
    assert (report["n_meanings"], report["max_length"]) == (6, 7)


def test_pickled_code_is_not_run(refusal, tmp_path):
    class MakesAFile:
        def __reduce__(self):
            return Path.touch, (tmp_path / "ran",)

    torch.save(MakesAFile(), tmp_path / "logs")
    assert "could run code" in refusal("analyze", tmp_path / "logs")
    assert not (tmp_path / "ran").exists()


def test_other_saved_files_are_refused(refusal, tmp_path):
    torch.save({"weight": torch.ones(1)}, tmp_path / "checkpoint.pt")
    assert "holds a dict" in refusal("analyze", tmp_path / "checkpoint.pt")
    path = save_interaction(tmp_path / "logs.pt")
    assert "--symbols does not apply" in refusal("analyze", path, "--symbols", "spaces")
    path.write_bytes(path.read_bytes()[:500])
    assert "damaged" in refusal("analyze", path)
    assert "no run folders" in refusal("analyze", tmp_path)


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        ((), "COMMAND"),
        (("analyse",), "invalid choice: 'analyse'"),
        (("analyze",), "required: SOURCE"),
        (("analyze", "absent.csv"), "cannot read absent.csv"),
        (("analyze", "book.ods"), "save it as .xlsx or CSV"),
        (("analyze", TABLE_4_2, "--nope"), "unrecognized arguments: --nope"),
        (("analyze", TABLE_4_2, "--permutations", "-1"), "whole number"),
        (("analyze", TABLE_4_2, "--bleu_weights", "half"), "numbers and commas"),
        (("analyze", TABLE_4_2, "--meaning_distance", "edit"), "unknown meaning distance"),
        (("analyze", TABLE_4_2, "--meaning_columns", "A,C"), "no column 'C'"),
        (("analyze", TABLE_4_2, "--encoding", "latin-99"), "unknown encoding"),
        (("analyze", TABLE_4_2, "--meaning_field", "x"), "does not apply"),
        (("analyze", TABLE_4_2, "--permutations", 10**10), "over the limit of 100,000"),
    ],
)
def test_bad_input_gets_one_line_and_status_2(refusal, arguments, complaint):
    assert complaint in refusal(*arguments)


@pytest.fixture
def systems(table):
    rows = (f"{name},{n},{say(n)}" for n in range(1, 25) for name, say in SYSTEMS.items())
    return table("\n".join(["Language,number,message", *rows]))


def test_analyze_gives_the_base(analyze, tmp_path):
    write_table(positional_language(MeaningSpace(1, 40), 7), tmp_path / "sevens.csv")
    assert analyze(tmp_path / "sevens.csv", "--json")["numerals"]["base"] == 7
    assert "The code is positional, in base 7." in analyze(tmp_path / "sevens.csv")


def test_other_meanings_get_a_reason_in_place_of_a_base(analyze, table):
    numerals = analyze(table("x,message\n0.5,a\n1.5,b\n2,c"), "--json")["numerals"]
    assert (numerals["base"], numerals["mean_length"]) == (None, None)
    assert "not counts" in numerals["notes"][0]


def test_each_group_is_analysed_as_if_it_stood_alone(analyze, systems, table):
    grouped = analyze(systems, "--group_by", "language", "--symbols", "spaces", "--json")[
        "languages"
    ]
    assert list(grouped) == list(SYSTEMS)
    for name, say in SYSTEMS.items():
        alone = table("number,message\n" + "".join(f"{n},{say(n)}\n" for n in range(1, 25)))
        expected = analyze(alone, "--symbols", "spaces", "--json")
        assert grouped[name]["numerals"]["sentences"] == expected["numerals"]["sentences"]
        assert grouped[name]["topsim"] == expected["topsim"]


def test_groups_are_listed_side_by_side(analyze, systems):
    lines = analyze(
        systems, "--group_by", "language", "--prior=uniform", "--symbols=spaces"
    ).splitlines()
    assert "Topsim: euclidean+edit." in lines[6]
    rows = {name: cells for name, _, _, *cells in map(str.split, lines[2:5])}
    assert rows == {
        "quinary": ["positional", "5", "5", "2.000"],
        "strokes": ["tally", "-", "1", "12.500"],
        "names": ["holistic", "-", "24", "1.000"],
    }


def test_a_numeric_group_is_a_name_and_no_kind(table):
    languages = read_languages(table("seed,n,message\n07,1,ab\n7,1,c\n7,2,d"), "seed")
    assert {name: language.kinds for name, language in languages.items()} == {
        "07": ("n",),
        "7": ("n",),
    }
    assert (languages["7"].symbols, languages["7"].messages.tolist()) == (("c", "d"), [[0], [1]])


def test_the_end_symbol_applies_to_every_group(analyze, table):
    path = table("g,n,message\nx,1,a0b\nx,2,ab0\ny,1,0cc\ny,2,0dd")
    reports = analyze(path, "--group_by", "g", "--end_symbol", "0", "--json")["languages"]
    assert [report["max_length"] for report in reports.values()] == [2, 0]


def test_names_and_words_cannot_drive_the_terminal(analyze, table):
    path = table("g,n,message\n" + "".join(f"\x1b[2J,{n},\x1b[1m {n}\n" for n in range(1, 25)))
    for text in analyze(path, "--group_by", "g"), analyze(path, "--meaning_columns", "n"):
        assert "\x1b" not in text
        assert r"\x1b[" in text


@pytest.mark.parametrize(
    ("second_name", "options", "error"),
    [
        ("y", ["--group_by", "tongue"], "has no column 'tongue'"),
        ("y", ["--group_by", "message"], "cannot group by 'message'"),
        ("y", ["--group_by", "n", "--meaning_columns", "n"], "cannot group by 'n'"),
        ("", ["--group_by", "g"], "line 3: '' in column 'g' is empty"),
        ("Xy", ["--group_by", "g"], "line 3: 'Xy' in column 'g' is nearly 'xy'"),
    ],
)
def test_a_bad_grouping_is_refused(refusal, table, second_name, options, error):
    assert error in refusal("analyze", table(f"g,n,message\nxy,1,a\n{second_name},2,b"), *options)


def test_an_end_symbol_that_no_message_holds_is_pointed_out(analyze, table):
    path = table("n,message\n1,ab\n2,c")
    note = "No message holds the end symbol '0'. The symbols are a, b, c."
    assert analyze(path, "--end_symbol", "0", "--json")["notes"] == [note]
    assert note in analyze(path, "--end_symbol", "0")


def test_columns_that_are_left_out_are_named(analyze, table):
    path = table("id,n,loss,message\n7,1,0.5,ab\n8,2,0.1,c")
    assert analyze(path, "--json")["left_out"] == ["id", "loss"]
    assert "columns left out  id, loss" in analyze(path)


def test_messages_alone_get_the_scores_that_need_no_meanings(analyze, table):
    report = analyze(table("message\nab\nab\nc\nd"), "--json")
    assert (report["message_entropy"], report["n_symbols"], report["n_rows"]) == (1.5, 4, 4)
    for name in ("hamming+edit", "euclidean+edit", "mutual_information", "posdis", "orthogonality"):
        assert report["undefined"][name] == "the messages have no meanings"
    assert report["numerals"]["code"] is None


@pytest.mark.parametrize("name", ["rated.csv", "rated.npy"])
def test_a_file_of_distances_stands_for_a_distance(analyze, tmp_path, name):
    counts = read_table(TABLE_4_2).meanings
    distances = np.linalg.norm(counts[:, None] - counts, axis=2)
    np.savetxt(tmp_path / "rated.csv", distances, delimiter=",")
    np.save(tmp_path / "rated.npy", distances)
    report = analyze(TABLE_4_2, "--meaning_distance", tmp_path / name, "--json")
    assert report["topsim"][f"{tmp_path / name}+edit"] == pytest.approx(0.655758, abs=1e-6)


def test_a_pipe_in_a_code_page_without_the_symbols_gets_the_report(table):
    path = table("A,B,message\n0,0,一二\n0,1,一三\n1,0,四二")
    done = tiny.python("-m", "egg_numerals", "analyze", path, PYTHONIOENCODING="cp1252")
    assert "Numerals" in done.stdout, done.stderr
