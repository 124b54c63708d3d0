"""Cores that turn a set into a vector. Each fits EGG's senders, and the Set-Select head."""

import torch
from torch import Tensor, nn
from torch.nn.functional import one_hot

from egg_numerals.agents.lstm import lstm_step
from egg_numerals.errors import InputError

AuxInput = dict[str, Tensor] | None


def check_counts(counts: Tensor, n_kinds: int) -> None:
    if counts.ndim != 2 or counts.shape[1] != n_kinds:
        raise InputError(f"expected counts [batch, {n_kinds}], got {list(counts.shape)}")


def normaliser(size: int, layer_norm: bool) -> nn.Module:
    return nn.LayerNorm(size) if layer_norm else nn.Identity()


class SetEncoder(nn.Module):
    """The thesis's sigmoid-attention encoder (equation 3.3), computed on counts.

    Objects of one kind get the same weight, so their sum is count x weight x embedding. Lists of
    objects become counts with `data.count_objects`.
    """

    def __init__(
        self, n_kinds: int, embed_dim: int, hidden_size: int, layer_norm: bool = True
    ) -> None:
        super().__init__()
        self.n_kinds = n_kinds
        self.embedding = nn.Embedding(n_kinds, embed_dim)
        # One affine score of the query and the object, in two halves.
        self.score_query = nn.Linear(hidden_size, 1)
        self.score_object = nn.Linear(embed_dim, 1, bias=False)
        self.first_state = nn.Parameter(torch.zeros(2, 1, hidden_size))
        self.cell = nn.LSTMCell(embed_dim, hidden_size)
        self.norm = normaliser(hidden_size, layer_norm)

    def forward(self, counts: Tensor, aux_input: AuxInput = None) -> Tensor:
        """Map counts [batch, kind] to [batch, hidden]."""
        check_counts(counts, self.n_kinds)
        objects, cell = self.embedding.weight, self.cell
        counts, object_scores = counts.to(objects.dtype), self.score_object(objects).T
        table, bias = objects @ cell.weight_ih.T, cell.bias_ih + cell.bias_hh
        query, memory = self.first_state
        for _ in range(self.n_kinds):
            attention = torch.sigmoid(self.score_query(query) + object_scores)
            read = torch.addmm(bias, counts * attention, table)
            query, memory = lstm_step(read, (query, memory), cell.weight_hh)
        return self.norm(query)


class LinearEncoder(nn.Module):
    """The representation of section 4.4: a linear map of one one-hot vector per kind."""

    def __init__(
        self, n_kinds: int, max_count: int, hidden_size: int, layer_norm: bool = True
    ) -> None:
        super().__init__()
        self.n_kinds, self.max_count = n_kinds, max_count
        self.linear = nn.Linear(n_kinds * (max_count + 1), hidden_size)
        self.norm = normaliser(hidden_size, layer_norm)

    def forward(self, counts: Tensor, aux_input: AuxInput = None) -> Tensor:
        """Map counts [batch, kind] to [batch, hidden]."""
        check_counts(counts, self.n_kinds)
        features = one_hot(counts.long(), self.max_count + 1).flatten(1)
        return self.norm(self.linear(features.to(self.linear.weight.dtype)))
