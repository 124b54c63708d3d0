import pytest
import torch
from torch import nn
from torch.testing import assert_close

from egg_numerals.agents.lstm import Recurrence


def unrolled(step, inputs, state):
    outputs = []
    for own in inputs:
        state = step(own, state)
        outputs.append(torch.cat(state, dim=1))
    return torch.stack(outputs)


@pytest.mark.parametrize(("n_rows", "hidden_size"), [(1, 4), (5, 4), (200, 64), (600, 64)])
@pytest.mark.parametrize("is_shared", [False, True])
def test_steps_and_gradients_are_those_of_torchs_cell(n_rows, hidden_size, is_shared):
    cell, embeddings = nn.LSTMCell(7, hidden_size), torch.randn(3, 7, requires_grad=True)
    inputs = torch.randn(4, n_rows, 3, requires_grad=True)
    first = torch.randn(2, 1 if is_shared else n_rows, hidden_size, requires_grad=True)
    ours = unrolled(Recurrence(cell, embeddings).step, inputs, tuple(first))
    theirs = unrolled(cell, inputs @ embeddings, tuple(first.expand(-1, n_rows, -1)))
    assert_close(ours, theirs)
    direction, leaves = torch.randn_like(ours) / n_rows, [inputs, first, embeddings]
    leaves += cell.parameters()
    assert_close(*(torch.autograd.grad(own, leaves, direction) for own in (ours, theirs)))


def test_an_earlier_backward_pass_leaves_nothing_in_a_later_one():
    cell, inputs = nn.LSTMCell(3, 4), torch.randn(3, 5, 3, requires_grad=True)
    gradients = []
    for step in (Recurrence(cell).step, cell):
        first = step(inputs[0], tuple(torch.zeros(2, 5, 4)))
        last = unrolled(step, inputs[1:], first)
        torch.autograd.grad(last.sum(), inputs, retain_graph=True)
        gradients.append(torch.autograd.grad(first[0].sum(), cell.weight_ih))
    assert_close(*gradients)
