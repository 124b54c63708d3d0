from itertools import product
from math import exp, log

import pytest
import tiny
import torch
from torch.nn.functional import one_hot

from egg_numerals import agents, data
from egg_numerals.errors import InputError

COUNT_LOSS = agents.graded(agents.count_loss, agents.reconstruct_costs)


def answering(true, answer):
    counts, logits = torch.tensor([[true]]), 10.0 * one_hot(torch.tensor([[answer]]), 50)
    return COUNT_LOSS(counts, None, None, logits, counts, {})[0].item()


def test_a_near_count_costs_less_and_only_the_ratio_matters():
    assert answering(10, 10) < answering(10, 11) < answering(10, 15) < answering(10, 40)
    assert answering(20, 21) < answering(2, 3)
    assert answering(20, 30) == pytest.approx(answering(2, 3), abs=0.02)


def test_the_loss_is_its_formula_and_accuracy_stays_exact():
    sets, scores = torch.tensor([[4, 0], [5, 0], [2, 3]]), torch.tensor([[0.0, 1.0, -1.0]])
    loss = agents.graded(agents.select_loss, agents.select_costs)
    for offered in sets, sets[None].clone():
        value, measures = loss(sets[:1], None, offered, scores, torch.tensor([0]), {})
        total = 1 + exp(1) + exp(-1)
        cost = (exp(1) / 5 + exp(-1) * (2 / 4 + 1)) / total
        assert value.item() == pytest.approx(10 * cost + 0.3 * log(total))
        assert measures["acc"].item() == 0


def test_a_token_costs_the_least_error_of_any_way_to_go_on():
    counts = torch.tensor([[2, 0, 3]])
    costs = agents.reconstruct_costs(counts, None, torch.zeros(1, 13, 5))[0]
    objects = data.list_objects(counts, 13)[0].tolist()

    def error(answer):
        return sum(abs(a - n) / max(a, n, 1) for a, n in zip(answer, [2, 0, 3], strict=True))

    for step, token in product(range(6), range(4)):
        said = [[*objects[:step], token].count(kind) for kind in range(3)]
        # The kinds before this token are over, and the others may still get more objects.
        endings = product(*(range(n, n + 1 if kind < token else 6) for kind, n in enumerate(said)))
        assert costs[step, token].item() == pytest.approx(min(map(error, endings)))
    assert costs[:, 4].tolist() == [1] * 6 + [0] * 7  # Nothing counts after the end.


def test_a_word_for_a_range_comes_to_mean_its_middle():
    """Cross-entropy would answer the commonest count, which is at the range's end here."""
    counts, answers = torch.tensor([*range(10, 21), 20])[:, None], []
    for loss in agents.count_loss, COUNT_LOSS:
        logits = torch.zeros(1, 1, 25, requires_grad=True)
        optimizer = torch.optim.Adam([logits], lr=0.05)
        for _ in range(300):
            optimizer.zero_grad()
            loss(counts, None, None, logits.expand(12, -1, -1), counts, {})[0].mean().backward()
            optimizer.step()
        answers.append(int(logits.argmax()))
    assert answers[0] == 20
    assert 13 <= answers[1] <= 17


def test_it_does_not_silently_give_way_to_a_users_loss():
    with pytest.raises(InputError, match="choose one"):
        tiny.experiment(graded_loss=True, loss="own_parts.hinge")


def test_the_decoder_is_refused_where_it_would_answer_too_high():
    few_words = {"graded_loss": True, "max_len": 1}
    with pytest.raises(InputError, match="give --head count"):
        tiny.experiment("set_reconstruct", **few_words)
    assert tiny.experiment("set_reconstruct", head="count", **few_words).options.graded_loss
