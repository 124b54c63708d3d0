"""Receiver cores: from the state that a message leaves to an answer."""

from math import ceil

import torch
from torch import Tensor, nn
from torch.nn.functional import pad

from egg_numerals.agents.encoders import AuxInput, normaliser
from egg_numerals.agents.lstm import State, lstm_step
from egg_numerals.data import distinct_sets

_MAX_GROUPS, _MIN_GROUP_SIZE = 4, 40


class SelectHead(nn.Module):
    """Score each candidate set by the dot product of its encoding with what was heard."""

    def __init__(self, encoder: nn.Module, hidden_size: int, layer_norm: bool = True) -> None:
        super().__init__()
        self.encoder = encoder
        self.norm = normaliser(hidden_size, layer_norm)

    def forward(self, heard: Tensor, candidates: Tensor, aux_input: AuxInput = None) -> Tensor:
        """Map heard [batch, hidden] and candidates [batch, choice, kind] to [batch, choice].

        Candidates [choice, kind] are offered to every row.
        """
        if candidates.ndim == 2:
            return self.norm(heard) @ self.encoder(candidates).T
        distinct, rows = distinct_sets(candidates)
        return torch.einsum("bch,bh->bc", self.encoder(distinct)[rows], self.norm(heard))


class SequenceHead(nn.Module):
    """Rebuild a set object by object with an LSTM decoder. Token `n_kinds` ends the sequence."""

    def __init__(
        self,
        n_kinds: int,
        max_objects: int,
        embed_dim: int,
        hidden_size: int,
        layer_norm: bool = True,
    ) -> None:
        super().__init__()
        self.end, self.n_steps = n_kinds, max_objects + 1
        self.norm = normaliser(hidden_size, layer_norm)
        # EGG's receivers hand on no cell state, so the decoder makes its own.
        self.first_memory = nn.Linear(hidden_size, hidden_size)
        self.embedding = nn.Embedding(n_kinds + 1, embed_dim)
        self.decoder = nn.LSTM(embed_dim, hidden_size)
        self.output = nn.Linear(hidden_size, n_kinds + 1)

    def forward(
        self, heard: Tensor, objects: Tensor | None = None, aux_input: AuxInput = None
    ) -> Tensor:
        """Map heard [batch, hidden] to logits [batch, step, token].

        The decoder is fed the true `objects` [batch, step] if they are given, else its own output.
        In training, `aux_input["n_objects"]` spares it the steps that the loss would not count.
        """
        heard = self.norm(heard)
        state = heard, self.first_memory(heard)
        if objects is None and not self.training:
            return self._run_free(state, self.n_steps)
        lengths = (aux_input or {}).get("n_objects", torch.full((len(heard),), self.n_steps - 1))
        if objects is None:
            # No gradient passes an argmax, so choose first and then take the fused path.
            with torch.no_grad():
                objects = self._run_free(state, int(lengths.max()) + 1).argmax(dim=-1)
        # Rows of like length go together, since each group runs as long as its longest.
        order = lengths.argsort(stable=True)
        groups = order.chunk(min(_MAX_GROUPS, ceil(len(order) / _MIN_GROUP_SIZE)))
        logits = [
            self._follow((state[0][rows], state[1][rows]), objects[rows, : lengths[rows[-1]]])
            for rows in groups
        ]
        return torch.cat(logits)[order.argsort()]

    def _follow(self, state: State, objects: Tensor) -> Tensor:
        # The end token doubles as the start token.
        previous = self.embedding(pad(objects, (1, 0), value=self.end).T)
        logits = self.output(self.decoder(previous, (state[0][None], state[1][None]))[0])
        return pad(logits.transpose(0, 1), (0, 0, 0, self.n_steps - len(logits)))

    def _run_free(self, state: State, n_steps: int) -> Tensor:
        weight_ih, weight_hh, bias_ih, bias_hh = self.decoder.parameters()
        table = self.embedding.weight @ weight_ih.T + bias_ih + bias_hh
        projected, logits = table[self.end], []
        for _ in range(n_steps):
            state = lstm_step(projected, state, weight_hh)
            logits.append(self.output(state[0]))
            projected = table.index_select(0, logits[-1].argmax(dim=1))
        return torch.stack(logits, dim=1)


class CountHead(nn.Module):
    """Rebuild a set as one count per kind, with no decoder to get in the channel's way."""

    def __init__(
        self, n_kinds: int, max_count: int, hidden_size: int, layer_norm: bool = True
    ) -> None:
        super().__init__()
        self.n_kinds = n_kinds
        self.norm = normaliser(hidden_size, layer_norm)
        self.output = nn.Linear(hidden_size, n_kinds * (max_count + 1))

    def forward(self, heard: Tensor, unused: None = None, aux_input: AuxInput = None) -> Tensor:
        """Map heard [batch, hidden] to logits [batch, kind, count]."""
        return self.output(self.norm(heard)).unflatten(1, (self.n_kinds, -1))
