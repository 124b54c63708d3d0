"""Parts that a user might write, importable by other processes."""

from dataclasses import dataclass

import torch
from torch import nn

from egg_numerals import GameDefinition, agents
from egg_numerals.config.options import Options, option


class Encoder(nn.Module):
    """It holds an LSTM cell and a lazy layer, to tempt whatever would treat those specially."""

    def __init__(self, n_kinds, hidden_size, offers_memory=False):
        super().__init__()
        self.cell, self.output = nn.LSTMCell(n_kinds, hidden_size), nn.LazyLinear(hidden_size)
        self.offers_memory = offers_memory
        nn.init.constant_(self.cell.bias_ih, 0.25)

    def forward(self, counts, aux_input):
        hidden, memory = self.cell(counts.float())
        return (self.output(hidden), memory) if self.offers_memory else self.output(hidden)


class Bilinear(nn.Module):
    def __init__(self, encoder, hidden_size):
        super().__init__()
        self.encoder, self.mix = encoder, nn.Linear(hidden_size, hidden_size)

    def forward(self, heard, candidates, aux_input):
        encoded = self.encoder(candidates.flatten(0, 1)).unflatten(0, candidates.shape[:2])
        return torch.einsum("bh,bch->bc", self.mix(heard), encoded)


class Answer(nn.Linear):
    """Gives logits of any shape."""

    def __init__(self, hidden_size, *shape):
        super().__init__(hidden_size, torch.Size(shape).numel())
        self.shape = shape

    def forward(self, heard, receiver_input, aux_input):
        return super().forward(heard).unflatten(1, self.shape)


def hinge(sender_input, message, candidates, scores, labels, aux_input):
    loss = nn.functional.multi_margin_loss(scores, labels, reduction="none")
    return loss, {"n_objects": sender_input.sum(dim=1)}


class Scaled(nn.Module):
    def __init__(self):
        super().__init__()
        self.scale = nn.Parameter(torch.ones(()))

    def forward(self, sender_input, message, candidates, scores, *rest):
        return agents.select_loss(sender_input, message, candidates, self.scale * scores, *rest)


def first_symbol(language):
    return language.messages[:, 0].mean()


def extent(language):
    return {"rows": len(language), "nothing": float("nan")}


@dataclass(frozen=True)
class ParityOptions(Options):
    modulus: int = option(2, "the receiver gives each count modulo this", within=(2, 10))


class Parity(GameDefinition):
    options_type = ParityOptions

    def head(self, make_encoder):
        o = self.options
        return agents.CountHead(o.n_kinds, o.modulus - 1, o.hidden_size)

    def loss(self):
        return agents.count_loss

    def rounds(self, pool, is_training):
        return lambda counts: (counts, counts % self.options.modulus, None, {})
