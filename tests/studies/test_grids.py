import json

import pytest
from studies.studying import write_grid

from egg_numerals.config.flags import checked
from egg_numerals.errors import InputError
from egg_numerals.games.set_select import SetSelect
from egg_numerals.launch.command import parse
from egg_numerals.studies.grids import Cell, read_grid
from egg_numerals.studies.plan import plan_runs

MIXED = {
    "estim": ["gumbel", "scst"],
    "variable_length": [False, True],
    "lr": [False, 1, "2e-3"],
    "callback": "a.B('x y'), c.D",
}


@pytest.mark.egg
def test_cells_are_the_jobs_that_nest_would_start(tmp_path):
    from egg.nest.common import sweep

    grid = write_grid(tmp_path, **MIXED)
    jobs = [checked(parse(SetSelect, arguments)) for arguments in sweep(grid)]
    assert [cell.flags for cell in read_grid(grid)] == jobs


def test_labels_are_the_axes_under_their_full_names(tmp_path):
    cells = read_grid(write_grid(tmp_path, **MIXED))
    assert len(cells) == 12
    assert cells[0].labels == {"estimator": "gumbel", "variable_length": False, "lr": "default"}
    assert cells[-1].labels == {"estimator": "scst", "variable_length": True, "lr": 0.002}


@pytest.mark.parametrize(
    ("own", "asked", "seeds"),
    [({}, None, [0, 1, 2, 3, 4]), ({"random_seed": [7, 3]}, None, [7, 3]),
     ({"random_seed": 0}, None, [0]), ({"random_seed": [7, 3]}, 3, [0, 1, 2])],
)  # fmt: skip
def test_seeds_are_those_asked_for_or_else_the_grids(tmp_path, own, asked, seeds):
    [cell] = read_grid(write_grid(tmp_path, **own), n_seeds=asked)
    assert (list(cell.seeds), cell.labels) == (seeds, {})


def test_the_game_is_the_folders_unless_given(tmp_path, monkeypatch):
    grid = write_grid(tmp_path, "set_reconstruct")
    monkeypatch.chdir(grid.parent)
    assert read_grid("grid.json")[0].game == "set_reconstruct"
    assert read_grid(grid, "set_select")[0].game == "set_select"
    with pytest.raises(InputError, match="give --game"):
        read_grid(write_grid(tmp_path, "elsewhere"))


def test_a_byte_order_mark_is_read(tmp_path):
    (tmp_path / "g.json").write_text('{"max_len": 2}', encoding="utf-8-sig")
    assert read_grid(tmp_path / "g.json", "set_select")[0].flags == {"max_len": 2}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('{"lr": 1,}', "not valid JSON.*line 1"),
        ("[" * 100_000, "not valid JSON"),
        ("[]", "one JSON object"),
        ('{"lr": 1, "lr": 2}', "'lr' is given 2 times"),
        ('{"estim": "scst", "estimator": "none"}', "'estimator' is given 2 times"),
        ('{"max_lenght": false}', "did you mean 'max_len'"),
        ('{"help": true}', "no option 'help'"),
        ('{"lr": []}', "'lr' has 0 values"),
        ('{"lr": [1, 1.0]}', "'lr' lists a value twice"),
        ('{"lr": null}', "'lr' holds null"),
        ('{"lr": [[1, 2]]}', r"'lr' holds \[1, 2\]"),
        ('{"lr": NaN}', "--lr nan"),
        ('{"max_len": 2.5}', "--max_len: invalid int value: '2.5'"),
        ('{"max_len": true}', "--max_len: expected one argument"),
        ('{"no_cuda": "false"}', "--no_cuda"),
        ('{"random_seed": [1, false]}', "each run's seed"),
        (
            json.dumps({name: [*range(1, 101)] for name in ("lr", "max_len", "n_epochs")}),
            "5,000,000",
        ),
        (" " * 1_000_001, "at most 1,000,000 bytes"),
    ],
    ids=lambda text: text[:30],
)
def test_a_bad_grid_is_refused_in_one_line(tmp_path, text, cause):
    (tmp_path / "g.json").write_text(text)
    with pytest.raises(InputError, match=f"g.json: .*{cause}") as refusal:
        read_grid(tmp_path / "g.json", "set_select")
    assert "\n" not in str(refusal.value)


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ({"n_distractors": [3, 99]}, "the cell n_distractors=99: --n_distractors 99"),
        ({"callback": "absent.Callback(sender)"}, "cannot import absent.Callback"),
        ({"run_dir": "x"}, "--out"),
        ({"checkpoint_dir": "x"}, "overwrite"),
        ({"threads": [1, 2]}, "threads=1 and the cell threads=2 are the same run"),
        ({"load_from_checkpoint": "absent"}, "no such file"),
    ],
)
def test_a_cell_that_cannot_run_is_named(tmp_path, flags, cause):
    with pytest.raises(InputError, match=cause):
        plan_runs(read_grid(write_grid(tmp_path, **flags)), tmp_path)


def test_a_fixed_split_is_another_run_than_one_that_follows_the_seed(tmp_path):
    cells = read_grid(write_grid(tmp_path, split_seed=[False, 0]), n_seeds=2)
    assert len({run.folder for run in plan_runs(cells, tmp_path).runs}) == 4


def test_labels_cannot_lead_a_folder_elsewhere(tmp_path):
    cell = Cell("set_select", {}, {"../a": "/b\n" + "c" * 500}, [0])
    [run] = plan_runs([cell], tmp_path).runs
    assert run.folder.path.parent == tmp_path / "runs"
    assert len(run.folder.path.name) < 100


def test_only_flags_that_no_cell_uses_are_noted(tmp_path):
    grid = write_grid(tmp_path, estimator=["gumbel", "scst"], temperature=1, head="count")
    [note] = plan_runs(read_grid(grid), tmp_path).notes
    assert note.startswith("--head has no effect")


def test_a_ready_grid_is_found_from_anywhere_unless_a_file_has_its_name(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    name = "games/set_select/noise.json"
    assert {cell.flags["noise"] for cell in read_grid(name)} == {0, 0.2}
    (tmp_path / "games/set_select").mkdir(parents=True)
    (tmp_path / name).write_text('{"noise": 0.5}')
    assert [cell.flags for cell in read_grid(name)] == [{"noise": 0.5}]
