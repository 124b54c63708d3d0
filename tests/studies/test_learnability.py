import csv

import pytest
import tiny

from egg_numerals import cli
from egg_numerals.config.defaults import resolve
from egg_numerals.languages import compositional
from egg_numerals.meanings import MeaningSpace
from egg_numerals.studies import learnability
from egg_numerals.studies.learnability_languages import design_named, object_lists
from egg_numerals.studies.learnability_results import criterion_table
from egg_numerals.training.experiment import Experiment
from egg_numerals.training.teaching import teach

SPACE = MeaningSpace(2, 5)
QUICK = "--hidden_size 8 --n_epochs 2 --batches_per_epoch 2 --seeds 2 --workers 1 --no_cuda"


def run(out, *arguments):
    cli.main(["learnability", *map(str, arguments), *QUICK.split(), "--out", str(out)])
    return list(csv.DictReader((out / "curves.csv").read_text().splitlines()))


def last_point(name, learner, n_epochs):
    game, agent = learnability.LEARNERS[learner]
    sizes = {"n_kinds": 2, "max_count": 7, "representation": "linear", "hidden_size": 32}
    options = resolve(game, {**sizes, "n_epochs": n_epochs, "random_seed": 0, "batch_size": 50})
    return teach(design_named(name)(options.space, 0), agent, options)[-1]


@pytest.mark.parametrize(("learner", "n_epochs"), [("sender", 10), ("select", 15)])
def test_a_compositional_language_generalises_and_a_holistic_one_cannot(learner, n_epochs):
    structured, random = (
        last_point(name, learner, n_epochs) for name in ("compositional", "holistic")
    )
    assert structured["train_acc"] > 0.95
    assert structured["held_out_acc"] > 0.6
    assert random["held_out_acc"] < 0.35


def test_a_pupil_does_not_start_as_the_inventor_with_its_seed_did(tmp_path, monkeypatch):
    born, make = [], Experiment.make_encoder

    def watched(experiment, **options):
        encoder = make(experiment, **options)
        born.append(encoder.cell.weight_ih.tolist())
        return encoder

    monkeypatch.setattr(Experiment, "make_encoder", watched)
    language = tiny.run(tmp_path).language()
    teach(language, "sender", resolve("set_select", tiny.TINY))
    *pair, pupil = born
    assert pupil not in pair


def test_the_upper_bound_speaks_in_sorted_objects():
    messages = object_lists(MeaningSpace(2, 2)).messages.tolist()
    assert messages[0] == [1, -1, -1, -1]
    assert messages[-2:] == [[0, 0, 1, -1], [0, 0, 1, 1]]


@pytest.mark.drawn
def test_every_kind_of_language_is_taught_to_every_learner(tmp_path, capsys):
    emergent = tiny.run(tmp_path / "run", variable_length=True).path
    table = tmp_path / "=part.csv"
    table.write_text("A,B,message\n" + "".join(f"{a},{b},x{a}y{b}\n" for a, b in SPACE.counts[5:]))
    names = [str(emergent), str(table), "objects", "topsim=0.5"]
    rows = run(tmp_path / "out", *names)
    assert {
        (row["learner"], row["language"], row["random_seed"], row["steps"]) for row in rows
    } == {
        (learner, name, seed, steps)
        for learner in ("select", "reconstruct", "sender")
        for name in names
        for seed in "01"
        for steps in "24"
    }
    assert all(0 <= float(row["held_out_acc"]) <= 1 for row in rows)
    assert len(capsys.readouterr().out.splitlines()) == 2 + 12 + 1
    assert (tmp_path / "out" / "sender.png").read_bytes().startswith(b"\x89PNG")


def test_finished_pupils_are_kept_and_changed_settings_are_not_reused(tmp_path):
    asked = "compositional", "--learner=sender", "--batch_size=1", "--n_kinds=2", "--split=none"
    first = run(tmp_path, *asked)
    stamps = {path: path.stat().st_mtime_ns for path in (tmp_path / "pupils").iterdir()}
    assert run(tmp_path, *asked, "--criterion=0.5") == first
    assert {path: path.stat().st_mtime_ns for path in (tmp_path / "pupils").iterdir()} == stamps
    assert run(tmp_path, *asked, "--lr=0.1") != first


def test_a_seed_that_never_gets_there_counts_with_all_its_steps():
    def curve(*accuracies):
        return [{"steps": 10 * (n + 1), "train_acc": acc} for n, acc in enumerate(accuracies)]

    seeds = {0: curve(0.1, 0.8, 0.7, 0.9), 1: curve(0.1, 0.2, 0.3, 0.5)}
    ((_, _, reached, steps, _, final, _),) = criterion_table({"sender": {"x": seeds}}, 0.8).rows
    assert (reached, steps.mean, final.mean) == ("1/2", 30, pytest.approx(0.7))


def test_held_out_meanings_are_a_fifth_and_never_taught(monkeypatch):
    from egg_numerals.agents.supervised import SupervisedSender

    met, forward = {True: set(), False: set()}, SupervisedSender.forward

    def spy(self, sender_input, *rest):
        met[self.training].update(map(tuple, sender_input.tolist()))
        return forward(self, sender_input, *rest)

    monkeypatch.setattr(SupervisedSender, "forward", spy)
    teach(compositional(SPACE), "sender", resolve("set_select", tiny.TINY | {"batch_size": 28}))
    assert [len(met[True]), len(met[False])] == [28, 35]


@pytest.mark.parametrize(
    ("table", "arguments", "named"),
    [
        ("A,message\n1,a\n1,b\n2,c", [], "[1] has several messages"),
        ("A,message\n1.5,a\n2,c", [], "[1.5] is not a set of counts"),
        ("A,message\n0,a\n2,c", [], "the empty set"),
        ("A,message\n1,a\n20,c", ["--n_kinds=2"], "do not fit --n_kinds 2"),
        ("A,message\n1,a\n20,c", ["topsim=high"], "expected a number"),
        ("A,message\n1,a\n20,c", ["compositonal"], "compositonal is no file"),
        ("A,message\n1,a\n999,c", ["objects"], "are too many"),
        ("A,message\n1,a\n20," + "c" * 200, [], "under 200 in a message"),
        ("A,message\n1,a\n20,c", ["--criterion=2"], "--criterion 2"),
    ],
)
def test_bad_input_gets_one_line(tmp_path, capsys, table, arguments, named):
    (tmp_path / "table.csv").write_text(table)
    with pytest.raises(SystemExit, match="2"):
        run(tmp_path / "out", tmp_path / "table.csv", *arguments)
    (line,) = capsys.readouterr().err.splitlines()
    assert named in line
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize(
    "cell", ["gru", "additive", pytest.param("transformer", marks=pytest.mark.egg)]
)
def test_pupils_may_have_another_cell(tmp_path, cell):
    def losses(**given):
        given |= {"n_kinds": 2, "max_count": 3, "hidden_size": 8, "n_epochs": 20, "no_cuda": True}
        pupils = learnability.enrol(["compositional"], ["sender", "select"], 1, tmp_path, given)
        learnability.teach_all(pupils, workers=1)
        return [[point["train_loss"] for point in pupil.curve()] for pupil in pupils]

    for own, usual in zip(losses(cell=cell), losses(), strict=True):
        assert own[-1] < own[0]
        assert own != usual
