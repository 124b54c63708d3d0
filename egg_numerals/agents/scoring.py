"""Asking a pair how well it plays. Every answer comes from the agents' own `forward`."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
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
_OUR_PAIRS_AT_ONCE, _OUR_MOST_PAIRS = 2**22, 2 * 10**9
_OTHER_PAIRS_AT_ONCE, _OTHER_MOST_PAIRS = 2**15, 5 * 10**6
_CANDIDATES_AT_ONCE = 2**14
_GAMES_OWN = ("task_loss", "sender_entropy", "length")


def on_device(batch: Batch, game: Game) -> Any:
    device = next(game.parameters()).device
    *tensors, aux_input = batch
    moved = (None if own is None else own.to(device) for own in tensors)
    return *moved, {name: own.to(device) for name, own in (aux_input or {}).items()}


def play_rounds(
    game: Game, meanings: Tensor, collate: Collate, also: Callable[[Any], dict] = lambda logs: {}
) -> dict[str, NDArray]:
    """Play one round for each meaning, and return what the loss, and `also`, measure in it."""
    batches = (on_device(collate(piece), game) for piece in meanings.split(1024))
    logs = [also(own) | own.aux for _, own in (game(*batch) for batch in batches)]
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


def count_error(answers: Tensor, counts: Tensor) -> Tensor:
    """Map two sets of counts [batch, kind] to how far apart they are, as a mean over the kinds."""
    return (answers - counts).abs().float().mean(dim=1)


def max_ranked(game: Game, n_candidates: int) -> int:
    """Return how many targets can be ranked among so many candidates in a few seconds."""
    return max(20, (_OUR_MOST_PAIRS if _is_ours(game.head) else _OTHER_MOST_PAIRS) // n_candidates)


def ranks_among(game: Game, targets: Tensor, candidates: Tensor) -> tuple[NDArray, Tensor]:
    """Count the other `candidates` that the receiver likes at least as well as each target.

    Also return the candidate that it likes best.
    """
    ranks, best = [], []
    columns = SetIndex(candidates).rows(targets)
    with _offering(game, candidates) as (n_rows, offer):
        for sets, column in zip(
            in_pieces(game, targets, n_rows), in_pieces(game, columns, n_rows), strict=True
        ):
            signal, rank = game.transmit(sets, {}), sets.new_zeros(len(sets))
            own = game.listen(signal, sets[:, None], {})
            check_output(own, "batch, choice", (len(sets), 1))
            top, choice = own[:, 0].clone(), column.clone()
            for start, scores in offer(signal, len(sets)):
                (rows,) = ((column >= start) & (column < start + scores.shape[1])).nonzero().T
                scores[rows, column[rows] - start] = -torch.inf
                rank += count_rivals(scores, own)
                _keep_best(top, choice, scores, start)
            ranks.append(rank)
            best.append(choice)
    return torch.cat(ranks).cpu().numpy(), candidates[torch.cat(best).cpu()]


def best_candidates(game: SignallingGame, messages: Tensor, candidates: Tensor) -> Tensor:
    """Return the candidate that the receiver likes best on hearing each message."""
    best = []
    with _offering(game, candidates) as (n_rows, offer):
        for heard in in_pieces(game, messages, n_rows):
            top = torch.full((len(heard),), -torch.inf, device=heard.device)
            choice = torch.zeros_like(top, dtype=torch.long)
            for start, scores in offer(heard, len(heard)):
                _keep_best(top, choice, scores, start)
            best.append(choice)
    return candidates[torch.cat(best).cpu()]


def _keep_best(top: Tensor, choice: Tensor, scores: Tensor, start: int) -> None:
    """Raise each row's `top` score. Finding its place is slow, so only rows that rise do."""
    highest = scores.amax(dim=1).to(top.dtype)
    (rows,) = (highest > top).nonzero().T
    top[rows], choice[rows] = highest[rows], start + scores[rows].argmax(dim=1)


def _is_ours(head: Any) -> bool:
    return type(head).forward is SelectHead.forward


@contextmanager
def _offering(game: Game, candidates: Tensor) -> Iterator[tuple[int, Callable]]:
    """Yield how many rows to take at once, and what offers them all candidates, block by block."""
    head: Any = game.head
    blocks, is_ours = in_pieces(game, candidates, _CANDIDATES_AT_ONCE), _is_ours(head)

    def offer(signal: Any, n_rows: int) -> Iterator[tuple[int, Tensor]]:
        for number, block in enumerate(blocks):
            scores = game.listen(signal, block if is_ours else block.repeat(n_rows, 1, 1), {})
            check_output(scores, "batch, choice", (n_rows, len(block)))
            yield number * _CANDIDATES_AT_ONCE, scores

    n_pairs = _OUR_PAIRS_AT_ONCE if is_ours else _OTHER_PAIRS_AT_ONCE
    with torch.no_grad(), head.remembering(blocks) if is_ours else nullcontext():
        yield min(1024, n_pairs // len(blocks[0])), offer
