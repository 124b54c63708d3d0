"""Games in EGG's sense: modules that map a batch to a loss and an Interaction."""

from typing import Any

import torch
from torch import Tensor, nn
from torch.nn.functional import pad

from egg_numerals.agents import senders
from egg_numerals.agents.bonuses import diversity
from egg_numerals.agents.channel import END, cut_at_end, redrawn
from egg_numerals.agents.encoders import AuxInput
from egg_numerals.agents.estimators import Estimator
from egg_numerals.agents.losses import Loss
from egg_numerals.agents.members import active, members
from egg_numerals.agents.modes import in_mode
from egg_numerals.agents.senders import speak
from egg_numerals.engine import core
from egg_numerals.errors import InputError

# In `aux_input`: further sets [batch, set, kind], each of which gets a message of its own.
OTHER_SETS = "other_sets"


class Game(nn.Module):
    """A sender, a receiver and a loss with EGG's six arguments, which a callback may swap."""

    variable_length, noise = False, 0.0
    small_space: Tensor | None = None  # All meanings, where validation holds too few to measure.

    def __init__(self, sender: Any, receiver: Any, loss: Loss) -> None:
        super().__init__()
        self.sender, self.receiver, self.loss = sender, receiver, loss

    @property
    def head(self) -> nn.Module:
        return active(self.receiver).agent

    def transmit(self, sender_input: Tensor, aux_input: AuxInput = None) -> Any:
        """Return all that reaches the receiver of the sender's input."""
        raise NotImplementedError

    def listen(
        self, signal: Any, receiver_input: Tensor | None = None, aux_input: AuxInput = None
    ) -> Tensor:
        """Return the receiver's output for what `transmit` gave, without judging it."""
        raise NotImplementedError

    def parameter_roles(self) -> dict[Tensor, str]:
        """Name the weights that learn at a rate of their own."""
        return dict.fromkeys(self.head.parameters(), "head")

    def forward(
        self,
        sender_input: Tensor,
        labels: Tensor,
        receiver_input: Tensor | None = None,
        aux_input: AuxInput = None,
    ) -> tuple[Tensor, core.Interaction]:
        output = self.listen(self.transmit(sender_input, aux_input), receiver_input, aux_input)
        logs = core.Interaction(
            sender_input, receiver_input, labels, aux_input, None, output, None, {}
        )
        return self.judge(logs).mean(), logs

    def judge(self, logs: core.Interaction) -> Tensor:
        """Return each round's loss, and leave `logs` complete and free of gradients."""
        if logs.receiver_output.dtype in (torch.float16, torch.bfloat16):
            logs.receiver_output = logs.receiver_output.float()
        loss, measures = self.loss(
            logs.sender_input,
            logs.message,
            logs.receiver_input,
            logs.receiver_output,
            logs.labels,
            logs.aux_input,
        )
        expected = [len(logs.sender_input)]
        for name, values in (("loss", loss), *measures.items()):
            found = list(values.shape) if isinstance(values, Tensor) else type(values).__name__
            # As in EGG, a measure may have further axes, which a record averages over.
            if (found if name == "loss" else found[:1]) != expected:
                raise InputError(
                    f"the {name} must give one value per sample: expected {expected}, got {found}"
                )
        measures = {**measures, **logs.aux, "task_loss": loss}
        logs.aux = {name: values.detach().float() for name, values in measures.items()}
        logs.receiver_output = logs.receiver_output.detach()
        return loss


class DirectGame(Game):
    """The baseline with no channel: the sender is an encoder, and the receiver a head."""

    @property
    def head(self) -> nn.Module:
        return self.receiver

    def transmit(self, sender_input: Tensor, aux_input: AuxInput = None) -> Any:
        if OTHER_SETS in (aux_input or {}):
            raise InputError("--estimator none has no channel, so its receiver hears only one set")
        return self.sender(sender_input, aux_input)

    def listen(
        self, signal: Any, receiver_input: Tensor | None = None, aux_input: AuxInput = None
    ) -> Tensor:
        return self.receiver(signal, receiver_input, aux_input)

    def parameter_roles(self) -> dict[Tensor, str]:
        return super().parameter_roles() | dict.fromkeys(self.sender.parameters(), "encoder")


class SignallingGame(Game):
    """The sender's message is all that the receiver learns of the set.

    With no `estimator` the sender learns through the message itself, as under Gumbel. Messages are
    logged as integers. A variable-length one keeps EGG's end symbol, which `message_length` counts.
    The receiver hears the messages for any `OTHER_SETS` after the first, which alone is logged.
    Under `noise`, the message that is logged and credited is the one that was said.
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
        diversity_bonus: float = 0.0,
        noise: float = 0.0,
    ) -> None:
        super().__init__(sender, receiver, loss)
        self.estimator, self.entropy_bonus = estimator, entropy_bonus
        self.variable_length, self.length_cost = variable_length, length_cost
        self.diversity_bonus, self.noise = diversity_bonus, noise
        self.bonus_scale = 1.0  # A schedule may lower it.

    def parameter_roles(self) -> dict[Tensor, str]:
        heads = nn.ModuleList(receiver.agent for receiver in members(self.receiver))
        return dict.fromkeys(heads.parameters(), "head") | senders.parameter_roles(self.sender)

    def transmit(self, sender_input: Tensor, aux_input: AuxInput = None) -> Tensor:
        return self._deliver(self._send(sender_input, aux_input)[0])

    def listen(
        self, signal: Tensor, receiver_input: Tensor | None = None, aux_input: AuxInput = None
    ) -> Tensor:
        """Return the receiver's output for symbols [batch, position], or their one-hot vectors."""
        # Full lengths, or a receiver of EGG's would stop reading at the first symbol 0.
        lengths = torch.full((len(signal),), signal.shape[1])
        return self.receiver(signal, receiver_input, aux_input, lengths=lengths)[0]

    def forward(
        self,
        sender_input: Tensor,
        labels: Tensor,
        receiver_input: Tensor | None = None,
        aux_input: AuxInput = None,
    ) -> tuple[Tensor, core.Interaction]:
        batch = sender_input, labels, receiver_input, aux_input
        cost, log_prob, bonus, logs = self._play(*batch)
        if not self.training:
            return cost.mean(), logs

        def greedy_cost() -> Tensor:
            with in_mode(self.sender, training=False):
                return self._play(*batch)[0]

        guidance = -self.bonus_scale * bonus
        if self.estimator is not None:
            guidance = guidance + self.estimator(cost.detach(), greedy_cost) * log_prob
        # Guidance adds its gradient but not its value, so losses compare across estimators.
        return (cost + (guidance - guidance.detach())).mean(), logs

    def _play(
        self,
        sender_input: Tensor,
        labels: Tensor,
        receiver_input: Tensor | None,
        aux_input: AuxInput,
    ) -> tuple[Tensor, Tensor, Tensor, core.Interaction]:
        """Return each round's cost, log-probability and bonus, and the logs."""
        signal, log_probs, lengths = self._send(sender_input, aux_input)
        output = self.listen(self._deliver(signal), receiver_input, aux_input)

        symbols = signal.argmax(dim=-1)
        log_prob = log_probs.gather(2, symbols[..., None]).sum(dim=(1, 2))
        entropy = -(log_probs.exp() * log_probs).sum(dim=2).mean(dim=1)
        n_ends, n_messages = int(self.variable_length), lengths.shape[1]
        own_symbols, own_log_probs = (
            own.chunk(n_messages, dim=1)[0] for own in (symbols, log_probs)
        )
        bonus = self.entropy_bonus * entropy
        if self.diversity_bonus * self.bonus_scale and log_probs.requires_grad:
            bonus = bonus + self.diversity_bonus * diversity(
                sender_input, own_symbols, own_log_probs
            )
        logs = core.Interaction(
            sender_input,
            receiver_input,
            labels,
            aux_input,
            pad(own_symbols, (0, n_ends), value=END),
            output,
            lengths[:, 0].detach().round().long() + n_ends,
            {"sender_entropy": entropy, "length": lengths[:, 0]},
        )
        return self.judge(logs) + self.length_cost * lengths.sum(dim=1), log_prob, bonus, logs

    def _deliver(self, signal: Tensor) -> Tensor:
        return redrawn(signal, self.noise, self.variable_length) if self.noise else signal

    def _send(self, sender_input: Tensor, aux_input: AuxInput) -> tuple[Tensor, Tensor, Tensor]:
        """Return the signal, log-probabilities (0 after an end) and lengths [batch, message]."""
        others = (aux_input or {}).get(OTHER_SETS)
        messages = []
        for counts in (sender_input, *(() if others is None else others.unbind(dim=1))):
            signal, log_probs = speak(self.sender, counts, aux_input)
            length = signal.new_full((len(signal), 1), signal.shape[1])
            if self.variable_length:
                signal, is_open = cut_at_end(signal)
                log_probs = log_probs * is_open[:, :-1, None].detach()
                length = is_open[:, 1:].sum(dim=1, keepdim=True)
            messages.append((signal, log_probs, length))
        signal, log_probs, lengths = (torch.cat(parts, 1) for parts in zip(*messages, strict=True))
        return signal, log_probs, lengths
