import json

import numpy as np
import pytest
import tiny

from egg_numerals.cli import main
from egg_numerals.launch.trained import Run


@pytest.fixture
def probe(capsys):
    def probe(*arguments):
        capsys.readouterr()
        main(["probe", *map(str, arguments)])
        output = capsys.readouterr().out
        return json.loads(output) if "--json" in arguments else output

    return probe


@pytest.fixture
def designed(tmp_path, monkeypatch):
    """Agents that say A's count, a symbol that nobody reads, and B's count."""
    run = tiny.run(tmp_path, max_count=3, vocab_size=4, split="none")
    monkeypatch.setattr(Run, "speak", lambda _, sets, sender: [[a, 0, b] for a, b in sets.tolist()])
    monkeypatch.setattr(Run, "listen", lambda _, heard, *__: [[own[0], own[-1]] for own in heard])
    return run.path


@pytest.mark.drawn
def test_each_position_moves_the_kind_that_it_carries(probe, designed):
    found = probe(designed, "--json")
    replaced, dropped, swapped = (
        found["interventions"][n] for n in ("replaced", "dropped", "swapped")
    )
    assert replaced["changed"] == [[1, 0], [0, 0], [0, 1]]
    assert dropped["changed"] == [[12 / 15, 0], [0, 0], [0, 12 / 15]]
    assert swapped["changed"] == [[1, 0], [0, 1], None]
    assert swapped["shift"][0] == [2, 0]
    assert found["confusion"] == [np.diag([3, 4, 4, 4]).tolist()] * 2
    assert (designed / "report-figures" / "confusion.pdf").read_bytes().startswith(b"%PDF")


@pytest.mark.parametrize("typed", ["3 1 2", "312", "3,1,2", "[3, 1, 2]"])
def test_a_typed_message_is_answered_and_changed(probe, designed, typed):
    found = probe(designed, "--message", typed, "--json")
    assert found["answers"] == [{"message": [3, 1, 2], "answer": [3, 2]}]
    assert found["interventions"]["replaced"]["shift"][0] == [(3 + 2 + 1) / 3, 0]


@pytest.mark.parametrize("game", ["set_select", "set_reconstruct"])
@pytest.mark.parametrize(
    "options", [{}, {"variable_length": True}, {"max_len": 1, "noise": 0.5}], ids=str
)
def test_real_agents_are_probed(probe, tmp_path, game, options):
    run = tiny.run(tmp_path, game, **options)
    sets = run.language().meanings
    is_right = np.array(run.listen(run.speak(sets))) == sets
    found = probe(run.path, "--json")
    assert [np.trace(own) for own in found["confusion"]] == is_right.sum(axis=0).tolist()
    assert "When a symbol is swapped with the next" in probe(run.path)


def test_cross_play_has_senders_down_and_receivers_across(probe, tmp_path):
    options = {"max_count": 2, "split": "none", "n_epochs": 30}
    lone = tiny.run(tmp_path / "lone", "set_reconstruct", **options)
    many = tiny.run(tmp_path / "many", population=2, **options)
    players, sets = [(lone, 1), (many, 1), (many, 2)], lone.language().meanings
    expected = [
        [(np.array(r.listen(s.speak(sets, i), j)) == sets).all(axis=1).mean() for r, j in players]
        for s, i in players
    ]
    assert expected != np.transpose(expected).tolist()
    assert probe(lone.path, many.path, "--json")["cross_play"] == expected


@pytest.mark.parametrize(
    ("options", "arguments", "words"),
    [
        ({}, ["--message", "1 2"], "hears 3 symbols"),
        ({}, ["--message", "1 2 30"], "are 0 to 9"),
        ({}, ["--message", "a b c"], "expected symbols"),
        ({}, ["--receiver", "2"], "no receiver 2"),
        ({"estimator": "none"}, [], "sends no messages"),
        ({"encoder": "own_parts.Encoder"}, [], "--trust"),
    ],
)
def test_a_question_that_cannot_be_asked_is_refused(
    probe, tmp_path, capsys, options, arguments, words
):
    run = tiny.run(tmp_path, **options)
    with pytest.raises(SystemExit, match="2"):
        probe(run.path, *arguments)
    assert words in capsys.readouterr().err


def test_runs_with_other_channels_cannot_play_together(probe, tmp_path, capsys):
    runs = [tiny.run(tmp_path / str(n), max_len=n).path for n in (2, 3)]
    with pytest.raises(SystemExit, match="2"):
        probe(*runs)
    assert "--max_len is 2 in one, and 3 in the other" in capsys.readouterr().err
