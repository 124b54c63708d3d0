"""From what a sender says to what a receiver hears."""

import torch
from torch import Tensor
from torch.nn.functional import one_hot, pad

END = 0


def cut_at_end(signal: Tensor) -> tuple[Tensor, Tensor]:
    """Replace whatever follows an end symbol with end symbols, keeping the gradient.

    Also return [batch, position + 1], which is 1 where no end symbol has come before.
    """
    is_open = pad((1 - signal[..., END]).cumprod(dim=1), (1, 0), value=1)
    end = one_hot(torch.tensor(END), signal.shape[-1]).to(signal)
    return torch.lerp(end, signal, is_open[:, :-1, None]), is_open


def redrawn(signal: Tensor, noise: float, variable_length: bool) -> Tensor:
    """Replace each symbol of a one-hot signal, with chance `noise`, by one drawn evenly.

    Where 0 ends a message, no end is made or lost. A redrawn symbol passes no gradient.
    """
    *shape, vocab_size = signal.shape
    is_hit = torch.rand(shape, device=signal.device) < noise
    if variable_length:
        is_hit &= signal.argmax(dim=-1) != END
    others = torch.randint(int(variable_length), vocab_size, shape, device=signal.device)
    return torch.where(is_hit[..., None], one_hot(others, vocab_size).to(signal), signal)


def up_to_first(is_end: Tensor) -> Tensor:
    """Mark the steps of [batch, step] up to and including each row's first end."""
    return is_end.cumsum(dim=1) <= is_end


def spoken(symbols: Tensor, variable_length: bool) -> Tensor:
    """Mark the positions of [batch, position] that belong to the message, its end included."""
    return up_to_first((symbols == END) & variable_length)
