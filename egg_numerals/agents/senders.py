"""EGG's senders: making one as the thesis has it, and asking any of them what it would say."""

from typing import Any, NamedTuple

import torch
from torch import Tensor, nn
from torch.nn.functional import one_hot

from egg_numerals.agents.encoders import AuxInput
from egg_numerals.agents.lstm import Recurrence, State, start_with_long_memory
from egg_numerals.agents.members import active, members
from egg_numerals.engine import core
from egg_numerals.errors import InputError

# EGG's senders, and what each calls the layer that gives a symbol's logits.
_OUTPUT_LAYERS = {
    "RnnSenderGS": "hidden_to_output",
    "RnnSenderReinforce": "hidden_to_output",
    "TransformerSenderReinforce": "embedding_to_vocab",
}
_OUTPUT_GAIN = 4
_CERTAIN = 1e4  # A logit that no sampling noise overturns.


def make_sender(
    encoder: nn.Module,
    vocab_size: int,
    embed_dim: int,
    hidden_size: int,
    max_len: int,
    temperature: float | None,
    *,
    cell: str = "lstm",
    embedding: str = "affine",
    first_input: str = "learned",
    init: str = "torch",
) -> Any:
    """Wrap an encoder in EGG's Gumbel sender or, with no `temperature`, in its REINFORCE sender.

    The encoder gives the cell's first hidden state or, for an LSTM, a pair with its cell state.
    """
    sizes = vocab_size, embed_dim, hidden_size, max_len
    own = _CELLS[cell](embed_dim, hidden_size)
    sender = sender_around(encoder, own, sizes, temperature)
    if temperature is not None and embedding == "linear":
        sender.embedding.bias = None
    encoder.register_forward_hook(_join_states)
    # EGG stacks the first input row by row, so its gradient costs one operation per row.
    sender.sos_embedding.requires_grad_(first_input == "learned")
    with torch.no_grad():
        if init == "author":
            sender.embedding.weight.normal_()
            sender.sos_embedding.zero_()
        elif init == "tuned":
            start_with_long_memory(own)
            sender.embedding.weight.normal_(std=0.1)
            sender.sos_embedding.normal_(std=0.1)
            # Messages must depend on the set from the first step, or the receiver ignores them.
            sender.hidden_to_output.weight.mul_(_OUTPUT_GAIN)
    return sender


def sender_around(
    encoder: nn.Module, cell: nn.Module, sizes: tuple[int, int, int, int], temperature: float | None
) -> Any:
    """`sizes` are those of the vocabulary, an embedding, the hidden state and a message."""
    sender: Any
    if temperature is None:
        sender = core.RnnSenderReinforce(encoder, *sizes, cell="lstm")
        sender.cells[0] = cell
    else:
        sender = core.RnnSenderGS(encoder, *sizes, temperature, cell="lstm", straight_through=True)
        sender.cell = cell
    return sender


def _join_states(encoder: nn.Module, inputs: Any, encoded: Tensor | State) -> Tensor:
    """EGG's senders take one tensor from their encoder, so both states travel side by side."""
    return torch.cat(encoded, dim=1) if isinstance(encoded, tuple) else encoded


class SenderCell(nn.LSTMCell):
    """An LSTM cell for EGG's senders, whose first state may hold a cell state beside the hidden.

    EGG hands the second part of the state back unread, so it carries the `Recurrence` too.
    """

    def forward(self, inputs: Tensor, state: Any = None) -> Any:
        hidden, carried = state
        if isinstance(carried, Tensor):  # The first step, for which EGG gives zeros.
            if hidden.shape[1] == 2 * self.hidden_size:
                hidden, carried = hidden.chunk(2, dim=1)
            carried = carried, Recurrence(self)
        memory, lstm = carried
        hidden, memory = lstm.step(inputs, (hidden, memory))
        return hidden, (memory, lstm)


_CELLS = {"lstm": SenderCell, "gru": nn.GRUCell, "rnn": nn.RNNCell}


class Utterance(NamedTuple):
    """Messages without the end symbol that EGG's senders append."""

    signal: Tensor  # One-hot [batch, position, vocab], with a gradient under Gumbel.
    log_probs: Tensor  # What the sender drew from: [batch, position, vocab].

    @property
    def symbols(self) -> Tensor:
        return self.signal.argmax(dim=-1)


def unwrapped(sender: nn.Module) -> Any:
    """Return the sender of EGG's that `sender` is, or that it wraps."""
    kinds = tuple(getattr(core, name) for name in _OUTPUT_LAYERS if hasattr(core, name))
    for module in active(sender).modules():
        if isinstance(module, kinds):
            return module
    raise InputError(
        f"{type(sender).__name__} is none of {', '.join(_OUTPUT_LAYERS)}, and wraps none"
    )


def _output_layer(inner: nn.Module) -> Any:
    return next(getattr(inner, name) for name in _OUTPUT_LAYERS.values() if hasattr(inner, name))


def speak(
    sender: Any, sender_input: Tensor, aux_input: AuxInput = None, forced: Tensor | None = None
) -> Utterance:
    """Run a sender's own `forward`: it samples in training mode, and is greedy else.

    With `forced` symbols [batch, position] it says those, and `log_probs` are its odds on the way.
    """
    inner, logits, sent = unwrapped(sender), [], []

    def choose_from(layer: Any, hidden: Any, output: Tensor) -> Tensor:
        # Sampling needs more digits than mixed precision has.
        logits.append(output.to(layer.weight.dtype))
        if forced is not None:
            return _CERTAIN * one_hot(forced[:, len(logits) - 1], inner.vocab_size).to(logits[-1])
        # EGG's samplers would crash on NaN. This way it reaches the loss, and is reported there.
        return logits[-1].nan_to_num()

    with (
        _output_layer(inner).register_forward_hook(choose_from),
        inner.register_forward_hook(lambda module, inputs, output: sent.append(output)),
    ):
        sender(sender_input, aux_input)
    log_probs = torch.stack(logits, dim=1).log_softmax(dim=-1)
    is_one_hot = isinstance(sent[0], Tensor)
    signal = sent[0] if is_one_hot else one_hot(sent[0][0], inner.vocab_size).to(log_probs)
    return Utterance(signal[:, :-1], log_probs)


def parameter_roles(sender: nn.Module) -> dict[Tensor, str]:
    """Say of each weight whether it belongs to the `encoder`, the `output` or the `generator`."""
    roles: dict[Tensor, str] = {}
    for member in members(sender):
        inner = unwrapped(member)
        parts = {"generator": member, "encoder": inner.agent, "output": _output_layer(inner)}
        roles |= {weights: role for role, part in parts.items() for weights in part.parameters()}
    return roles
