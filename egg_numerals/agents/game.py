"""Games in EGG's sense: modules that map a batch to a loss and an Interaction."""

from typing import Any

import torch
from torch import Tensor, nn
from torch.nn.functional import pad

from egg_numerals.agents.channel import END, cut_at_end, in_mode, speak
from egg_numerals.agents.encoders import AuxInput
from egg_numerals.agents.estimators import Estimator
from egg_numerals.agents.losses import Loss
from egg_numerals.engine import core
from egg_numerals.errors import InputError


class Game(nn.Module):
    """A sender, a receiver and a loss with EGG's six arguments, which a callback may swap."""

    variable_length = False

    def __init__(self, sender: Any, receiver: Any, loss: Loss) -> None:
        super().__init__()
        self.sender, self.receiver, self.loss = sender, receiver, loss

    @property
    def head(self) -> nn.Module:
        return self.receiver.agent

    def hear(self, sender_input: Tensor) -> Tensor:
        """Return what reaches the receiver's head: [batch, hidden]."""
        raise NotImplementedError

    def forward(
        self,
        sender_input: Tensor,
        labels: Tensor,
        receiver_input: Tensor | None = None,
        aux_input: AuxInput = None,
    ) -> tuple[Tensor, core.Interaction]:
        output = self.head(self.hear(sender_input), receiver_input, aux_input)
        logs = core.Interaction(
            sender_input, receiver_input, labels, aux_input, None, output, None, {}
        )
        return self.judge(logs).mean(), logs

    def judge(self, logs: core.Interaction) -> Tensor:
        """Return each round's loss, and leave `logs` complete and free of gradients."""
        loss, figures = self.loss(
            logs.sender_input,
            logs.message,
            logs.receiver_input,
            logs.receiver_output,
            logs.labels,
            logs.aux_input,
        )
        if loss.shape != logs.sender_input.shape[:1]:
            raise InputError(
                "the loss must give one value per sample: "
                f"expected [{len(logs.sender_input)}], got {list(loss.shape)}"
            )
        figures = {**figures, **logs.aux, "task_loss": loss}
        logs.aux = {name: figure.detach() for name, figure in figures.items()}
        logs.receiver_output = logs.receiver_output.detach()
        return loss


class DirectGame(Game):
    """The baseline with no channel: the sender is an encoder, and the receiver a head."""

    @property
    def head(self) -> nn.Module:
        return self.receiver

    def hear(self, sender_input: Tensor) -> Tensor:
        return self.sender(sender_input, None)


class SignallingGame(Game):
    """The sender's message is all that the receiver learns of the set.

    With no `estimator` the sender learns through the message itself, as under Gumbel. Messages are
    logged as integers. A variable-length one keeps EGG's end symbol, which `message_length` counts.
    """

    def __init__(
        self,
        sender: Any,
        receiver: core.RnnReceiverDeterministic,
        loss: Loss,
        estimator: Estimator | None = None,
        entropy_bonus: float = 0.0,
        variable_length: bool = False,
        length_cost: float = 0.0,
    ) -> None:
        super().__init__(sender, receiver, loss)
        self.estimator, self.entropy_bonus = estimator, entropy_bonus
        self.variable_length, self.length_cost = variable_length, length_cost

    def hear(self, sender_input: Tensor) -> Tensor:
        signal, _ = self._transmit(speak(self.sender, sender_input).signal)
        return self.receiver.encoder(signal, _full_lengths(signal))

    def forward(
        self,
        sender_input: Tensor,
        labels: Tensor,
        receiver_input: Tensor | None = None,
        aux_input: AuxInput = None,
    ) -> tuple[Tensor, core.Interaction]:
        batch = sender_input, labels, receiver_input, aux_input
        cost, log_prob, entropy, logs = self._play(*batch)
        if not self.training:
            return cost.mean(), logs

        def greedy_cost() -> Tensor:
            with in_mode(self.sender, training=False):
                return self._play(*batch)[0]

        guidance = -self.entropy_bonus * entropy
        if self.estimator is not None:
            guidance = guidance + self.estimator(cost.detach(), greedy_cost) * log_prob
        # Guidance adds its gradient but not its value, so losses compare across estimators.
        return (cost + (guidance - guidance.detach())).mean(), logs

    def _transmit(self, signal: Tensor) -> tuple[Tensor, Tensor]:
        """Return what the receiver gets, and the open positions as `cut_at_end` does."""
        if self.variable_length:
            return cut_at_end(signal)
        return signal, signal.new_ones(len(signal), signal.shape[1] + 1)

    def _play(
        self,
        sender_input: Tensor,
        labels: Tensor,
        receiver_input: Tensor | None,
        aux_input: AuxInput,
    ) -> tuple[Tensor, Tensor, Tensor, core.Interaction]:
        """Return each round's cost, log-probability and entropy per position, and the logs."""
        utterance = speak(self.sender, sender_input, aux_input)
        signal, is_open = self._transmit(utterance.signal)
        # Full lengths, or EGG's receiver would stop reading at the first symbol 0.
        output, _, _ = self.receiver(
            signal, receiver_input, aux_input, lengths=_full_lengths(signal)
        )

        symbols, length = signal.argmax(dim=-1), is_open[:, 1:].sum(dim=1)
        chosen = utterance.log_probs * is_open[:, :-1, None].detach()
        log_prob = chosen.gather(2, symbols[..., None]).sum(dim=(1, 2))
        entropy = -(utterance.log_probs.exp() * chosen).sum(dim=2).mean(dim=1)

        n_ends = int(self.variable_length)
        logs = core.Interaction(
            sender_input,
            receiver_input,
            labels,
            aux_input,
            pad(symbols, (0, n_ends), value=END),
            output,
            length.detach().round().long() + n_ends,
            {"sender_entropy": entropy, "length": length},
        )
        return self.judge(logs) + self.length_cost * length, log_prob, entropy, logs


def _full_lengths(signal: Tensor) -> Tensor:
    return torch.full((len(signal),), signal.shape[1])
