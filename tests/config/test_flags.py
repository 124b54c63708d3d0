import json

import numpy as np
import pytest
import tiny

from egg_numerals.config.defaults import resolve
from egg_numerals.errors import InputError
from egg_numerals.games import set_reconstruct, set_select


@pytest.mark.parametrize(
    ("flags", "named"),
    [
        ("--no_such_flag", "--no_such_flag"),
        ("--vocab_size many", "--vocab_size"),
        ("--vocab_size 1", "--vocab_size 1: must be a number at least 2"),
        ("--lr nan", "--lr nan"),
        ("--lr inf", "--lr inf"),
        ("--temperature 0", "--temperature 0.0: must be a number above 0"),
        ("--random_seed -1", "--random_seed -1"),
        ("--estimator magic", "--estimator"),
        ("--n_kinds 30 --max_count 1000", "limit of 2,000,000"),
        ("--n_kinds 1 --max_count 1 --split none", "one meaning"),
        ("--n_distractors 35", "--n_distractors 35"),
        ("--train_distractors 30", "--train_distractors 30"),
        ("--batch_size 1", "--batch_size 1"),
        ("--update_freq 3", "--update_freq 3"),
        ("--stop_acc 0.9 --validation_freq 0", "--validation_freq 0"),
        ("--estimator none --n_generations 2", "--estimator none"),
        ("--representation image --max_count 60", "--representation image"),
        ("--hidden_size 4096 --batch_size 16000", "--batch_size 16000"),
        ("--batch_size 16384", "--batch_size 16384"),
        ("--batch_size 4096 --batches_per_epoch 100", "one epoch's logs"),
        ("--vocab_size 10000 --max_len 200", "--max_len 200 times"),
        ("--validation_freq 4", "--validation_freq 4 is above"),
        ("--fp16", "--fp16 needs CUDA"),
        ("--load_from_checkpoint nowhere.tar", "nowhere.tar"),
        ("--n_generations 2 --control_of nowhere", "nowhere is not a run folder"),
        ("--callback no.such.Callback", "cannot import no.such.Callback"),
        ("--callback egg_numerals.callbacks.Topsim(", "never closed"),
        ("--callback egg_numerals.callbacks.Topsim(edit)", "edit is neither a literal"),
        ("--callback egg_numerals.callbacks.Topsim(colour=1)", "colour"),
        ("--callback collections.Counter", "not an EGG callback"),
    ],
)
def test_a_bad_flag_gets_one_line_and_leaves_no_file(tmp_path, monkeypatch, capsys, flags, named):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(SystemExit, match="2"):
        set_select.main([*tiny.flags(), *flags.split()])
    (line,) = capsys.readouterr().err.splitlines()
    assert named in line
    assert list(tmp_path.iterdir()) == []


def test_a_distributed_launch_is_refused(monkeypatch):
    monkeypatch.setenv("SLURM_PROCID", "0")
    monkeypatch.setenv("SLURM_NTASKS", "2")
    with pytest.raises(InputError, match="one task per run"):
        resolve("set_select", {})


@pytest.mark.parametrize("given", [{"colour": 1}, {"max_len": 2.5}, {"encoder": ["a.B", "c.D"]}])
def test_python_callers_get_the_same_checks(given):
    with pytest.raises(InputError, match=f"--{next(iter(given))}"):
        resolve("set_select", given)


def test_numpy_numbers_are_numbers():
    options = resolve("set_select", {"random_seed": np.int64(3), "lr": np.float32(0.5)})
    assert json.dumps([options.random_seed, options.lr]) == "[3, 0.5]"


def test_a_chain_stops_early_only_on_enough_validation_meanings():
    small = {"n_kinds": 2, "max_count": 5, "n_generations": 2}
    assert resolve("set_select", small).stop_acc == 0
    assert resolve("set_select", {**small, "split": "none"}).stop_acc == 1


def test_a_flag_without_effect_is_pointed_out(tmp_path, capsys):
    set_reconstruct.main(tiny.flags(run_dir=tmp_path, n_distractors=3, bottleneck=0.3))
    assert [line for line in capsys.readouterr().err.splitlines() if "no effect" in line] == [
        "note: --n_distractors has no effect: it is for Set-Select",
        "note: --bottleneck has no effect: it is for a chain with new senders",
    ]


def test_help_and_refusals_do_not_wait_for_torch():
    for flag, answer in (("--help", "--n_kinds"), ("--max_len=0", "--max_len 0")):
        done = tiny.python("-X", "importtime", "-m", "egg_numerals.games.set_select", flag)
        assert answer in done.stdout + done.stderr
        assert " torch" not in done.stderr


def test_the_thesis_preset_has_the_authors_settings_and_yields_to_flags():
    given = {"preset": "thesis", "n_kinds": 2, "max_count": 5, "split": "none", "lr": 0.5}
    options = vars(resolve("set_reconstruct", {**given, "n_generations": 50}))
    expected = {
        "hidden_size": 256,
        "embed_dim": 256,
        "lr": 0.5,
        "optimizer": "adam",
        "grad_norm": 50,
        "temperature": 1,
        "entropy_bonus": 0,
        "decoder_input": "own",
        "batches_per_epoch": 1,
        "n_epochs": 250,
        "stop_acc": 0.96,
        "bottleneck": 1,
        "learn_epochs": 20,
        "learn_batch_size": 1,
        "warmup_epochs": 20,
    }
    assert {name: options[name] for name in expected} == expected


def test_defaults_fit_the_space_and_the_other_flags():
    options = resolve("set_select", {"n_kinds": 1, "max_count": 9, "update_freq": 7})
    assert options.n_distractors == 8
    assert options.batches_per_epoch % 7 == 0
