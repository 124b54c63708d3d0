"""Recurrent senders and a receiver, each wrapped around a user's core. They start as LSTMs."""

from typing import Any, Literal

import torch
from torch import Tensor, nn
from torch.distributions import Categorical, RelaxedOneHotCategorical
from torch.nn.functional import one_hot, pad
from torch.nn.utils.rnn import pack_padded_sequence


class RelaxedEmbedding(nn.Embedding):
    """Embed symbols given as integers or as (soft) one-hot vectors."""

    def forward(self, symbols: Tensor) -> Tensor:
        return symbols @ self.weight if symbols.is_floating_point() else super().forward(symbols)


class _Sender(nn.Module):
    """What both senders share: the core gives the first hidden state, and symbols feed back."""

    def __init__(
        self,
        agent: nn.Module,
        embedding: type[nn.Linear | nn.Embedding],
        vocab_size: int,
        embed_dim: int,
        hidden_size: int,
        max_len: int,
    ) -> None:
        super().__init__()
        self.agent, self.vocab_size, self.max_len = agent, vocab_size, max_len
        self.hidden_to_output = nn.Linear(hidden_size, vocab_size)
        self.embedding = embedding(vocab_size, embed_dim)
        self.sos_embedding = nn.Parameter(torch.empty(embed_dim))

    def _choose(self, logits: Tensor) -> tuple[Tensor, ...]:
        """Return a symbol, followed by anything else that the sender reports about it."""
        raise NotImplementedError

    def _unroll(self, cell: nn.Module, x: Tensor, aux_input: Any) -> list[Tensor]:
        hidden = self.agent(x, aux_input)
        memory = torch.zeros_like(hidden)
        previous = self.sos_embedding.repeat(len(hidden), 1)
        choices = []
        for _ in range(self.max_len):
            if isinstance(cell, nn.LSTMCell):
                hidden, memory = cell(previous, (hidden, memory))
            else:
                hidden = cell(previous, hidden)
            choices.append(self._choose(self.hidden_to_output(hidden)))
            previous = self.embedding(choices[-1][0])
        return [torch.stack(series, dim=1) for series in zip(*choices, strict=True)]


class RnnSenderGS(_Sender):
    """Send Gumbel-softmax samples [batch, max_len + 1, vocab], the last being the end symbol."""

    def __init__(
        self,
        agent: nn.Module,
        vocab_size: int,
        embed_dim: int,
        hidden_size: int,
        max_len: int,
        temperature: float,
        *,
        cell: Literal["lstm"],
        straight_through: bool = False,
    ) -> None:
        super().__init__(agent, nn.Linear, vocab_size, embed_dim, hidden_size, max_len)
        self.temperature, self.straight_through = temperature, straight_through
        self.cell = {"lstm": nn.LSTMCell}[cell](embed_dim, hidden_size)
        nn.init.normal_(self.sos_embedding, std=0.01)

    def _choose(self, logits: Tensor) -> tuple[Tensor]:
        if not self.training:
            return (self._harden(logits),)
        temperature: Any = self.temperature
        soft = RelaxedOneHotCategorical(temperature, logits=logits).rsample()
        return (soft + (self._harden(soft) - soft).detach() if self.straight_through else soft,)

    def _harden(self, scores: Tensor) -> Tensor:
        return one_hot(scores.argmax(dim=-1), self.vocab_size).to(scores)

    def forward(self, x: Tensor, aux_input: Any = None) -> Tensor:
        (message,) = self._unroll(self.cell, x, aux_input)
        end = self._harden(torch.zeros_like(message[:, :1]))
        return torch.cat([message, end], dim=1)


class RnnSenderReinforce(_Sender):
    """Send symbols, their log-probabilities and their entropies, each [batch, max_len + 1]."""

    def __init__(
        self,
        agent: nn.Module,
        vocab_size: int,
        embed_dim: int,
        hidden_size: int,
        max_len: int,
        *,
        cell: Literal["lstm"],
    ) -> None:
        super().__init__(agent, nn.Embedding, vocab_size, embed_dim, hidden_size, max_len)
        self.cells = nn.ModuleList([{"lstm": nn.LSTMCell}[cell](embed_dim, hidden_size)])
        nn.init.normal_(self.sos_embedding, std=0.01)

    def _choose(self, logits: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        policy = Categorical(logits=logits.log_softmax(dim=-1))
        entropy = policy.entropy()
        symbol = policy.sample() if self.training else policy.logits.argmax(dim=-1)
        return symbol, policy.log_prob(symbol), entropy

    def forward(self, x: Tensor, aux_input: Any = None) -> tuple[Tensor, ...]:
        return tuple(pad(series, (0, 1)) for series in self._unroll(self.cells[0], x, aux_input))


class _MessageEncoder(nn.Module):
    def __init__(self, cell: nn.Module, embedding: nn.Embedding) -> None:
        super().__init__()
        self.cell, self.embedding = cell, embedding

    def forward(self, message: Tensor, lengths: Tensor | None = None) -> Tensor:
        if lengths is None:  # Up to the first 0, and with it.
            lengths = (message[:, :-1] != 0).cumprod(dim=1).sum(dim=1) + 1
        symbols = pack_padded_sequence(
            self.embedding(message), lengths.cpu(), batch_first=True, enforce_sorted=False
        )
        _, (hidden, _) = self.cell(symbols)
        return hidden[-1]


class RnnReceiverDeterministic(nn.Module):
    """Read a message and pass the last hidden state to the core. It takes no random action."""

    def __init__(
        self,
        agent: nn.Module,
        vocab_size: int,
        embed_dim: int,
        hidden_size: int,
        *,
        cell: Literal["lstm"],
    ) -> None:
        super().__init__()
        self.agent = agent
        reader = {"lstm": nn.LSTM}[cell](embed_dim, hidden_size, batch_first=True)
        self.encoder: nn.Module = _MessageEncoder(reader, nn.Embedding(vocab_size, embed_dim))

    def forward(
        self, message: Tensor, input: Any = None, aux_input: Any = None, lengths: Any = None
    ) -> tuple[Tensor, Tensor, Tensor]:
        output = self.agent(self.encoder(message, lengths), input, aux_input)
        no_choice = output.new_zeros(len(output))
        return output, no_choice, no_choice
