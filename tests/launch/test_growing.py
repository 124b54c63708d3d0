import shutil
from pathlib import Path

import pytest
import tiny
import torch

from egg_numerals import load_run, play
from egg_numerals.errors import InputError

# Too slow to move a weight, so that a run's agents are those that it began with.
STILL = {"lr": 1e-12, "n_epochs": 1, "batches_per_epoch": 1, "no_cuda": True}


def grown(source, game, **options):
    return play(
        game, grow_from=source.path, run_dir=source.path.with_name("big"), **STILL | options
    )


def logits(run, messages):
    return run.game.listen(torch.tensor(messages), None, {})


@pytest.mark.parametrize("representation", ["set", "linear"])
@pytest.mark.parametrize("population", [1, 2])
def test_with_larger_counts_the_old_ones_are_said_and_heard_as_before(
    tmp_path, representation, population
):
    options = {"head": "count", "representation": representation, "population": population}
    small = tiny.run(tmp_path / "small", "set_reconstruct", **options)
    big = grown(small, "set_reconstruct", max_count=8)
    sets = small.language().meanings
    said = small.speak(sets, sender=population)
    assert (len(big.language()), big.speak(sets, sender=population)) == (80, said)
    torch.testing.assert_close(logits(big, said)[..., :6], logits(small, said))


def test_with_more_kinds_the_end_token_keeps_its_weights(tmp_path):
    small = tiny.run(
        tmp_path / "small", "set_reconstruct", spare_tokens=1, decoder_first_input="learned"
    )
    big = grown(small, "set_reconstruct", n_kinds=3)
    said = small.speak([[1, 2], [4, 0]])
    torch.testing.assert_close(logits(big, said)[:, 0, [0, 1, 3, 4]], logits(small, said)[:, 0])
    old, new = (run.game.sender.agent.embedding.weight for run in (small, big))
    torch.testing.assert_close(new[:2], old)


@pytest.mark.parametrize(
    "games", [("set_select", "set_reconstruct"), ("set_reconstruct", "set_select")]
)
def test_in_the_other_game_only_the_head_is_new(tmp_path, capsys, games):
    small = tiny.run(tmp_path / "small", games[0])
    big = grown(small, games[1])
    assert big.language().messages.tolist() == small.language().messages.tolist()
    torch.testing.assert_close(*(run.game.receiver.encoder.state_dict() for run in (small, big)))
    assert not big.game.head.norm.weight.allclose(small.game.head.norm.weight)
    assert "no weights that fit receiver.agent" in capsys.readouterr().err


def test_held_out_meanings_stay_unseen_through_two_growths(tmp_path):
    def parts(run):
        language = run.language()
        padded = [(*own, 0)[:3] for own in language.meanings.tolist()]
        return dict(zip(padded, language.splits, strict=True))

    small = tiny.run(tmp_path / "small")
    big = grown(small, "set_select", max_count=7, random_seed=5, split_seed=6)
    bigger = play("set_select", grow_from=big.path, run_dir=tmp_path / "bigger", n_kinds=3, **STILL)
    assert parts(small).items() < parts(big).items() < parts(bigger).items()


def test_only_the_first_generation_is_grown_and_a_resume_needs_no_source(tmp_path):
    small = tiny.run(tmp_path / "small")
    chain = {"n_generations": 2, "learn_epochs": 0, "warmup_epochs": 0}
    big = grown(small, "set_select", **chain)
    said = small.language().messages.tolist()
    assert big.language(1).messages.tolist() == said != big.language(2).messages.tolist()
    shutil.rmtree(small.path)
    (big.path / "summary.json").unlink()
    assert grown(small, "set_select", **chain).is_finished


def test_a_pair_of_the_first_release_grows(tmp_path):
    stored = Path(__file__).parents[1] / "data" / "format_1" / "finished"
    old = load_run(shutil.copytree(stored, tmp_path / "old"))
    big = grown(old, old.config()["options"]["game"], max_count=7)
    assert big.speak(old.language().meanings) == old.speak(old.language().meanings)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"max_count": 4}, "--max_count 5, which cannot become 4"),
        ({"hidden_size": 9}, "--hidden_size 8, which cannot become 9"),
        ({"cell": "gru"}, "--cell lstm, which cannot become gru"),
    ],
)
def test_what_cannot_be_grown_into_is_refused(tmp_path, options, words):
    with pytest.raises(InputError, match=words):
        grown(tiny.run(tmp_path / "small"), "set_select", **options)
    assert not (tmp_path / "big").exists()


def test_what_a_run_in_between_trained_on_is_never_held_out(tmp_path):
    run = tiny.run(tmp_path / "first")
    for split, max_count in ("none", 6), ("random", 8):
        grown = {"grow_from": str(run.path), "split": split, "max_count": max_count}
        run = tiny.run(tmp_path / split, **grown)
    language = run.language()
    assert language.meanings[language.splits != "train"].max(axis=1).min() > 6


def test_a_loaded_checkpoint_goes_on_under_its_manipulations(tmp_path):
    manipulations = {"noise": 0.1, "population": 2, "partitioned": True, "graded_loss": True}
    first = tiny.run(tmp_path / "first", **manipulations)
    second = tiny.run(tmp_path / "second", load_from_checkpoint=str(first.path), n_epochs=4)
    assert manipulations.items() <= second.config()["options"].items()
