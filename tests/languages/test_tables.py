import csv

import numpy as np
import pytest

from egg_numerals.errors import InputError
from egg_numerals.languages import PAD, Language, as_language, read_table, write_table

CLEAN = "A,B,message\n0,1,ab\n1,0,ba\n2,2,c\n"
SAVED_FORMS = {
    "semicolons": CLEAN.replace(",", ";"),
    "tabs": CLEAN.replace(",", "\t"),
    "byte-order mark": "\ufeff" + CLEAN,
    "windows": CLEAN.replace("\n", "\r\n"),
    "old mac": CLEAN.replace("\n", "\r"),
    "letter case": CLEAN.replace("message", "Message"),
    "empty rows": CLEAN.replace("\n", "\n\n,,\n"),
    "title": "One message, per set\nmessage,,\n\n" + CLEAN,
    "excel's hint": "sep=;\n" + CLEAN.replace(",", ";"),
    "padding": CLEAN.replace(",", " , "),
    "quotes": '"A","B","message"\n"0","1","ab"\n"1", "0", "ba"\n2,2,"c"',
    "trailing commas": CLEAN.replace("\n", ",,\n"),
    "decimals": "A,B,message\n0.0,1.0,ab\n1.0,0.0,ba\n2e0,+2,c\n",
    "index": ",A,B,message\n0,0,1,ab\n1,1,0,ba\n2,2,2,c\n",
    "pandas' index": "Unnamed: 0,A,B,message\n0,0,1,ab\n1,1,0,ba\n2,2,2,c\n",
    "notes": 'message,A,note,B\nab,0,"two\nlines",1\nba,1,,0\nc,2,3 cats,2\n',
}


@pytest.fixture
def read(tmp_path):
    def read(text, name="table.csv", **options):
        (tmp_path / name).write_bytes(text if isinstance(text, bytes) else text.encode())
        return read_table(tmp_path / name, **options)

    return read


@pytest.mark.parametrize("form", SAVED_FORMS)
def test_a_file_as_people_save_it_reads_like_a_clean_one(read, form):
    language = read(SAVED_FORMS[form])
    assert language.kinds == ("A", "B")
    assert language.meanings.tolist() == [[0, 1], [1, 0], [2, 2]]
    assert language.spelled() == ["a b", "b a", "c"]


def test_messages_stay_text(read):
    assert read("n,message\n1,007\n2,NA\n3,1e3\n4,\n").spelled("") == ["007", "NA", "1e3", ""]


def test_a_rule_for_the_symbols_is_obeyed(read):
    assert read("n,message\n1,a-b c\n2,d\n", separator="- ").lengths.tolist() == [3, 1]
    assert read("n,message\n1,a-b c\n2,d\n", separator="-").spelled("+") == ["a+b c", "d"]
    assert read("n,message\n1,12\n2,3\n", symbols="spaces").lengths.tolist() == [1, 1]
    assert read("n,message\n1,12\n2,3 45\n", symbols="characters").lengths.tolist() == [2, 3]


def test_columns_can_be_named_and_may_hold_categories(read):
    text = "id,Colour,n,said\n7,red,1,a\n8,blue,2,b\n"
    assert read(text, meaning_columns=["n"], message_column="said").meanings.tolist() == [[1], [2]]
    language = read(text, meaning_columns=["colour", "n"], message_column="said")
    assert language.meanings.tolist() == [["red", "1"], ["blue", "2"]]


def test_an_accented_letter_is_one_symbol_however_it_was_typed(read):
    assert read("n,message\n1,\u00e9\n2,e\u0301\n").messages.tolist() == [[0], [0]]


def test_another_encoding_can_be_named(read):
    assert read("n,message\n1,é\n".encode("utf-16"), encoding="utf-16").spelled() == ["é"]


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("", "is empty"),
        ("A,message\n", "has no rows"),
        ("A,B,word\n0,1,ab\n", "no header with a 'message' column.*'A,B,word'"),
        ("A,A,message\n0,1,a\n", "line 1: two columns are named 'A'"),
        ("A,message,Message\n0,a,b\n", "two columns are named 'Message'"),
        ("title\nA,message\n0,a\n\nl,b\n", "line 5: 'l' in column 'A' is not a number"),
        ("A,B,message\n0,1,a\n1,,b\n", "line 3: '' in column 'B' is not a number"),
        ("A,B,message\n0,1,a\n1,nan,b\n", "line 3: 'nan' in column 'B'"),
        ("A,B,message\n0,1,a\n1,1e999,b\n", "line 3: '1e999' in column 'B'"),
        ("A;B;message\n0;1,5;a\n1;2,5;b\n", "line 2: '1,5' in column 'B' is not a plain number"),
        (CLEAN + "3,3\n", "line 5: expected 3 cells, as on line 1, got 2"),
        (CLEAN + "3,3,1,2\n", "line 5: expected 3 cells, as on line 1, got 4"),
        (CLEAN + '3,3,"ab\n4,4,c\n', "line 5: .*check its quotes"),
        (CLEAN + "3,3," + "a" * 1_001, "line 5: .*limit of 1,000"),
        ("A,message\n1,a\n2,é\n".encode("cp1252"), "line 3: .*--encoding"),
    ],
)
def test_a_faulty_table_is_refused_with_the_cause(read, text, complaint):
    with pytest.raises(InputError, match=complaint) as refusal:
        read(text)
    assert "\n" not in str(refusal.value)


def test_too_many_rows_are_refused(read, monkeypatch):
    monkeypatch.setattr("egg_numerals.languages.formats.contents.MAX_MEANINGS", 2)
    with pytest.raises(InputError, match="more rows than the limit of 2"):
        read(CLEAN)


def test_json_lines_hold_text_or_lists(read):
    listed = '{"meaning": [0, 1], "message": [12]}\n\n{"message": [], "meaning": [1, 0]}\n'
    language = read(listed, "a.jsonl")
    assert language.meanings.tolist() == [[0, 1], [1, 0]]
    assert language.messages.tolist() == [[12], [PAD]]
    assert read(listed, "a.jsonl", meaning_columns=["meaning"]).kinds == ("meaning.0", "meaning.1")
    text = '{"n": 1, "message": "007"}\n{"n": 2, "message": 1e3}\n'
    assert read(text, "a.jsonl", symbols="characters").spelled("") == ["007", "1e3"]


@pytest.mark.parametrize(
    ("second_line", "complaint"),
    [
        ('{"n": 2, "message": [1', "not JSON"),
        ("[2, 1]", "expected an object"),
        ('{"message": [1]}', "column 'n' is not a number"),
        ('{"n": 2}', "no 'message' here"),
        ('{"n": 2, "message": "12"}', "not a list, like the other"),
        ('{"n": 2, "message": [[0, 1], [2, 3]]}', "not one-hot"),
        ('{"n": null, "message": [1]}', "is not a number"),
    ],
)
def test_a_faulty_json_line_is_named(read, second_line, complaint):
    with pytest.raises(InputError, match=f"line 2: .*{complaint}"):
        read('{"n": 1, "message": [1]}\n' + second_line, "a.jsonl")


def test_a_runs_language_reads_back_as_written(tmp_path):
    splits = np.array(["train", "test", "train"])
    language = Language(
        np.array([[0, 1], [1, 0], [2, 2]]), np.array([[12], [PAD], [3]]), splits=splits
    )
    path = tmp_path / "language.csv"
    write_table(language, path)
    assert path.read_text() == "A,B,message,split\n0,1,12,train\n1,0,,test\n2,2,3,train\n"
    (tmp_path / "config.json").write_text("{}")
    again = read_table(path)
    assert again.messages.tolist() == [[12], [PAD], [3]]
    assert again.splits.tolist() == splits.tolist()


def test_text_is_written_so_that_no_spreadsheet_runs_it(tmp_path):
    language = as_language([-0.1, 2.5, 3], [["=1+1", "a,b"], ['"'], ["@x"]])
    write_table(language, tmp_path / "a.csv")
    cells = [row[1] for row in csv.reader((tmp_path / "a.csv").read_text().splitlines())]
    assert not any(cell.startswith(("=", "@")) for cell in cells)
    again = read_table(tmp_path / "a.csv")
    assert (again.spelled(), again.meanings.tolist()) == (language.spelled(), [[-0.1], [2.5], [3]])
