"""Games in which one agent is taught a given language."""

from dataclasses import dataclass
from typing import Any

from torch import Tensor, nn

from egg_numerals.agents.channel import forced_logits
from egg_numerals.agents.encoders import AuxInput
from egg_numerals.agents.game import Game
from egg_numerals.agents.losses import token_verdict
from egg_numerals.agents.speech import spoken
from egg_numerals.data import Batch, SetIndex
from egg_numerals.engine import core


@dataclass(frozen=True)
class Examples:
    """Deals rows of a language to a sender, with each message as the label."""

    meanings: Tensor
    messages: Tensor

    def __call__(self, rows: Tensor) -> Batch:
        return self.meanings[rows], self.messages[rows], None, {}


class SpeakingLesson(nn.Module):
    """A sender learns to say each label, by teacher forcing.

    `acc` is that of its greedy message too: it is right exactly if every forced step is.
    """

    def __init__(self, sender: Any, variable_length: bool) -> None:
        super().__init__()
        self.sender, self.variable_length = sender, variable_length

    def forward(
        self,
        sender_input: Tensor,
        labels: Tensor,
        receiver_input: None = None,
        aux_input: AuxInput = None,
    ) -> tuple[Tensor, core.Interaction]:
        logits = forced_logits(self.sender, sender_input, labels, aux_input)
        loss, figures = token_verdict(logits, labels, spoken(labels, self.variable_length))
        aux = {**figures, "task_loss": loss.detach()}
        logs = core.Interaction(sender_input, None, labels, aux_input, None, None, None, aux)
        return loss.mean(), logs


class Phrasebook(nn.Module):
    """A sender that only looks its messages up."""

    def __init__(self, meanings: Tensor, messages: Tensor, variable_length: bool) -> None:
        super().__init__()
        self._index, self._messages = SetIndex(meanings), messages
        self._lengths = spoken(messages, variable_length).sum(dim=1)

    def forward(self, counts: Tensor) -> tuple[Tensor, Tensor]:
        """Map counts [batch, kind] to symbols [batch, position] and lengths [batch]."""
        rows = self._index.rows(counts.cpu())
        return self._messages[rows].to(counts.device), self._lengths[rows]

    def example(self, counts: Tensor) -> Batch:
        """Deal a round of a `SpeakingLesson`."""
        return counts, self(counts)[0], None, {}


class ListeningLesson(Game):
    """A receiver learns to play with a `Phrasebook` as its sender."""

    def hear(self, sender_input: Tensor) -> Tensor:
        return self.receiver.encoder(*self.sender(sender_input))
