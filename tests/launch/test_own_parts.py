"""A user's encoder, head, loss, metric and game get all that ours do."""

import json
import runpy
import sys
from functools import partial
from itertools import combinations

import numpy as np
import own_parts
import pytest
import tiny
import torch
from studies.studying import results, study, write_grid

from egg_numerals import cli, load_run, play
from egg_numerals.config import definition
from egg_numerals.config.calls import describe
from egg_numerals.engine import core
from egg_numerals.errors import InputError
from egg_numerals.games import set_reconstruct, set_select
from egg_numerals.launch import recording

ENCODER = "own_parts.Encoder(n_kinds, hidden_size)"
HEAD = "own_parts.Bilinear(encoder, hidden_size)"
ALL = {
    "encoder": ENCODER,
    "head": HEAD,
    "loss": "own_parts.hinge",
    "metric": "own_parts.first_symbol, own_parts.extent",
}


class First(core.Callback):
    def on_train_begin(self, trainer):
        self.weights = {name: own.clone() for name, own in trainer.game.named_parameters()}


@pytest.mark.parametrize("estimator", ["gumbel", "reinforce", "none"])
def test_parts_keep_their_starting_weights_and_all_of_those_train(tmp_path, estimator):
    first = First()
    parts = {"encoder": ENCODER, "head": HEAD, "loss": "own_parts.Scaled()"}
    run = tiny.run(tmp_path, **parts, estimator=estimator, callback=first)
    biases = [own for name, own in first.weights.items() if name.endswith("cell.bias_ih")]
    assert sum(bool((own == 0.25).all()) for own in biases) == 2
    unmoved = {
        name
        for name, own in tiny.weights(run).items()
        if own.equal(first.weights.get(name, own + 1))
    }
    # With no first state, the user's cell gives its recurrent weights no gradient.
    assert {name for name in unmoved if not name.endswith(("weight_hh", "sos_embedding"))} == set()
    assert "loss.own.scale" in first.weights


def test_an_encoder_may_offer_a_cell_state(tmp_path):
    usual = tiny.run(tmp_path / "usual", encoder=ENCODER)
    offered = tiny.run(tmp_path / "offered", encoder="own_parts.Encoder(2, 8, offers_memory=True)")
    assert usual.records()[0]["loss"] != offered.records()[0]["loss"]


def test_objects_give_the_run_that_their_names_give(tmp_path):
    objects = {
        "encoder": own_parts.Encoder,
        "head": lambda encoder, hidden_size: own_parts.Bilinear(encoder, hidden_size),
        "loss": own_parts.hinge,
        "metric": [own_parts.first_symbol, own_parts.extent],
    }
    tiny.assert_same_run(tiny.run(tmp_path / "a", **ALL), tiny.run(tmp_path / "b", **objects))


def test_a_module_is_copied_and_must_be_given_again_to_open_its_run(tmp_path):
    head, other = own_parts.Answer(8, 2, 6), own_parts.Answer(8, 2, 6)
    before = head.weight.clone()
    run = tiny.run(tmp_path, "set_reconstruct", head=head)
    assert head.weight.equal(before)
    with pytest.raises(InputError, match="different run"):
        tiny.run(tmp_path, "set_reconstruct", head=other)
    with pytest.raises(InputError, match="pass it again, as head="):
        load_run(tmp_path, trust=True).listen([[1, 2, 3]])
    assert load_run(tmp_path, head=other).listen([[1, 2, 3]]) == run.listen([[1, 2, 3]])


def test_measures_of_losses_and_metrics_reach_the_records_summary_and_report(tmp_path):
    run = tiny.run(tmp_path, **ALL)
    summary, language = run.summary(), run.language()
    held_out = language.meanings[language.splits == "test"]
    assert summary["test_n_objects"] == pytest.approx(held_out.sum(axis=1).mean())
    assert summary["first_symbol"] == pytest.approx(language.messages[:, 0].mean())
    assert summary["extent"] == {"rows": 35, "nothing": None}
    assert {"n_objects", "acc"} <= run.records()[0].keys()
    assert "extent.rows" in run.report_path.read_text("utf-8")


def test_a_head_of_ones_own_is_scored_by_what_it_answers(tmp_path):
    run = tiny.run(tmp_path, head=HEAD, max_count=2, split="none", n_distractors=2, n_epochs=20)
    sets = torch.from_numpy(run.language().meanings)
    scores = run.game(sets, torch.arange(8), sets.repeat(8, 1, 1), {})[1].receiver_output
    wins = [
        all(scores[target, target] > scores[target, other] for other in others)
        for target in range(8)
        for others in combinations(set(range(8)) - {target}, 2)
    ]
    assert run.summary()["train_acc"] == pytest.approx(np.mean(wins))
    assert run.listen(run.speak(sets)) == sets[scores.argmax(dim=1)].tolist()


def test_a_head_of_ones_own_may_have_the_batch_as_its_candidates(tmp_path):
    assert tiny.run(tmp_path, head=HEAD, train_distractors=0, batch_size=60).is_finished


@pytest.mark.parametrize("shape", ["2, 6", "11, 3"])
def test_a_head_may_rebuild_a_set_by_counts_or_by_objects(tmp_path, shape):
    head = f"own_parts.Answer(hidden_size, {shape})"
    run = tiny.run(
        tmp_path,
        "set_reconstruct",
        head=head,
        split="none",
        batches_per_epoch=70,
        batch_size=35,
        hidden_size=32,
    )
    meanings = run.language().meanings
    is_right = (np.array(run.listen(run.speak(meanings))) == meanings).all(axis=1)
    assert is_right.mean() >= run.summary()["train_acc"] > 0


@pytest.mark.parametrize(
    ("game", "flag", "named"),
    [
        (set_select, "--encoder=own_parts.Encoder(n_kinds, 5)", "expected [3, 8], got [3, 5]"),
        (set_select, "--encoder=own_parts.Encoder(7, hidden_size)", "takes counts [3, 2]"),
        (set_select, "--encoder=own_parts.Encoder(kinds)", "kinds is neither a literal"),
        (set_select, "--encoder=collections.Counter", "expected a torch module, got Counter"),
        (set_select, "--head=own_parts.Answer(hidden_size, 4)", "expected [3, 15], got [3, 4]"),
        (set_select, "--head=own_parts.Answer(hidden_size, 15)", "expected [2, 1], got [2, 15]"),
        (set_select, "--head=cuont", "cannot import cuont"),
        (
            set_reconstruct,
            "--head=own_parts.Answer(8, 2, 5)",
            "[3, 2, 6] or [3, 11, 3], got [3, 2, 5]",
        ),
        (set_select, "--loss=own_parts.first_symbol", "EGG's six arguments"),
        (set_select, "--metric=egg_numerals.metrics.topsim", "a metric takes one Language"),
        (set_select, "--metric=own_parts.absent", "cannot import own_parts.absent"),
    ],
)
def test_a_part_that_does_not_fit_is_refused_before_training(tmp_path, capsys, game, flag, named):
    with pytest.raises(SystemExit, match="2"):
        game.main([*tiny.flags(run_dir=tmp_path / "run"), flag])
    (line,) = capsys.readouterr().err.splitlines()
    assert named in line
    assert not (tmp_path / "run").exists()


class Stop(core.Callback):
    def on_epoch_begin(self, epoch):
        if epoch == 2:
            raise KeyboardInterrupt


def test_a_chain_of_such_parts_resumes_exactly(tmp_path, monkeypatch):
    monkeypatch.setattr(recording, "SECONDS_BETWEEN_CHECKPOINTS", 0)
    options = ALL | tiny.CHAIN
    stop = [lambda _, generation: Stop() if generation == 2 else core.Callback()]
    with pytest.raises(KeyboardInterrupt):
        tiny.run(tmp_path / "broken", **options, callbacks=stop)
    resumed = tiny.run(tmp_path / "broken", **options)
    tiny.assert_same_run(resumed, tiny.run(tmp_path / "whole", **options))
    assert len(resumed.config()["earlier_callbacks"]) == 1


def test_a_control_or_a_warm_start_takes_no_code_from_its_source(tmp_path):
    chain = tiny.run(tmp_path / "chain", **tiny.CHAIN, encoder=ENCODER)
    for flag in ("control_of", "load_from_checkpoint"):
        with pytest.raises(InputError, match=r"trained with --encoder own_parts\.Encoder"):
            play("set_select", run_dir=tmp_path / flag, **{flag: chain.path})


def test_a_grid_sweeps_such_parts(tmp_path):
    grid = write_grid(tmp_path, **ALL | {"encoder": [False, ENCODER]})
    assert study(grid, "--seeds", 1, "--workers", 1, "--out", tmp_path / "out") == 0
    rows = results(tmp_path / "out")
    assert [row["encoder"] for row in rows] == ["default", ENCODER]
    assert all(row["extent.rows"] == "35" and row["test_n_objects"] for row in rows)


def test_a_game_of_ones_own_is_swept_over_its_own_flag(tmp_path):
    grid = write_grid(tmp_path, modulus=[2, 3], **tiny.CHAIN)
    command = grid, "--game", "own_parts", "--seeds", 1, "--workers", 2, "--out", tmp_path / "out"
    assert study(*command) == 0
    run = load_run(results(tmp_path / "out")[1]["run_dir"], trust=True)
    assert run.config()["options"]["modulus"] == 3
    assert run.game.head.output.out_features == 2 * 3
    before = tiny.contents(tmp_path / "out" / "runs")
    assert study(*command) == 0
    assert tiny.contents(tmp_path / "out" / "runs") == before
    cli.main(["report", str(tmp_path / "out"), "--no_figures"])


@pytest.mark.parametrize("name", ["encoder", "head", "loss", "metric", "callback", "game"])
def test_a_folders_code_is_imported_only_with_trust(tmp_path, monkeypatch, capsys, name):
    run = tiny.run(tmp_path / "run")
    (tmp_path / "planted.py").write_text("raise SystemExit('imported')")
    monkeypatch.setattr(sys, "path", [str(tmp_path), *sys.path])
    named = ["planted.Part"] if name in ("metric", "callback") else "planted.Part"
    run.write_config(**run.config() | {"options": run.config()["options"] | {name: named}})

    opened, language = load_run(run.path), run.language()
    cli.main(["report", str(run.path), "--no_figures"])
    cli.main(["analyze", str(run.path), "--json"])
    assert json.loads(capsys.readouterr().out.split("\n", 1)[1])["n_meanings"] == 35
    if name in ("loss", "metric", "callback"):
        assert opened.speak(language.meanings) == language.messages.tolist()
        return
    with pytest.raises(InputError, match="trust=True"):
        opened.speak([[1, 1]])
    with pytest.raises(SystemExit, match="imported"):
        load_run(run.path, trust=True).speak([[1, 1]])


def closing_over(value):
    return lambda language: value


@pytest.mark.parametrize(
    ("one", "other"),
    [
        (lambda language: len(language) + 1, lambda language: len(language) - 1),
        (closing_over(own_parts.Encoder), closing_over(own_parts.Bilinear)),
        (closing_over(torch.ones(1)), closing_over(-torch.ones(1))),
        (closing_over({"rate": 1}), closing_over({"rate": 2})),
        (partial(map, np.sin), partial(map, len)),
    ],
)
def test_objects_that_differ_are_described_differently(one, other):
    assert describe(one) == describe(one) != describe(other)


class Stateful(torch.nn.Module):
    def __init__(self, n_kinds, hidden_size):
        super().__init__()
        self.register_buffer("mix", torch.randn(n_kinds, hidden_size), persistent=False)
        self.norm = torch.nn.BatchNorm1d(hidden_size)

    def forward(self, counts, aux_input):
        return self.norm(counts.float() @ self.mix)


def test_a_parts_buffers_are_stored_and_stand_still_in_a_warm_up(tmp_path):
    run = tiny.run(tmp_path, encoder=Stateful, **tiny.CHAIN, reset="receiver", stop_acc=0)
    assert run.speak(run.language().meanings) == run.language().messages.tolist()
    assert run.game.sender.agent.norm.num_batches_tracked == 3 * 2 * 2  # The steps of play.


def test_a_metric_cannot_spoil_the_language_nor_a_loss_the_records(tmp_path):
    def blank(language):
        language.messages[:] = 0
        return 1

    def loss(*arguments):
        losses, _ = own_parts.hinge(*arguments)
        return losses, {"steps": torch.full_like(losses, 777)}

    run = tiny.run(tmp_path, metric=blank, loss=loss, encoder=None)
    assert run.speak(run.language().meanings) == run.language().messages.tolist()
    assert (run.records()[0]["steps"], run.records()[0]["steps_2"]) == (2, 777)


@pytest.mark.filterwarnings("ignore:.*found in sys.modules")
def test_a_game_that_a_profiler_runs_keeps_its_name(tmp_path, monkeypatch):
    monkeypatch.setattr(definition, "_DEFINED", dict(definition._DEFINED))
    monkeypatch.setattr(sys, "argv", ["game", *tiny.flags(run_dir=tmp_path)])
    runpy.run_module(set_select.__name__, run_name="__main__")  # As `cProfile -m` does.
    assert json.loads((tmp_path / "config.json").read_text())["options"]["game"] == "set_select"
