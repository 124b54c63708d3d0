"""Folders of every sort that this release writes. Once it is out, never regenerate them."""

import shutil
from pathlib import Path

import pytest
import tiny
import torch
from studies.studying import results, study

from egg_numerals import cli, load_run, play, read_study
from egg_numerals.reproduction.archive import Archive
from egg_numerals.reproduction.experiments import RECONSTRUCT_IN_FULL

FOLDERS = Path(__file__).parents[1] / "data" / "format_2"
AGENTS = ["thesis", "tuned", "additive", "chain"]


def of_the_study(agents):
    return load_run(next(FOLDERS.glob(f"study/runs/agents={agents}-*")))


def copy_of(name, tmp_path):
    return shutil.copytree(FOLDERS / name, tmp_path / name)


@pytest.mark.parametrize("agents", AGENTS)
def test_every_sender_still_speaks_its_language(agents):
    run = of_the_study(agents)
    for sender in range(1, run.config()["options"]["population"] + 1):
        language = run.language(sender=sender)
        spoken = run.speak(language.meanings, sender=sender)
        assert [" ".join(map(str, message)) for message in spoken] == language.spelled()


@pytest.mark.parametrize("agents", AGENTS[:-1])
def test_a_receiver_still_has_the_loss_that_was_recorded(agents):
    run = of_the_study(agents)
    language = run.language()
    batch = run.experiment.evaluation_rounds(torch.from_numpy(language.meanings))
    losses = run.game(*batch)[1].aux["task_loss"][language.splits == "validation"]
    assert losses.mean().item() == pytest.approx(run.records()[-2]["loss"], rel=1e-5)


def test_a_chain_of_populations_resumes(tmp_path):
    copy = copy_of("interrupted", tmp_path)
    config = load_run(copy).config()
    given = {name: config["options"][name] for name in config["given"] if name != "run_dir"}
    resumed = play("set_select", run_dir=copy, **given)
    losses = [
        [own.get("loss") for own in run.records()] for run in (resumed, of_the_study("chain"))
    ]
    assert losses[0] == pytest.approx(losses[1], abs=1e-3)


def test_a_study_gives_the_results_that_it_stored(tmp_path):
    copy = copy_of("study", tmp_path)
    assert [run.labels["agents"] for run in read_study(copy).runs] == AGENTS
    stored = results(copy)
    (copy / "results.csv").unlink()
    assert study(copy, "--figures", "steps") == 0
    for then, now in zip(stored, results(copy), strict=True):
        assert (then | {"run_dir": now["run_dir"]}).items() <= now.items()


def test_pupils_are_not_taught_again(tmp_path):
    copy = copy_of("learnability", tmp_path)
    before = tiny.contents(copy / "pupils")
    flags = "--n_kinds 2 --max_count 3 --hidden_size 6 --n_epochs 3 --seeds 2 --workers 1 --no_cuda"
    cli.main(["learnability", "compositional", "--learner=sender", f"--out={copy}", *flags.split()])
    assert tiny.contents(copy / "pupils") == before


def test_findings_of_a_reproduction_are_read():
    found = Archive(FOLDERS / "reproduction").of(RECONSTRUCT_IN_FULL)["tuned"]
    assert found.finals("gumbel", "test_acc").tolist() == [0.9569]
    assert found.curves("gumbel", "steps")[0, -1] == 35_400
