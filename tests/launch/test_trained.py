import numpy as np
import pytest
import tiny
import torch

from egg_numerals import load_run
from egg_numerals.errors import InputError

LEARNT = {"split": "none", "n_epochs": 40, "hidden_size": 32, "vocab_size": 4}


@pytest.mark.parametrize(
    ("options", "measure"),
    [
        ({"game": "set_reconstruct"}, "train_acc"),
        ({"game": "set_reconstruct", "head": "count", "variable_length": True}, "train_acc"),
        ({"game": "set_reconstruct", "preset": "thesis", "lr": 0.003}, "train_acc"),
        ({"estimator": "reinforce"}, "train_acc_all"),
    ],
    ids=str,
)
def test_speaking_and_listening_give_the_runs_own_language_and_accuracy(tmp_path, options, measure):
    tiny.run(tmp_path, **LEARNT, **options)
    run = load_run(tmp_path)
    meanings, spelled = run.language().meanings, run.language().spelled()
    messages = run.speak(meanings.tolist())
    assert [" ".join(map(str, message)) for message in messages] == spelled
    guesses = run.listen(messages)
    assert guesses == run.listen(spelled)
    accuracy = (np.array(guesses) == meanings).all(axis=1).mean()
    assert accuracy == pytest.approx(run.summary()[measure])
    assert accuracy > 0


def test_the_receiver_itself_reads_on_after_a_0(tmp_path):
    receiver = tiny.run(tmp_path, "set_reconstruct", head="count").game.receiver
    assert not torch.allclose(*receiver(torch.tensor([[0, 1, 2], [0, 2, 2]]), None, None)[0])


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    return tiny.run(tmp_path_factory.mktemp("run"), representation="linear")


@pytest.mark.parametrize(
    ("method", "rows", "named"),
    [
        ("speak", [1, 2], "a list of meanings"),
        ("speak", [[1, 2, 3]], "2 counts"),
        ("speak", [[1, 2], [1]], "2 counts"),
        ("speak", [[1.5, 2]], "whole numbers"),
        ("speak", [[6, 2]], "above 5"),
        ("listen", [[1, 2]], "3 symbols"),
        ("listen", [[1, 2, 3], [1, 2]], "3 symbols"),
        ("listen", [[1, 2, 10]], "0 to 9"),
        ("listen", "1 2 3", "a list of messages"),
    ],
)
def test_what_the_agents_cannot_take_is_refused(run, method, rows, named):
    with pytest.raises(InputError, match=named):
        getattr(run, method)(rows)
