"""EGG's recurrent wrappers as the thesis's channel, and what they cannot do by themselves."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

import torch
from torch import Tensor, nn
from torch.nn.functional import one_hot, pad

from egg_numerals.agents.encoders import AuxInput
from egg_numerals.engine import core
from egg_numerals.errors import InputError

END = 0


class Utterance(NamedTuple):
    """Messages without the end symbol that EGG's senders append."""

    signal: Tensor  # One-hot [batch, position, vocab], with a gradient under Gumbel.
    log_probs: Tensor  # What the sender drew from: [batch, position, vocab].

    @property
    def symbols(self) -> Tensor:
        return self.signal.argmax(dim=-1)


def speak(sender: Any, sender_input: Tensor, aux_input: AuxInput = None) -> Utterance:
    """Run either of EGG's recurrent senders: it samples in training mode, and is greedy else."""
    logits = []

    def overhear(layer: nn.Module, hidden: tuple[Tensor], output: Tensor) -> Tensor:
        logits.append(output)
        # EGG's samplers would crash on NaN. This way it reaches the loss, and is reported there.
        return output.nan_to_num()

    with sender.hidden_to_output.register_forward_hook(overhear):
        sent = sender(sender_input, aux_input)
    signal = sent if isinstance(sent, Tensor) else one_hot(sent[0], sender.vocab_size).float()
    return Utterance(signal[:, :-1], torch.stack(logits, dim=1).log_softmax(dim=-1))


def cut_at_end(signal: Tensor) -> tuple[Tensor, Tensor]:
    """Replace whatever follows an end symbol with end symbols, keeping the gradient.

    Also return [batch, position + 1], which is 1 where no end symbol has come before.
    """
    is_open = pad((1 - signal[..., END]).cumprod(dim=1), (1, 0), value=1)
    end = one_hot(torch.tensor(END), signal.shape[-1]).to(signal)
    return torch.lerp(end, signal, is_open[:, :-1, None]), is_open


def forced_logits(
    sender: Any, sender_input: Tensor, symbols: Tensor, aux_input: AuxInput = None
) -> Tensor:
    """Return the logits [batch, position, vocab] of a sender that is made to say `symbols`."""
    cells: list[nn.Module]
    if isinstance(sender, core.RnnSenderGS):
        cells = [sender.cell]
        said = sender.embedding(one_hot(symbols, sender.vocab_size).float())
    elif isinstance(sender, core.RnnSenderReinforce):
        cells, said = list(sender.cells), sender.embedding(symbols)
    else:
        name = type(sender).__name__
        raise InputError(f"only RnnSenderGS and RnnSenderReinforce can be taught, not {name}")

    first = sender.agent(sender_input, aux_input)
    states: list[Any] = [None] * len(cells)
    states[0] = (first, torch.zeros_like(first)) if isinstance(cells[0], nn.LSTMCell) else first
    outputs = []
    for flowing in (sender.sos_embedding.expand(len(first), -1), *said.unbind(dim=1)[:-1]):
        for layer, cell in enumerate(cells):
            state = states[layer] = cell(flowing, states[layer])
            flowing = state[0] if isinstance(state, tuple) else state
        outputs.append(flowing)
    return sender.hidden_to_output(torch.stack(outputs, dim=1))


def make_receiver(
    head: nn.Module, vocab_size: int, embed_dim: int, hidden_size: int
) -> core.RnnReceiverDeterministic:
    """Wrap a head in the receiver that serves every estimator, and calls the head only once."""
    receiver = core.RnnReceiverDeterministic(head, vocab_size, embed_dim, hidden_size, cell="lstm")
    receiver.encoder.embedding = core.RelaxedEmbedding(vocab_size, embed_dim)
    return receiver


@contextmanager
def in_mode(module: nn.Module, *, training: bool) -> Iterator[None]:
    """Let a module sample (training) or be greedy for a moment, without gradients."""
    was_training = module.training
    module.train(training)
    try:
        with torch.no_grad():
            yield
    finally:
        module.train(was_training)
