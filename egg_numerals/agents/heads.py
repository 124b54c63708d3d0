"""Receiver cores: from the state that a message leaves to an answer."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from math import ceil

import torch
from torch import Tensor, nn
from torch.nn.functional import pad
from torch.nn.utils.rnn import PackedSequence, pad_packed_sequence

from egg_numerals.agents.encoders import AuxInput, normaliser
from egg_numerals.agents.lstm import Recurrence, State, start_with_long_memory
from egg_numerals.agents.products import product
from egg_numerals.data import distinct_sets

_MAX_GROUPS, _MIN_GROUP_SIZE = 4, 40
_SETS_AT_ONCE = 512
_ROW_MULTIPLE = 8  # oneDNN compiles a kernel for each shape that it meets.


def encode_each(encoder: nn.Module, sets: Tensor) -> Tensor:
    """Map sets [..., kind] to [..., hidden], and encode each distinct set only once."""
    distinct, rows = distinct_sets(sets)
    filler = distinct[:1].expand(-len(distinct) % _ROW_MULTIPLE, -1)
    return nn.functional.embedding(rows, encoder(torch.cat([distinct, filler]), None))


class SelectHead(nn.Module):
    """Score each candidate set by the dot product of its encoding with what was heard."""

    def __init__(
        self, encoder: nn.Module, hidden_size: int, layer_norm: bool = True, *, init: str = "torch"
    ) -> None:
        super().__init__()
        self.encoder = encoder
        self.norm = normaliser(hidden_size, layer_norm)
        self._remembered: dict[Tensor, Tensor] = {}
        if init == "tuned" and isinstance(self.norm, nn.LayerNorm):
            nn.init.constant_(self.norm.weight, 0.25)

    def forward(self, heard: Tensor, candidates: Tensor, aux_input: AuxInput = None) -> Tensor:
        """Map heard [batch, hidden] and candidates [batch, choice, kind] to [batch, choice].

        Candidates [choice, kind] are offered to every row.
        """
        heard = self.norm(heard)
        if candidates.ndim == 3:
            return (encode_each(self.encoder, candidates) * heard[:, None]).sum(dim=2)
        if candidates in self._remembered:
            return product(heard, self._remembered[candidates].T)
        return heard @ self.encoder(candidates, None).T

    @contextmanager
    def remembering(self, offers: Sequence[Tensor]) -> Iterator[None]:
        """Encode some candidates [choice, kind] once, for all calls that offer those very tensors.

        Those calls have no gradient.
        """
        for candidates in offers:
            pieces = [self.encoder(piece, None) for piece in candidates.split(_SETS_AT_ONCE)]
            self._remembered[candidates] = torch.cat(pieces)
        try:
            yield
        finally:
            self._remembered.clear()


class SequenceHead(nn.Module):
    """Rebuild a set object by object with an LSTM decoder. Token `n_kinds` ends the sequence.

    `cell_state` is where the decoder's cell state comes from: the `reader` of the message, a
    `linear` map of what was heard, or `zero`. Its `first_input` is the `end` token, or `learned`.
    `spare_tokens` follow the end token, and are never right.
    """

    def __init__(
        self,
        n_kinds: int,
        max_objects: int,
        embed_dim: int,
        hidden_size: int,
        layer_norm: bool = True,
        *,
        cell_state: str = "linear",
        first_input: str = "end",
        spare_tokens: int = 0,
        init: str = "torch",
    ) -> None:
        super().__init__()
        self.end, self.n_steps = n_kinds, max_objects + 1
        n_tokens = n_kinds + 1 + spare_tokens
        self.start = n_tokens if first_input == "learned" else self.end
        self.takes_cell_state = cell_state == "reader"
        self.norm = normaliser(hidden_size, layer_norm)
        self.first_memory = nn.Linear(hidden_size, hidden_size) if cell_state == "linear" else None
        self.embedding = nn.Embedding(max(n_tokens, self.start + 1), embed_dim)
        self.decoder = nn.LSTM(embed_dim, hidden_size)
        self.output = nn.Linear(hidden_size, n_tokens)
        nn.init.zeros_(self.embedding.weight[n_tokens:])
        if init == "tuned":
            self._lengthen_memory()

    @torch.no_grad()
    def _lengthen_memory(self) -> None:
        """Chrono initialisation (Tallec and Ollivier, 2018): memories as long as the sequence."""
        start_with_long_memory(self.decoder)
        self.decoder.get_parameter("bias_hh_l0").zero_()
        input_gate, forget_gate, _, _ = self.decoder.get_parameter("bias_ih_l0").chunk(4)
        input_gate.copy_(-forget_gate.uniform_(1, self.n_steps).log_())

    def forward(
        self, heard: Tensor | State, objects: Tensor | None = None, aux_input: AuxInput = None
    ) -> Tensor:
        """Map heard [batch, hidden] to logits [batch, step, token].

        The decoder is fed the true `objects` [batch, step] if they are given, else its own output.
        In training, `aux_input["n_objects"]` spares it the steps that the loss would not count.
        """
        hidden, memory = self._first_state(heard)
        lengths = (aux_input or {}).get("n_objects") if self.training else None
        if lengths is None:
            lengths = torch.full((len(hidden),), self.n_steps - 1, device=hidden.device)
        lengths, order = lengths.sort(descending=True, stable=True)
        state = hidden[order], memory[order]
        if objects is None:
            logits = self._run_free(state, lengths)
        else:
            logits = self._follow(state, lengths, objects[order])
        return logits[order.argsort()]

    def _first_state(self, heard: Tensor | State) -> State:
        if isinstance(heard, tuple):
            return self.norm(heard[0]), heard[1]
        hidden = self.norm(heard)
        return hidden, self.first_memory(hidden) if self.first_memory else torch.zeros_like(hidden)

    def _follow(self, state: State, lengths: Tensor, objects: Tensor) -> Tensor:
        """Rows of like length go together, since each group runs as long as its longest."""
        n_groups = min(_MAX_GROUPS, ceil(len(lengths) / _MIN_GROUP_SIZE))
        groups = (part.chunk(n_groups) for part in (*state, lengths, objects))
        logits = []
        for hidden, memory, own_lengths, fed in zip(*groups, strict=True):
            previous = self.embedding(pad(fed[:, : own_lengths[0]], (1, 0), value=self.start).T)
            outputs, _ = self.decoder(previous, (hidden[None], memory[None].to(hidden.dtype)))
            own = self.output(outputs).transpose(0, 1)
            logits.append(pad(own, (0, 0, 0, self.n_steps - own.shape[1])))
        return torch.cat(logits)

    def _run_free(self, state: State, lengths: Tensor) -> Tensor:
        """The rows come longest first, so those that have ended drop off the bottom."""
        lstm = Recurrence(self.decoder, self.embedding.weight)
        one_hots = torch.eye(self.embedding.num_embeddings).to(self.embedding.weight)
        steps = torch.arange(int(lengths[0]) + 1, device=lengths.device)
        n_running = (lengths >= steps[:, None]).sum(dim=1).cpu()
        sizes = (n_running + -n_running % _ROW_MULTIPLE).clamp(max=len(lengths))
        tokens, outputs = one_hots[self.start].expand(len(lengths), -1), []
        with torch.autocast(lengths.device.type, enabled=False):  # Casts would outweigh the rest.
            for n_rows in sizes.tolist():
                if n_rows < len(tokens):
                    tokens, state = tokens[:n_rows], (state[0][:n_rows], state[1][:n_rows])
                state = lstm.step(tokens, state)
                outputs.append(state[0])
                with torch.no_grad():  # No gradient passes an argmax.
                    tokens = one_hots.index_select(0, self.output(state[0]).argmax(dim=1))
            logits = PackedSequence(self.output(torch.cat(outputs)), sizes)
        return pad_packed_sequence(logits, batch_first=True, total_length=self.n_steps)[0]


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


class MagnitudeHead(nn.Module):
    """Estimate each count as a point on a line. The nearer a count is to it, the likelier."""

    unit: Tensor

    def __init__(self, n_kinds: int, max_count: int, hidden_size: int) -> None:
        super().__init__()
        self.n_counts = max_count + 1
        self.register_buffer("unit", torch.tensor(float(max_count)))
        self.output = nn.Linear(hidden_size, n_kinds)
        nn.init.constant_(self.output.bias, 0.5)
        self.log_spread = nn.Parameter(torch.full((n_kinds, 1), -1.2))

    def forward(self, heard: Tensor, unused: None = None, aux_input: AuxInput = None) -> Tensor:
        """Map heard [batch, hidden] to logits [batch, kind, count]."""
        points = torch.arange(self.n_counts, device=heard.device) / self.unit
        return ((self.output(heard)[..., None] - points) / self.log_spread.exp()).square() / -2
