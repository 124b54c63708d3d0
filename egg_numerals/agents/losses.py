"""Losses with EGG's six arguments. Each gives one loss per round, and `acc` among its measures."""

from collections.abc import Callable, Sequence
from typing import Any

import torch
from torch import Tensor

from egg_numerals.agents.channel import up_to_first
from egg_numerals.agents.encoders import AuxInput
from egg_numerals.data import distinct_sets, list_objects
from egg_numerals.errors import InputError

LossAndMeasures = tuple[Tensor, dict[str, Tensor]]
Loss = Callable[..., LossAndMeasures]

_ROUNDING = 1e-5


def check_output(output: Tensor, axes: str, sizes: Sequence[int]) -> None:
    if output.shape != tuple(sizes):
        raise InputError(
            f"the head must give [{axes}]: expected {list(sizes)}, got {list(output.shape)}"
        )


def count_rivals(scores: Tensor, own: Tensor) -> Tensor:
    """Count the scores [batch, choice] that reach their row's `own` [batch, 1].

    A tie counts, even where rounding has broken it.
    """
    is_beaten = scores < own - _ROUNDING * own.abs().clamp(min=1)
    counter = torch.int16 if scores.shape[1] < 2**15 else torch.long  # The narrower, the faster.
    return scores.shape[1] - is_beaten.view(torch.uint8).sum(dim=1, dtype=counter)


def select_loss(
    sender_input: Tensor,
    message: Tensor | None,
    candidates: Tensor,
    scores: Tensor,
    labels: Tensor,
    aux_input: AuxInput,
) -> LossAndMeasures:
    """Cross-entropy of the choice among the candidates (equation 3.5)."""
    check_output(scores, "batch, choice", (len(labels), candidates.shape[-2]))
    if candidates.ndim == 2:
        # Among shared candidates, a second copy of the target is no distractor.
        distinct, sets = distinct_sets(candidates)
        if len(distinct) < len(candidates):
            is_copy = (sets[labels, None] == sets).scatter(1, labels[:, None], False)
            scores = scores.masked_fill(is_copy, -torch.inf)
    elif candidates.stride(0) == 0:  # The same for every row, so shared in all but shape.
        return select_loss(sender_input, message, candidates[0], scores, labels, aux_input)
    loss = torch.nn.functional.cross_entropy(scores, labels, reduction="none")
    own = scores.detach().gather(1, labels[:, None])
    return loss, {"acc": (count_rivals(scores.detach(), own) == 1).float()}


def token_loss(logits: Tensor, tokens: Tensor, counted: Tensor) -> LossAndMeasures:
    """Judge logits [batch, step, token] against tokens [batch, step], at the `counted` steps."""
    surprisal = -logits.log_softmax(dim=-1).gather(-1, tokens[..., None])[..., 0]
    n_right = ((logits.argmax(dim=-1) == tokens) & counted).sum(dim=1)
    n_counted = counted.sum(dim=1)
    measures = {"acc": (n_right == n_counted).float(), "token_acc": n_right / n_counted}
    return (surprisal * counted).sum(dim=1), measures


def sequence_loss(
    sender_input: Tensor,
    message: Tensor | None,
    receiver_input: Tensor | None,
    logits: Tensor,
    objects: Tensor,
    aux_input: AuxInput,
) -> LossAndMeasures:
    """Cross-entropy summed over the objects and the end token, which fills up each row (3.4)."""
    return token_loss(logits, objects, up_to_first(objects == objects[:, -1:]))


def count_loss(
    sender_input: Tensor,
    message: Tensor | None,
    receiver_input: None,
    logits: Tensor,
    counts: Tensor,
    aux_input: AuxInput,
) -> LossAndMeasures:
    """Cross-entropy summed over the kinds."""
    n_counts = max(logits.shape[-1] if logits.ndim == 3 else 0, int(counts.max()) + 1)
    check_output(logits, "batch, kind, count", (*counts.shape, n_counts))
    return token_loss(logits, counts, torch.ones_like(counts, dtype=torch.bool))


def reconstruct_loss(n_kinds: int, max_count: int) -> Loss:
    """Return the loss for a head that may answer in either way. Its labels are the counts."""
    by_count, by_object = (n_kinds, max_count + 1), (n_kinds * max_count + 1, n_kinds + 1)

    def loss(*arguments: Any) -> LossAndMeasures:
        *inputs, logits, counts, aux_input = arguments
        if logits.shape == (len(counts), *by_count):
            return count_loss(*arguments)
        if logits.shape == (len(counts), *by_object):
            objects: Any = (*inputs, logits, list_objects(counts, by_object[0]), aux_input)
            return sequence_loss(*objects)
        raise InputError(
            "the head must give [batch, kind, count] or [batch, step, token]: expected "
            f"{[len(counts), *by_count]} or {[len(counts), *by_object]}, got {list(logits.shape)}"
        )

    return loss
