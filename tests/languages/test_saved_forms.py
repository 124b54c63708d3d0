"""Random languages, written in each form that people save, read back as they were."""

import csv
import gzip
import json
import shutil
import zipfile
from itertools import product

import numpy as np
import openpyxl
import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st

from egg_numerals.errors import InputError
from egg_numerals.languages import PAD, Language, formats, read_languages, read_table, write_table

MESSAGE_FORMS = {
    "spaces": lambda m: " ".join(map(str, m)),
    "commas": lambda m: ",".join(map(str, m)),
    "commas and spaces": lambda m: ", ".join(map(str, m)),
    "dashes": lambda m: "-".join(map(str, m)),
    "bars": lambda m: "|".join(map(str, m)),
    "underscores": lambda m: "_".join(map(str, m)),
    "list": str,
    "tuple": lambda m: str(tuple(m)),
    "list of text": lambda m: str(list(map(str, m))),
    "list of NumPy's numbers": lambda m: str(list(np.array(m))),
    "list of tensors": lambda m: str(list(torch.tensor(m))),
    "array": lambda m: str(np.array(m)),
    "array of floats": lambda m: repr(np.array(m, dtype=np.float32)),
    "tensor": lambda m: str(torch.tensor([m])),
    "tensor on a GPU": lambda m: f"tensor({m}, device='cuda:0')",
    "padded list": lambda m: str([*m, -1, -1]),
    "padded text": lambda m: " ".join(map(str, [*m, -1])),
    "one-hot": lambda m: str(np.eye(40)[m].tolist()),
}
MEANING_FORMS = {
    "columns": lambda a, b, row: {"A": a, "B": b},
    "floats": lambda a, b, row: {"A": float(a), "B": float(b)},
    "bookkeeping": lambda a, b, row: {
        "index": row,
        "A": a,
        "B": b,
        "epoch": 3,
        "test_loss": row / 7,
    },
    "a gloss": lambda a, b, row: {"A": a, "B": b, "gloss": f"{a} cats and {b} dogs"},
    "list": lambda a, b, row: {"meaning": [a, b], "level": row % 2},
    "array": lambda a, b, row: {"thing": str(np.array([a, b], dtype=float))},
    "bare vector": lambda a, b, row: {"thing": f"{a} {b}"},
    "one-hot": lambda a, b, row: {"input": np.eye(4, dtype=int)[[a, b]].ravel().tolist()},
    "one-hot columns": lambda a, b, row: {f"x{n}": int(n in (a, 4 + b)) for n in range(8)},
    "a dict": lambda a, b, row: {"thing": str({"b": b, "a": a})},
    "a game's log": lambda a, b, row: {"input": [a, b], "label": a, "output": [b, a], "max_len": 4},
    "dummies": lambda a, b, row: {"A": a} | {f"B_{n}": n == b for n in range(4)},
}
MEANINGS = list(product(range(4), repeat=2))


def write_csv(path, records, delimiter=",", header=True, opener=open):
    with opener(path, "wt", newline="") as file:
        writer = csv.DictWriter(file, records[0], delimiter=delimiter)
        if header:
            writer.writeheader()
        writer.writerows(records)


def write_workbook(path, records):
    workbook = openpyxl.Workbook()
    workbook.active.append(["About these data"])
    sheet = workbook.create_sheet()
    for row in (["A title"], [], list(records[0]), *(own.values() for own in records)):
        sheet.append([str(cell) if isinstance(cell, list) else cell for cell in row])
    workbook.save(path)


FILE_FORMS = {
    "a.csv": write_csv,
    "a.tsv": lambda path, records: write_csv(path, records, "\t"),
    "semicolons.csv": lambda path, records: write_csv(path, records, ";"),
    "a.csv.gz": lambda path, records: write_csv(path, records, opener=gzip.open),
    "a.jsonl": lambda path, records: path.write_text("\n".join(map(json.dumps, records))),
    "a.json": lambda path, records: path.write_text(json.dumps(records, indent=1)),
    "columns.json": lambda path, records: path.write_text(
        json.dumps({name: [own[name] for own in records] for name in records[0]})
    ),
    "by_index.json": lambda path, records: path.write_text(json.dumps(dict(enumerate(records)))),
    "parts.json": lambda path, records: path.write_text(
        json.dumps({"config": {"lr": 1}, "train": records[:9], "test": records[9:]})
    ),
    "a.xlsx": write_workbook,
}


def random_messages(seed):
    rng = np.random.default_rng(seed)
    shortest, vocab_size = rng.integers(1, 4), rng.choice([4, 10, 40])
    lengths = rng.integers(shortest, 4, len(MEANINGS)) + (np.arange(len(MEANINGS)) % 4 > 0)
    return [rng.integers(1, vocab_size, length).tolist() for length in lengths]


def symbols_of(language):
    return [list(map(int, text.split())) for text in language.spelled()]


@pytest.mark.parametrize("message_form", MESSAGE_FORMS)
@settings(derandomize=True, max_examples=25, deadline=None, database=None)
@given(
    st.integers(0, 10**6), st.sampled_from(list(MEANING_FORMS)), st.sampled_from(list(FILE_FORMS))
)
def test_a_language_reads_back_in_every_form(tmp_path_factory, message_form, seed, meaning, file):
    messages, path = random_messages(seed), tmp_path_factory.getbasetemp() / file
    records = [
        MEANING_FORMS[meaning](*MEANINGS[row], row) | {"message": MESSAGE_FORMS[message_form](own)}
        for row, own in enumerate(messages)
    ]
    FILE_FORMS[file](path, records)
    language = read_table(path)
    assert symbols_of(language) == messages
    assert language.meanings.tolist() == list(map(list, MEANINGS))


def test_arrays_and_a_table_with_no_header_read_back(tmp_path):
    messages = random_messages(0)
    padded = np.array([own + [PAD] * (4 - len(own)) for own in messages])
    np.savez(tmp_path / "a.npz", meanings=MEANINGS, messages=padded, loss=np.zeros(16))
    np.savez(tmp_path / "b.npz", x=np.eye(4)[np.array(MEANINGS)], message=list(map(str, messages)))
    rows = [{"A": a, "B": b, "m": own} for (a, b), own in zip(MEANINGS, messages, strict=True)]
    write_csv(tmp_path / "a.csv", rows, header=False)
    languages = [read_table(tmp_path / name) for name in ("a.npz", "b.npz")]
    for language in (*languages, read_table(tmp_path / "a.csv", no_header=True)):
        assert symbols_of(language) == messages
        assert language.meanings.tolist() == list(map(list, MEANINGS))
    assert languages[0].left_out == ("loss",)


@settings(derandomize=True, max_examples=150, deadline=None, database=None)
@given(
    st.integers(0, 10**6), st.sampled_from([0, 10]), st.integers(1, 3), st.booleans(), st.booleans()
)
def test_what_we_write_is_never_misread(tmp_path_factory, seed, lowest, width, varies, has_splits):
    rng, run = np.random.default_rng(seed), tmp_path_factory.mktemp("run")
    messages = rng.integers(lowest, lowest + rng.choice([3, 80]), (16, width))
    if varies:
        messages[np.arange(width) >= rng.integers(0, width + 1, (16, 1))] = PAD
    splits = np.array(["train"] * 16) if has_splits else None
    language = Language(np.array(MEANINGS), messages, splits=splits)
    (run / "generations" / "0001").mkdir(parents=True)
    (run / "config.json").touch()
    write_table(language, own := run / "generations" / "0001" / "language.csv")
    if has_splits:
        assert read_table(own).spelled() == language.spelled()
    try:
        assert read_table(shutil.copy(own, run / "copy.csv")).spelled() == language.spelled()
    except InputError as refusal:
        assert "--symbols spaces" in str(refusal) or "--fixed_length" in str(refusal)


def table(messages, **columns):
    columns = columns or {"n": range(len(messages))}
    return [
        dict(zip([*columns, "message"], row, strict=True))
        for row in zip(*columns.values(), messages, strict=True)
    ]


WORDS = [a + b for a in "ptkm" for b in "aeio"]
SPACED = [" ".join(word) for word in WORDS]
A, B = zip(*MEANINGS, strict=True)


@pytest.mark.parametrize(
    ("records", "complaint"),
    [
        (table([*WORDS[:9], "k e"]), "line 11: 'k e'.*only 1 of 10.*--symbols characters"),
        (table([*SPACED[:9], "ke"]), "line 11: 'ke'.*is not divided"),
        (table([f"{n} 30 5" for n in range(15)] + ["330 5"]), "line 17: '330 5'.*lack a separator"),
        (table(["7", "12", "103"]), "--symbols spaces.*--symbols characters"),
        (table(["12.0", "13.0"]), "--symbols spaces.*--symbols characters"),
        (table(["w1", "w2", "w13"]), "--symbols spaces.*--symbols characters"),
        (
            table(["vingt et un", "vingt-deux"]),
            "--separator='-', --symbols spaces or --separator='- '",
        ),
        (table(["a_b", "a_c", "d_b"]), "--separator='_', --symbols characters"),
        (table(["[1, 2]", "[3, 4", "[5, 6]"]), "line 3: .*not a list"),
        (table([*WORDS, "[p, a]"]), "line 18: .*is a list"),
        (table(["[1 2 ... 8 9]", "[1]"]), "line 2: .*left symbols out"),
        (table(["[0.3, 0.9]", "[1]"]), "line 2: .*fractions"),
        (table([*WORDS, "nan"]), "line 18: .*missing value"),
        (table(["3-5", "2024-03-05 00:00:00"]), "line 3: .*is a date"),
        (table([[n % 3, n % 2, 0] for n in range(9)]), "--end_symbol 0.*--fixed_length"),
        (
            table(WORDS, A=A, B=B, weight=range(16)),
            "--meaning_columns A,B, --meaning_columns weight",
        ),
        (table(WORDS, seed=A, B=B), "--group_by seed.*--meaning_columns B"),
        (table(WORDS, step=A, B=B), "--group_by step"),
        (table(WORDS, row=A, col=B), "--meaning_columns row,col"),
        (table(WORDS, **{"Participant ID": A}, B=B), "--group_by 'Participant ID'"),
        (table(WORDS, A=A, B=B, C=np.add(A, B), big=[True, False] * 8), "a sample.*A,B,C,big"),
        (table([[1 + n % 3] * (1 + n % 4) + [0] * (3 - n % 4) for n in range(9)]), "padded"),
        (table(WORDS[:3], x=["25 " * 40 + "nan", "26 " * 41, "27 " * 41]), "line 2: .*vector"),
        (table(WORDS, language=["xy", "yz"] * 8, A=A), "--group_by language"),
        (table(WORDS[:3], colour=["red", "Red", "tan"]), "line 3: 'Red'.*nearly 'red'"),
        (table(WORDS[:3], colour=["red", "", "tan"]), "line 3: '' in column 'colour' is empty"),
        (table([*WORDS[:2], ""], colour=["red", "tan", "Total"]), "line 4: .*sum up the rows"),
        (table(WORDS[:2], x=[["red", 1], ["RED", 2]]), "line 3: .*nearly 'red'"),
        (table(["pa\x1b", "pe"]), "line 2: .*control character"),
        (table(WORDS[:3], x=[[1, 2], [1, 3], [1]]), "line 4: .*vector of 2"),
    ],
)
def test_what_has_two_readings_or_none_is_refused(tmp_path, records, complaint):
    write_csv(tmp_path / "a.csv", records)
    with pytest.raises(InputError, match=complaint):
        read_table(tmp_path / "a.csv")


@pytest.mark.parametrize(
    ("messages", "lengths"),
    [
        (["012", "340"], [3, 3]),
        (["12", "34"], [2, 2]),
        (["|", "||", "|||"], [1, 2, 3]),
        (["()", "(()", ")(", "(a)"], [2, 3, 2, 3]),
        (["-1 2", "3 -4"], [2, 2]),
        (["-1,2", "3,-4"], [2, 2]),
        (["a;b;", "c;"], [2, 1]),
        (["one", "two", "ten one", "ten two"], [1, 1, 2, 2]),
    ],
    ids=str,
)
def test_marks_are_symbols_where_they_cannot_be_separators(tmp_path, messages, lengths):
    write_csv(tmp_path / "a.csv", table(messages))
    assert read_table(tmp_path / "a.csv").lengths.tolist() == lengths


def test_each_language_of_a_table_divides_in_its_own_way(tmp_path):
    write_csv(
        tmp_path / "a.csv", table(WORDS + SPACED, who=[*"x" * 16, *"y" * 16], A=A * 2, B=B * 2)
    )
    assert [own.spelled() for own in read_languages(tmp_path / "a.csv", "who").values()] == [
        SPACED
    ] * 2


def test_a_list_of_single_words_among_spaced_ones_is_not_taken_for_letters(tmp_path):
    write_csv(tmp_path / "a.csv", table(["one", "three", "ten one"], who=[*"xxy"], n=[1, 3, 11]))
    with pytest.raises(InputError, match=r"'three'.*--symbols spaces"):
        read_languages(tmp_path / "a.csv", "who")


def test_a_symbol_may_stand_in_each_of_several_columns(tmp_path):
    (tmp_path / "a.csv").write_text("n,m0,m1\n1,10,2\n2,3,\n")
    assert read_table(tmp_path / "a.csv", message_column="m0,m1").spelled() == ["10 2", "3"]


def test_the_size_limit_holds_after_unpacking(tmp_path, monkeypatch):
    records = table(["a" * 900] * 200)
    for name in ("a.csv.gz", "a.xlsx"):
        FILE_FORMS[name](tmp_path / name, records)
    np.savez_compressed(tmp_path / "a.npz", messages=np.zeros((200, 900), dtype=int))
    monkeypatch.setattr(formats.contents, "MAX_BYTES", 15_000)
    for path in tmp_path.iterdir():
        assert path.stat().st_size < 15_000
        with pytest.raises(InputError, match="more than the limit"):
            read_table(path)


def test_an_array_of_objects_is_not_unpickled(tmp_path):
    np.savez(tmp_path / "a.npz", messages=np.array([[1], [2, 3]], dtype=object))
    with pytest.raises(InputError, match="could run code"):
        read_table(tmp_path / "a.npz")


@pytest.mark.parametrize("name", ["a.csv.gz", "a.xlsx", "a.npz", "a.json"])
def test_a_damaged_file_is_named(tmp_path, name):
    (tmp_path / name).write_bytes(b"\x1f\x8b\x08 [")
    with pytest.raises(InputError, match=name):
        read_table(tmp_path / name)
    with zipfile.ZipFile(tmp_path / name, "w") as archive:
        archive.writestr("messages.npy", "nothing")
    with pytest.raises(InputError, match=name):
        read_table(tmp_path / name)


def test_a_workbook_must_say_which_sheet_and_hold_results(tmp_path):
    workbook = openpyxl.Workbook()
    for sheet, message in ((workbook.active, "ab"), (workbook.create_sheet("other"), "=A2")):
        sheet.append(["n", "message"])
        sheet.append([1, message])
    workbook.save(path := tmp_path / "a.xlsx")
    with pytest.raises(InputError, match="--sheet 'Sheet' or --sheet 'other'"):
        read_table(path)
    with pytest.raises(InputError, match="row 2: a formula has no stored result"):
        read_table(path, sheet="other")
    assert read_table(path, sheet="Sheet").spelled() == ["a b"]


def test_languages_may_be_named_by_two_columns(tmp_path):
    write_csv(
        tmp_path / "a.csv", table(WORDS, chain=A, generation=np.mod(B, 2), n=np.divide(B, 2) // 1)
    )
    languages = read_languages(tmp_path / "a.csv", "chain,generation")
    assert (len(languages), languages["1, 0"].spelled("")) == (8, ["ta", "ti"])


def test_dummies_whose_values_hold_the_mark_are_one_kind(tmp_path):
    names = "c_dark_red", "c_light_red", "c_dark_blue", "c_green"
    dummies = {name: np.equal(A, n) for n, name in enumerate(names)}
    write_csv(tmp_path / "a.csv", table(WORDS, **dummies, B=B))
    assert read_table(tmp_path / "a.csv").meanings[5].tolist() == ["light_red", "1"]
