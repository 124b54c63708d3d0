"""Games in which one agent is taught a given language."""

from typing import Any

import torch
from torch import Tensor, nn

from egg_numerals.agents import senders
from egg_numerals.agents.channel import spoken
from egg_numerals.agents.encoders import AuxInput
from egg_numerals.agents.game import Game
from egg_numerals.agents.losses import token_loss
from egg_numerals.agents.members import in_turn, members
from egg_numerals.data import Batch, SetIndex
from egg_numerals.engine import core


class SupervisedSender(nn.Module):
    """A sender learns to say each label.

    In training it is `fed` the `target` symbols or, as the author has it, its `own` samples.
    For a population, a label holds one message for each sender, end to end.
    """

    def __init__(self, sender: Any, variable_length: bool, fed: str = "target") -> None:
        super().__init__()
        self.sender, self.variable_length, self.fed = sender, variable_length, fed

    def parameter_roles(self) -> dict[Tensor, str]:
        return senders.parameter_roles(self.sender)

    def forward(
        self,
        sender_input: Tensor,
        labels: Tensor,
        receiver_input: None = None,
        aux_input: AuxInput = None,
    ) -> tuple[Tensor, core.Interaction]:
        lessons, judged = labels.chunk(len(members(self.sender)), dim=1), []
        for index in in_turn(self.sender):
            message = lessons[index]
            forced = message if self.fed == "target" else None
            log_probs = senders.speak(self.sender, sender_input, aux_input, forced).log_probs
            loss, measures = token_loss(log_probs, message, spoken(message, self.variable_length))
            judged.append({**measures, "task_loss": loss})
        means = {name: torch.stack([own[name] for own in judged]).mean(dim=0) for name in judged[0]}
        aux = {name: values.detach() for name, values in means.items()}
        logs = core.Interaction(sender_input, None, labels, aux_input, None, None, None, aux)
        return means["task_loss"].mean(), logs


class LookupSender(nn.Module):
    """A sender that only looks its messages up."""

    def __init__(self, meanings: Tensor, messages: Tensor, variable_length: bool) -> None:
        super().__init__()
        self._index, self._messages = SetIndex(meanings), messages
        self._lengths = spoken(messages, variable_length).sum(dim=1)

    def forward(self, counts: Tensor) -> tuple[Tensor, Tensor]:
        """Map counts [batch, kind] to symbols [batch, position] and lengths [batch]."""
        rows = self._index.rows(counts.cpu())
        return self._messages[rows].to(counts.device), self._lengths[rows]

    def rounds(self, counts: Tensor) -> Batch:
        """Make a batch for a `SupervisedSender`."""
        return counts, self(counts)[0], None, {}


class SupervisedReceiver(Game):
    """A receiver learns to play with a `LookupSender`."""

    def transmit(self, sender_input: Tensor, aux_input: AuxInput = None) -> tuple[Tensor, Tensor]:
        return self.sender(sender_input)

    def listen(
        self, signal: Any, receiver_input: Tensor | None = None, aux_input: AuxInput = None
    ) -> Tensor:
        symbols, lengths = signal
        return self.receiver(symbols, receiver_input, aux_input, lengths=lengths)[0]
