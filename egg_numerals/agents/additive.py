"""Agents for whom a message is worth the sum of its symbols.

The receiver adds up. The sender says the symbol whose worth is nearest to what is still unsaid, and
takes that worth off. Each learns its own worths, which are vectors, and start at random.
"""

from math import log
from typing import Any, NamedTuple

import torch
from torch import Tensor, nn
from torch.nn.functional import one_hot, pad

from egg_numerals.agents.senders import sender_around
from egg_numerals.engine import core

# The spread of a sender's first worths, and the sharpness of its first choices. Places that start
# small find jobs of their own, while a bag must be able to span the whole range from the start.
_START, _BAG_START = (0.075, 32.0), (0.8, 1.0)
_READER_SPREAD = 0.01


class Worths(nn.Module):
    """A worth for each symbol in each position or, in a bag, one for all positions."""

    def __init__(
        self, vocab_size: int, hidden_size: int, n_positions: int, is_bag: bool, spread: float
    ) -> None:
        super().__init__()
        self.is_bag = is_bag
        n_places = 1 if is_bag else n_positions
        self.weight = nn.Parameter(spread * torch.randn(n_places, vocab_size - is_bag, hidden_size))
        # Learnt apart, so that one place can become far finer than another.
        self.log_scale = nn.Parameter(torch.full((n_places, 1, 1), -log(n_positions / n_places)))

    def forward(self) -> tuple[Tensor, Tensor]:
        """Return the worths [place, vocab, hidden] in their places' units, and those units."""
        # In a bag, symbol 0 fills up the message, and so is worth nothing.
        return pad(self.weight, (0, 0, int(self.is_bag), 0)), self.log_scale.exp()


class Remainder(NamedTuple):
    """What a sender has still to say [batch, hidden], and the worths that it may say next."""

    unsaid: Tensor
    place: int
    worths: Tensor
    units: Tensor


class SubtractingCell(nn.Module):
    """A cell for EGG's senders, whose input is the last symbol as a one-hot vector."""

    def __init__(self, worths: Worths) -> None:
        super().__init__()
        self.worths = worths

    def forward(self, said: Tensor, state: Tensor | Remainder) -> Remainder:
        if isinstance(state, Tensor):
            return Remainder(state, 0, *self.worths())
        unsaid, place, worths, units = state
        unsaid = unsaid - units[place] * (said @ worths[place])
        return Remainder(unsaid, (place + 1) % len(worths), worths, units)


class Nearness(nn.Module):
    """The output layer: the nearer a worth is to the remainder, the likelier its symbol."""

    def __init__(self, n_places: int, sharpness: float) -> None:
        super().__init__()
        self.weight = nn.Parameter(torch.full((n_places,), log(sharpness)))

    def forward(self, state: Remainder) -> Tensor:
        worths, unsaid = state.worths[state.place], state.unsaid / state.units[state.place]
        # The squared distance, but for a term that all symbols share.
        nearness = 2 * unsaid @ worths.T - worths.square().sum(dim=1)
        return nearness * (self.weight[state.place].exp() / worths.shape[1])


class AddingReader(nn.Module):
    """Map message [batch, position], as integers or one-hot vectors, to its worth."""

    def __init__(self, worths: Worths) -> None:
        super().__init__()
        self.worths = worths

    def forward(self, message: Tensor, lengths: Tensor | None = None) -> Tensor:
        worths, units = self.worths()
        if message.ndim == 2:
            message = one_hot(message, worths.shape[1]).to(worths)
        by_place = message.sum(dim=1, keepdim=True) if self.worths.is_bag else message
        return by_place.flatten(1) @ (worths * units)[: by_place.shape[1]].flatten(0, 1)


def make_subtracting_sender(
    encoder: nn.Module,
    vocab_size: int,
    hidden_size: int,
    max_len: int,
    temperature: float | None,
    is_bag: bool = False,
) -> Any:
    """Wrap an encoder in EGG's Gumbel sender or, with no `temperature`, in its REINFORCE sender."""
    spread, sharpness = _BAG_START if is_bag else _START
    worths = Worths(vocab_size, hidden_size, max_len, is_bag, spread)
    if is_bag:  # Or half of all senders would count down, from the largest set that they know.
        worths.weight.detach().abs_()
    sizes = vocab_size, vocab_size, hidden_size, max_len
    sender = sender_around(encoder, SubtractingCell(worths), sizes, temperature)
    sender.sos_embedding.requires_grad_(False)
    sender.embedding = core.RelaxedEmbedding.from_pretrained(torch.eye(vocab_size))
    sender.hidden_to_output = Nearness(len(worths.weight), sharpness)
    return sender


def make_adding_receiver(
    head: nn.Module, vocab_size: int, hidden_size: int, max_len: int, is_bag: bool = False
) -> core.RnnReceiverDeterministic:
    """Wrap a head in a receiver that hands it the worth of the message."""
    receiver = core.RnnReceiverDeterministic(head, vocab_size, 1, hidden_size, cell="lstm")
    receiver.encoder = AddingReader(
        Worths(vocab_size, hidden_size, max_len, is_bag, _READER_SPREAD)
    )
    return receiver
