"""Receiver cores: from the state that a message leaves to an answer."""

import torch
from torch import Tensor, nn
from torch.nn.functional import pad

from egg_numerals.agents.encoders import AuxInput, normaliser
from egg_numerals.data import distinct_sets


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
        return self(heard, distinct).gather(1, rows)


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
        """
        heard = self.norm(heard)[None]
        state = heard, self.first_memory(heard)
        logits = self._run_free(state) if objects is None else self._follow(state, objects)
        return logits.transpose(0, 1)

    def _follow(self, state: tuple[Tensor, Tensor], objects: Tensor) -> Tensor:
        longest = int((objects != self.end).sum(dim=1).max())
        # The end token doubles as the start token.
        previous = pad(objects[:, :longest], (1, 0), value=self.end).T
        logits = self.output(self.decoder(self.embedding(previous), state)[0])
        return pad(logits, (0, 0, 0, 0, 0, self.n_steps - len(logits)))

    def _run_free(self, state: tuple[Tensor, Tensor]) -> Tensor:
        previous = torch.full(state[0].shape[:2], self.end, device=state[0].device)
        logits = []
        for _ in range(self.n_steps):
            hidden, state = self.decoder(self.embedding(previous), state)
            logits.append(self.output(hidden))
            previous = logits[-1].argmax(dim=-1)
        return torch.cat(logits)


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
