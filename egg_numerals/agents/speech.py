"""Asking a game's sender about whole languages. Any game with one of EGG's RNN senders will do."""

from typing import Any

import torch
from torch import Tensor, nn
from torch.nn.functional import pad

from egg_numerals.agents.channel import END, forced_logits, in_mode, speak
from egg_numerals.agents.losses import token_verdict, up_to_first
from egg_numerals.languages import PAD, Language

_ROWS_AT_ONCE = 1024


def has_end_symbol(game: nn.Module) -> bool:
    """EGG's own games stop reading at symbol 0; ours say whether they do."""
    return getattr(game, "variable_length", True)


def spoken(symbols: Tensor, variable_length: bool) -> Tensor:
    """Mark the positions of [batch, position] that belong to the message, its end included."""
    return up_to_first((symbols == END) & variable_length)


def in_pieces(module: nn.Module, rows: Tensor) -> list[Tensor]:
    """Split `rows` so that `module` can take each piece at once, on its own device."""
    return list(rows.to(next(module.parameters()).device).split(_ROWS_AT_ONCE))


def messages_of(game: Any, meanings: Tensor, sample: bool = False) -> Tensor:
    """Return the greedy or sampled symbols [meaning, position], with end symbols after an end."""
    with in_mode(game.sender, training=sample):
        pieces = [speak(game.sender, piece).symbols for piece in in_pieces(game, meanings)]
    symbols = torch.cat(pieces).cpu()
    return symbols.masked_fill(~spoken(symbols, has_end_symbol(game)), END)


def language_of(game: Any, meanings: Tensor, sample: bool = False) -> Language:
    """Return the sender's greedy language for `meanings`, or one drawn from it."""
    symbols = messages_of(game, meanings, sample)
    if has_end_symbol(game):
        symbols = symbols.masked_fill(symbols == END, PAD)
    return Language(meanings.flatten(1).cpu().numpy(), symbols.numpy())


def log_probability(game: Any, language: Language) -> float:
    """Return the log-probability that the sender utters all of `language` (section 4.4), in nats.

    It is minus infinity if the channel cannot carry one of the messages.
    """
    sender, variable_length = game.sender, has_end_symbol(game)
    messages = torch.as_tensor(language.messages[:, : language.lengths.max()])
    messages = pad(messages, (0, max(0, sender.max_len - messages.shape[1])), value=PAD)
    impossible = (messages >= sender.vocab_size) | (messages == (END if variable_length else PAD))
    if messages.shape[1] > sender.max_len or impossible.any():
        return -torch.inf

    total = 0.0
    meanings = torch.as_tensor(language.meanings)
    pieces = in_pieces(game, meanings), in_pieces(game, messages.clamp(min=END))
    with in_mode(sender, training=False):
        for rows, symbols in zip(*pieces, strict=True):
            logits = forced_logits(sender, rows, symbols)
            surprisal, _ = token_verdict(logits, symbols, spoken(symbols, variable_length))
            total -= surprisal.double().sum().item()
    return total
