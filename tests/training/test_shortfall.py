from importlib import import_module

import numpy as np
import pytest
import tiny

from egg_numerals.languages.encoding import as_language
from egg_numerals.training.shortfall import shortfall


def said(accuracy, n_messages_used, game="set_reconstruct", measures=None, **options):
    setup = tiny.experiment(game, **{"split": "none"} | options)
    messages = (np.arange(35) % n_messages_used)[:, None].tolist()
    language = as_language(setup.meanings.tolist(), messages)
    return shortfall(setup, {"train_acc": accuracy, **(measures or {})}, language)


def test_nine_tenths_of_what_the_channel_allows_is_enough():
    assert said(0.9, 35) is None
    assert "89.0%, where the channel allows 100.0%" in said(0.89, 35)
    seven_messages = {"vocab_size": 7, "max_len": 1}
    assert said(0.19, 7, **seven_messages) is None
    assert "17.0%, where the channel allows 20.0%" in said(0.17, 7, **seven_messages)
    assert "allows at least 20.0%" in said(0.17, 7, **seven_messages, split="random")


def test_the_cause_tells_shared_messages_from_unread_ones():
    assert "only 14 different messages for 35 training meanings" in said(0.4, 14)
    assert "The receiver has not learnt" in said(0.4, 35)


def test_a_few_distractors_do_not_hide_shared_messages():
    words = said(0.97, 20, "set_select", {"train_acc_all": 20 / 35})
    assert "against the whole space is 57.1%" in words


@pytest.mark.parametrize("game", ["set_select", "set_reconstruct"])
def test_a_run_that_falls_short_says_so_everywhere(tmp_path, capsys, game):
    module = import_module(f"egg_numerals.games.{game}")
    run = module.main(tiny.flags(run_dir=tmp_path))
    words = run.summary()["shortfall"]
    assert "failure of training" in words
    assert words in " ".join(capsys.readouterr().err.split())
    assert words in (tmp_path / "report.html").read_text()
