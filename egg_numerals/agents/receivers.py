"""EGG's deterministic receiver, with a reader of messages as the thesis has it."""

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pack_padded_sequence

from egg_numerals.agents.lstm import State, start_with_long_memory
from egg_numerals.engine import core

_CELLS = {"lstm": nn.LSTM, "gru": nn.GRU, "rnn": nn.RNN}


def make_receiver(
    head: nn.Module,
    vocab_size: int,
    embed_dim: int,
    hidden_size: int,
    *,
    cell: str = "lstm",
    first_state: str = "zero",
    activation: str = "none",
    init: str = "torch",
) -> core.RnnReceiverDeterministic:
    """Wrap a head in the receiver that serves every estimator, and calls the head only once.

    A head that `takes_cell_state` gets both states of an LSTM, as a pair.
    """
    receiver = core.RnnReceiverDeterministic(head, vocab_size, embed_dim, hidden_size, cell="lstm")
    receiver.encoder = MessageReader(
        vocab_size,
        embed_dim,
        hidden_size,
        cell=cell,
        cell_state=getattr(head, "takes_cell_state", False),
        first_state=first_state,
        activation=activation,
        init=init,
    )
    return receiver


class MessageReader(nn.Module):
    """Read symbols, as integers or as one-hot vectors. Unlike EGG's, it reads on after a 0."""

    def __init__(
        self,
        vocab_size: int,
        embed_dim: int,
        hidden_size: int,
        *,
        cell: str,
        cell_state: bool,
        first_state: str,
        activation: str,
        init: str,
    ) -> None:
        super().__init__()
        self.cell_state = cell_state
        self.cell = _CELLS[cell](embed_dim, hidden_size, batch_first=True)
        self.embedding = core.RelaxedEmbedding(vocab_size, embed_dim)
        self.activation = nn.ReLU() if activation == "relu" else nn.Identity()
        zeros = torch.zeros(2 if cell == "lstm" else 1, 1, 1, hidden_size)
        self.first_state = nn.Parameter(zeros) if first_state == "learned" else None
        if init == "tuned":
            start_with_long_memory(self.cell)
            nn.init.normal_(self.embedding.weight, std=0.25)

    def forward(self, message: Tensor, lengths: Tensor | None = None) -> Tensor | State:
        """Map message [batch, position] to [batch, hidden]. Without `lengths` it reads it all."""
        symbols = self.activation(self.embedding(message))
        if lengths is not None and (lengths < message.shape[1]).any():
            symbols = pack_padded_sequence(
                symbols, lengths.cpu(), batch_first=True, enforce_sorted=False
            )
        is_lstm, first = isinstance(self.cell, nn.LSTM), None
        if self.first_state is not None:
            states = self.first_state.repeat(1, 1, len(message), 1).unbind()
            first = states if is_lstm else states[0]
        _, last = self.cell(symbols, first)
        hidden, *memory = (
            state[0].to(self.embedding.weight.dtype) for state in (last if is_lstm else [last])
        )
        return (hidden, memory[0]) if memory and self.cell_state else hidden
