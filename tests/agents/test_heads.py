import pytest
import torch
from torch.nn.functional import cross_entropy, one_hot
from torch.testing import assert_close

from egg_numerals import agents, data


def verdict(loss, output, labels, receiver_input=None):
    return loss(None, None, receiver_input, output, labels, {})


def test_encoding_each_set_once_gives_the_scores_of_encoding_them_all():
    head = agents.SelectHead(agents.SetEncoder(2, 4, 8), 8)
    heard, candidates = torch.randn(20, 8), torch.randint(3, (20, 5, 2))
    expected = torch.stack(
        [head.encoder(sets) @ head.norm(row) for row, sets in zip(heard, candidates, strict=True)]
    )
    assert_close(head(heard, candidates), expected)


def test_a_tie_is_a_miss():
    scores = torch.tensor([[2.0, 2.0, 0.0], [2.0, 2.0 - 2e-7, 0.0], [2.0, 1.9, 0.0]])
    labels = torch.zeros(3, dtype=torch.long)
    loss, figures = verdict(agents.select_loss, scores, labels, torch.zeros(3, 3, 1))
    assert figures["acc"].tolist() == [0, 0, 1]
    assert_close(loss, cross_entropy(scores, labels, reduction="none"))


def test_a_copy_of_the_target_in_the_batch_is_no_distractor():
    _, labels, candidates, _ = data.in_batch_rounds(torch.tensor([[1], [1], [2]]))
    scores = torch.tensor([[3.0, 3.0, 1.0], [3.0, 3.0, 1.0], [0.0, 0.0, 1.0]])
    loss, figures = verdict(agents.select_loss, scores, labels, candidates)
    assert figures["acc"].tolist() == [1, 1, 1]
    assert_close(loss[0], cross_entropy(torch.tensor([3.0, 1.0]), torch.tensor(0)))


def test_a_sequence_counts_up_to_its_end_token_and_no_further():
    objects = torch.tensor([[0, 1, 2, 2]] * 3)
    answers = torch.tensor([[0, 1, 2, 0], [0, 1, 1, 2], [1, 0, 2, 2]])
    logits = one_hot(answers, 3).float()
    loss, figures = verdict(agents.sequence_loss, logits, objects)
    assert figures["acc"].tolist() == [1, 0, 0]
    assert figures["token_acc"].tolist() == pytest.approx([1, 2 / 3, 1 / 3])
    assert_close(loss[1], cross_entropy(logits[1, :3], objects[1, :3], reduction="sum"))


def decode_one(head, heard, fed=None):
    """The decoder for one row, step by step."""
    heard = head.norm(heard)[None, None]
    state, token, logits = (heard, head.first_memory(heard)), head.end, []
    for step in range(head.n_steps):
        hidden, state = head.decoder(head.embedding.weight[token][None, None], state)
        logits.append(head.output(hidden)[0, 0])
        token = logits[-1].argmax() if fed is None else fed[step]
    return torch.stack(logits)


@pytest.mark.parametrize("training", [False, True])
@pytest.mark.parametrize("teacher_forcing", [False, True])
def test_the_decoder_equals_decoding_row_by_row(teacher_forcing, training):
    head = agents.SequenceHead(3, 12, 4, 8).train(training)
    heard = 3 * torch.randn(70, 8)
    _, objects, fed, aux = data.ReconstructRounds(12, teacher_forcing)(torch.randint(5, (70, 3)))
    rows = [decode_one(head, heard[i], fed if fed is None else fed[i]) for i in range(70)]
    results = [
        verdict(agents.sequence_loss, logits, objects)
        for logits in (head(heard, fed, aux), torch.stack(rows))
    ]
    assert_close(*results)
    gradients = [torch.autograd.grad(loss.mean(), list(head.parameters())) for loss, _ in results]
    assert_close(*gradients)
