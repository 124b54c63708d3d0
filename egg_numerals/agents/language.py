"""Asking a game's sender about whole languages. Any game with one of EGG's senders will do."""

from typing import Any

import torch
from torch import Tensor, nn
from torch.nn.functional import pad

from egg_numerals.agents.channel import END, spoken
from egg_numerals.agents.losses import token_loss
from egg_numerals.agents.modes import in_mode
from egg_numerals.agents.senders import speak, unwrapped
from egg_numerals.languages import PAD, Language
from egg_numerals.languages.encoding import encode_meanings

_ROWS_AT_ONCE = 512


def has_end_symbol(game: Any, meanings: Tensor) -> bool:
    """Our games say whether 0 ends a message. In EGG's it does, unless a wrapper renames it."""
    if hasattr(game, "variable_length"):
        return game.variable_length
    with in_mode(game.sender, training=False):
        sent = game.sender(in_pieces(game, meanings[:1])[0], None)
    symbols = sent.argmax(dim=-1) if isinstance(sent, Tensor) else sent[0]
    return bool(symbols[0, -1] == END)


def in_pieces(module: nn.Module, rows: Tensor, size: int = _ROWS_AT_ONCE) -> list[Tensor]:
    """Split `rows` so that `module` can take each piece at once, on its own device."""
    return list(rows.to(next(module.parameters()).device).split(size))


def messages_of(game: Any, meanings: Tensor, sample: bool = False) -> Tensor:
    """Return the greedy or sampled symbols [meaning, position], with end symbols after an end."""
    with in_mode(game.sender, training=sample):
        pieces = [speak(game.sender, piece).symbols for piece in in_pieces(game, meanings)]
    symbols = torch.cat(pieces).cpu()
    return symbols.masked_fill(~spoken(symbols, has_end_symbol(game, meanings)), END)


def language_of(
    game: Any, meanings: Tensor, sample: bool = False, variable_length: bool | None = None
) -> Language:
    """Return the sender's greedy language for `meanings`, or one drawn from it.

    `variable_length` says whether 0 ends a message, and None asks the game.
    """
    symbols = messages_of(game, meanings, sample)
    if variable_length is None:
        variable_length = has_end_symbol(game, meanings)
    if variable_length:
        symbols = symbols.masked_fill((symbols == END) | ~spoken(symbols, True), PAD)
    return Language(meanings.flatten(1).cpu().numpy(), symbols.numpy())


def log_probability(game: Any, language: Language) -> float:
    """Return the log-probability that the sender utters all of `language` (section 4.4), in nats.

    It is minus infinity if the channel cannot carry one of the messages.
    """
    meanings = torch.as_tensor(
        encode_meanings(language.items("meanings"))
    )  # One-hot ones, as such.
    sender, variable_length = unwrapped(game.sender), has_end_symbol(game, meanings)
    messages = torch.as_tensor(language.messages[:, : language.lengths.max()])
    messages = pad(messages, (0, max(0, sender.max_len - messages.shape[1])), value=PAD)
    impossible = (messages >= sender.vocab_size) | (messages == (END if variable_length else PAD))
    if messages.shape[1] > sender.max_len or impossible.any():
        return -torch.inf

    total = 0.0
    pieces = in_pieces(game, meanings), in_pieces(game, messages.clamp(min=END))
    with in_mode(game.sender, training=False):
        for rows, symbols in zip(*pieces, strict=True):
            log_probs = speak(game.sender, rows, forced=symbols).log_probs
            surprisal, _ = token_loss(log_probs, symbols, spoken(symbols, variable_length))
            total -= surprisal.double().sum().item()
    return total
