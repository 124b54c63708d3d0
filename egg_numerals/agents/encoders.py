"""Cores that turn a set into a vector. Each fits EGG's senders, and the Set-Select head."""

import torch
from torch import Tensor, nn
from torch.nn.functional import one_hot

from egg_numerals.agents.lstm import Recurrence, State, start_with_long_memory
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
    objects become counts with `data.count_objects`. With `cell_state`, it returns its LSTM's cell
    state beside the hidden one. The tuned `init` fits its gates to counts up to `max_count`.
    """

    def __init__(
        self,
        n_kinds: int,
        embed_dim: int,
        hidden_size: int,
        layer_norm: bool = True,
        *,
        cell_state: bool = False,
        init: str = "torch",
        max_count: int = 9,
    ) -> None:
        super().__init__()
        self.n_kinds, self.cell_state = n_kinds, cell_state
        self.embedding = nn.Embedding(n_kinds, embed_dim)
        # One affine score of the query and the object, in two halves.
        self.score_query = nn.Linear(hidden_size, 1)
        self.score_object = nn.Linear(embed_dim, 1, bias=False)
        self.first_state = nn.Parameter(torch.zeros(2, 1, hidden_size))
        self.cell = nn.LSTMCell(embed_dim, hidden_size)
        self.norm = normaliser(hidden_size, layer_norm)
        if init == "author":
            bound = (hidden_size + embed_dim) ** -0.5  # As for the whole, in one nn.Linear.
            for weights in (*self.score_query.parameters(), self.score_object.weight):
                nn.init.uniform_(weights, -bound, bound)
        elif init == "tuned":
            self._spread_gates(max_count)

    @torch.no_grad()
    def _spread_gates(self, max_count: int) -> None:
        """Let gates turn at counts all along the range, steeply enough to tell neighbours apart."""
        start_with_long_memory(self.cell)
        excess = max(1, max_count / 9)
        objects = self.embedding.weight.normal_(std=0.2 * excess)
        self.score_object.weight.div_(excess)  # Or such large objects would saturate attention.
        slopes = objects @ self.cell.weight_ih.T / 2  # Attention starts near a half.
        self.cell.bias_ih.sub_((slopes * max_count * torch.rand_like(slopes)).sum(dim=0))

    def forward(self, counts: Tensor, aux_input: AuxInput = None) -> Tensor | State:
        """Map counts [batch, kind] to [batch, hidden]."""
        check_counts(counts, self.n_kinds)
        objects = self.embedding.weight
        counts, object_scores = counts.to(objects.dtype), self.score_object(objects).T
        lstm = Recurrence(self.cell, objects)
        query, memory = self.first_state
        with torch.autocast(counts.device.type, enabled=False):  # Casts would outweigh one score.
            for _ in range(self.n_kinds):
                attention = torch.sigmoid(self.score_query(query) + object_scores)
                query, memory = lstm.step(counts * attention, (query, memory))
        return (self.norm(query), memory) if self.cell_state else self.norm(query)


class SumEncoder(nn.Module):
    """The sum of the objects' embeddings, and nothing more.

    It starts with the middle of the space at the origin or, if not `centred`, with the empty set.
    """

    unit: Tensor

    def __init__(
        self, n_kinds: int, max_count: int, hidden_size: int, centred: bool = True
    ) -> None:
        super().__init__()
        self.n_kinds = n_kinds
        self.register_buffer("unit", torch.tensor(float(max_count)))
        objects = torch.randn(n_kinds, hidden_size)
        self.objects = nn.Parameter(objects if centred else objects.abs())
        self.origin = nn.Parameter(objects.sum(dim=0) / 2) if centred else None

    def forward(self, counts: Tensor, aux_input: AuxInput = None) -> Tensor:
        """Map counts [batch, kind] to [batch, hidden]."""
        check_counts(counts, self.n_kinds)
        total = (counts / self.unit) @ self.objects
        return total if self.origin is None else total - self.origin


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
