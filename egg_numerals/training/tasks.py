"""What sets the two games apart: the receiver's head, the loss, the rounds and the score."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from functools import cached_property

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from egg_numerals import agents, data
from egg_numerals.agents.losses import Loss, count_rivals
from egg_numerals.agents.speech import in_pieces
from egg_numerals.training.options import Options

# Each meaning's figures, by name. `acc` is always there.
Scores = dict[str, NDArray]

_MAX_SCORED = 20_000
_MAX_COMPARISONS = 2 * 10**9


class Task(ABC):
    """The receiver's side of a game over all `meanings` of the space."""

    def __init__(self, options: Options, meanings: Tensor) -> None:
        self.options, self.meanings = options, meanings

    @property
    def max_scored(self) -> int:
        """How many meanings of a split are scored. A larger split is sampled."""
        return _MAX_SCORED

    @property
    @abstractmethod
    def loss(self) -> Loss: ...

    @property
    @abstractmethod
    def evaluation_rounds(self) -> data.Deal: ...

    @abstractmethod
    def training_rounds(self, training_meanings: Tensor) -> data.Deal: ...

    @abstractmethod
    def make_head(self, make_encoder: Callable[[], nn.Module]) -> nn.Module: ...

    @abstractmethod
    def score(self, game: agents.Game, rows: NDArray) -> Scores:
        """Score the meanings at `rows`. The game is in evaluation mode."""

    def acc_at_rank(self, ranks: NDArray) -> NDArray:
        """The accuracy for a meaning to which the receiver prefers `ranks` others."""
        return ranks == 0


class Select(Task):
    @property
    def max_scored(self) -> int:
        return min(_MAX_SCORED, _MAX_COMPARISONS // len(self.meanings))

    @property
    def loss(self) -> Loss:
        return agents.select_loss

    @cached_property
    def evaluation_rounds(self) -> data.Deal:
        return data.SelectRounds(self.meanings, self.options.n_distractors)

    def training_rounds(self, training_meanings: Tensor) -> data.Deal:
        n_distractors = self.options.train_distractors
        if n_distractors == 0:
            return data.in_batch_rounds
        return data.SelectRounds(training_meanings, n_distractors)

    def make_head(self, make_encoder: Callable[[], nn.Module]) -> nn.Module:
        o = self.options
        return agents.SelectHead(make_encoder(), o.hidden_size, o.norm == "layer", init=o.init)

    def score(self, game: agents.Game, rows: NDArray) -> Scores:
        """Rank each target in the whole space, which gives both accuracies with no luck in them."""
        head = game.head
        assert isinstance(head, agents.SelectHead)
        (space,) = in_pieces(game, self.meanings, len(self.meanings))
        with head.remembering(space):
            pieces = in_pieces(game, torch.as_tensor(rows), 256)
            ranks = [count_rivals(game.answer(space[piece], space), piece) for piece in pieces]
        n_rivals = torch.cat(ranks).cpu().numpy()
        return {"acc": self.acc_at_rank(n_rivals), "acc_all": n_rivals == 0}

    def acc_at_rank(self, ranks: NDArray) -> NDArray:
        """The chance that none of `ranks` rivals is among the distractors."""
        others = len(self.meanings) - 1
        chance = np.ones(len(ranks))
        for drawn in range(self.options.n_distractors):
            chance *= (1 - ranks / (others - drawn)).clip(min=0)
        return chance


class Reconstruct(Task):
    """Set-Reconstruct with the thesis's decoder."""

    @property
    def loss(self) -> Loss:
        return agents.sequence_loss

    @property
    def evaluation_rounds(self) -> data.Deal:
        return data.ReconstructRounds(self._max_objects)

    def training_rounds(self, training_meanings: Tensor) -> data.Deal:
        return data.ReconstructRounds(self._max_objects, self.options.decoder_input == "target")

    def make_head(self, make_encoder: Callable[[], nn.Module]) -> nn.Module:
        o = self.options
        return agents.SequenceHead(
            o.n_kinds,
            self._max_objects,
            o.embed_dim,
            o.hidden_size,
            o.norm == "layer",
            cell_state=o.decoder_cell_state,
            first_input=o.decoder_first_input,
            init=o.init,
        )

    def score(self, game: agents.Game, rows: NDArray) -> Scores:
        pieces = in_pieces(game, self.meanings[rows])
        figures = [game(*self.evaluation_rounds(piece))[1].aux for piece in pieces]
        return {
            name: torch.cat([piece[name] for piece in figures]).double().cpu().numpy()
            for name in ("acc", "token_acc")
        }

    @property
    def _max_objects(self) -> int:
        return self.options.n_kinds * self.options.max_count


class ReconstructCounts(Reconstruct):
    """Set-Reconstruct with one count per kind as the answer."""

    @property
    def loss(self) -> Loss:
        return agents.count_loss

    @property
    def evaluation_rounds(self) -> data.Deal:
        return data.count_rounds

    def training_rounds(self, training_meanings: Tensor) -> data.Deal:
        return data.count_rounds

    def make_head(self, make_encoder: Callable[[], nn.Module]) -> nn.Module:
        o = self.options
        return agents.CountHead(o.n_kinds, o.max_count, o.hidden_size, o.norm == "layer")


def make_task(options: Options, meanings: Tensor) -> Task:
    if options.game == "set_select":
        return Select(options, meanings)
    return (Reconstruct if options.head == "sequence" else ReconstructCounts)(options, meanings)
