"""Asking a pair how well it plays. Every answer comes from the agents' own `forward`."""

from collections.abc import Callable, Iterator
from typing import Any

import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn.functional import one_hot

from egg_numerals.agents.channel import up_to_first
from egg_numerals.agents.game import Game, SignallingGame
from egg_numerals.agents.heads import SelectHead
from egg_numerals.agents.language import in_pieces
from egg_numerals.agents.losses import check_output, count_rivals
from egg_numerals.data import Batch, Collate, SetIndex

# Pairs of a message and a candidate. Our head compares vectors; another may encode each pair.
_OUR_PAIRS_AT_ONCE, _OUR_MOST_PAIRS = 2**23, 2 * 10**9
_OTHER_PAIRS_AT_ONCE, _OTHER_MOST_PAIRS = 2**15, 5 * 10**6
_GAMES_OWN = ("task_loss", "sender_entropy", "length")


def on_device(batch: Batch, game: Game) -> Any:
    device = next(game.parameters()).device
    *tensors, aux_input = batch
    moved = (None if own is None else own.to(device) for own in tensors)
    return *moved, {name: own.to(device) for name, own in (aux_input or {}).items()}


def play_rounds(game: Game, meanings: Tensor, collate: Collate) -> dict[str, NDArray]:
    """Play one round for each meaning, and return what the loss measures in it."""
    batches = (on_device(collate(piece), game) for piece in meanings.split(1024))
    logs = [game(*batch)[1].aux for batch in batches]
    joined = {name: torch.cat([own[name] for own in logs]) for name in logs[0]}
    return {
        name: values.double().reshape(len(meanings), -1).mean(dim=1).cpu().numpy()
        for name, values in joined.items()
        if name not in _GAMES_OWN
    }


def count_answered(logits: Tensor, n_kinds: int) -> Tensor:
    """Map logits [batch, kind, count] or [batch, step, token] to the counts that they answer.

    An output [batch, kind], as of a user's head that regresses, is the counts themselves.
    """
    if logits.shape[1:] == (n_kinds,):
        return logits.round().long()
    answers = logits.argmax(dim=-1)
    if answers.shape[1] == n_kinds:
        return answers
    objects = one_hot(answers, logits.shape[-1]) * up_to_first(answers == n_kinds)[..., None]
    return objects.sum(dim=1)[:, :n_kinds]


def max_ranked(game: Game, n_candidates: int) -> int:
    """Return how many targets can be ranked among so many candidates in a few seconds."""
    return max(20, (_OUR_MOST_PAIRS if _is_ours(game.head) else _OTHER_MOST_PAIRS) // n_candidates)


def ranks_among(game: Game, targets: Tensor, candidates: Tensor) -> NDArray:
    """Count the `candidates` that the receiver likes at least as well as each target."""
    columns = SetIndex(candidates).rows(targets)
    ranks = [
        count_rivals(scores, columns[rows.cpu()].to(scores.device))
        for rows, scores in _offer(game, game.answer, targets, candidates)
    ]
    return torch.cat(ranks).cpu().numpy()


def best_candidates(game: SignallingGame, messages: Tensor, candidates: Tensor) -> Tensor:
    """Return the candidate that the receiver likes best on hearing each message."""
    best = [scores.argmax(dim=1) for _, scores in _offer(game, game.listen, messages, candidates)]
    return candidates[torch.cat(best).cpu()]


def _is_ours(head: Any) -> bool:
    return type(head).forward is SelectHead.forward


def _offer(
    game: Game, play: Callable[..., Tensor], inputs: Tensor, candidates: Tensor
) -> Iterator[tuple[Tensor, Tensor]]:
    """Offer all candidates for each input. Yield some rows, and their scores [row, choice]."""
    head: Any = game.head
    inputs, candidates = (in_pieces(game, own, len(own))[0] for own in (inputs, candidates))
    all_rows = torch.arange(len(inputs))
    if _is_ours(head):
        with head.remembering(candidates):
            for rows in all_rows.split(min(1024, max(32, _OUR_PAIRS_AT_ONCE // len(candidates)))):
                yield rows, play(inputs[rows], candidates, {})
        return
    for rows in all_rows.split(max(1, _OTHER_PAIRS_AT_ONCE // len(candidates))):
        scores = []
        for offered in candidates.split(_OTHER_PAIRS_AT_ONCE):
            scores.append(play(inputs[rows], offered.repeat(len(rows), 1, 1), {}))
            check_output(scores[-1], "batch, choice", (len(rows), len(offered)))
        yield rows, torch.cat(scores, dim=1)
