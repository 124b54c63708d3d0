"""Losses with EGG's six arguments. Each gives one loss per round, and `acc` among its figures."""

from collections.abc import Callable

import torch
from torch import Tensor

from egg_numerals.agents.encoders import AuxInput
from egg_numerals.data import distinct_sets

Verdict = tuple[Tensor, dict[str, Tensor]]
Loss = Callable[..., Verdict]

_ROUNDING = 1e-5


def rivals(scores: Tensor, target_scores: Tensor) -> Tensor:
    """Mark the scores [batch, choice] that reach their row's target score [batch, 1].

    A tie is a miss, even where rounding has broken it in the target's favour.
    """
    return ~(scores < target_scores - _ROUNDING * target_scores.abs().clamp(min=1))


def select_loss(
    sender_input: Tensor,
    message: Tensor | None,
    candidates: Tensor,
    scores: Tensor,
    labels: Tensor,
    aux_input: AuxInput,
) -> Verdict:
    """Cross-entropy of the choice among the candidates (equation 3.5)."""
    if candidates.ndim == 2:
        # Among shared candidates, a second copy of the target is no distractor.
        _, sets = distinct_sets(candidates)
        is_copy = (sets[labels, None] == sets).scatter(1, labels[:, None], False)
        scores = scores.masked_fill(is_copy, -torch.inf)
    target = labels[:, None]
    is_right = rivals(scores.detach(), scores.detach().gather(1, target)).sum(dim=1) == 1
    return -scores.log_softmax(dim=1).gather(1, target)[:, 0], {"acc": is_right.float()}


def token_verdict(logits: Tensor, tokens: Tensor, counted: Tensor) -> Verdict:
    """Judge logits [batch, step, token] against tokens [batch, step], at the `counted` steps."""
    surprisal = -logits.log_softmax(dim=-1).gather(-1, tokens[..., None])[..., 0]
    n_right = ((logits.argmax(dim=-1) == tokens) & counted).sum(dim=1)
    n_counted = counted.sum(dim=1)
    figures = {"acc": (n_right == n_counted).float(), "token_acc": n_right / n_counted}
    return (surprisal * counted).sum(dim=1), figures


def up_to_first(is_end: Tensor) -> Tensor:
    """Mark the steps of [batch, step] up to and including each row's first end."""
    return is_end.cumsum(dim=1) <= is_end


def sequence_loss(
    sender_input: Tensor,
    message: Tensor | None,
    receiver_input: Tensor | None,
    logits: Tensor,
    objects: Tensor,
    aux_input: AuxInput,
) -> Verdict:
    """Cross-entropy summed over the objects and the end token (equation 3.4)."""
    return token_verdict(logits, objects, up_to_first(objects == logits.shape[-1] - 1))


def count_loss(
    sender_input: Tensor,
    message: Tensor | None,
    receiver_input: None,
    logits: Tensor,
    counts: Tensor,
    aux_input: AuxInput,
) -> Verdict:
    """Cross-entropy summed over the kinds."""
    return token_verdict(logits, counts, torch.ones_like(counts, dtype=torch.bool))
