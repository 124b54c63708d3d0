"""Set-Select: the sender describes a set, and the receiver picks it from among others."""

import sys
from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
lazy from numpy.typing import NDArray
lazy from torch import Tensor, nn

from egg_numerals import GameDefinition, Run, agents, data, run_command
from egg_numerals.config import limits, presets
from egg_numerals.config.definition import MAX_SCORED


class SetSelect(GameDefinition):
    def defaults(self) -> presets.Settings:
        o = self.options
        settings: presets.Settings = {"max_len": 6, "n_distractors": min(14, o.space.size - 1)}
        if o.preset == "thesis":
            return settings
        if o.has_own_head:  # It encodes each row's candidates apart, so the batch is too many.
            settings["train_distractors"] = min(14, len(o.rows.train) - 1)
        else:  # Ours is little but an encoder.
            settings["head_rate"] = 1 / presets.count_excess(o)
        if o.space.size <= presets.SMALL_SPACE:
            return presets.tuned(o, hidden_size=48, entropy_bonus=0.1) | settings
        # A batch seldom holds a target's neighbours, which are the hardest to tell it from.
        base = {"near_distractors": 1, "optimizer": "soap_receiver"}
        base |= {"encoder_rate": 1.0, "generator_rate": 1.0}
        return presets.tuned(o, entropy_bonus=0.35, bonus_until=1.0, **base) | settings

    def head(self, make_encoder: Callable[[], nn.Module]) -> nn.Module:
        o = self.options
        return agents.SelectHead(make_encoder(), o.hidden_size, o.norm == "layer", init=o.init)

    def loss(self) -> agents.Loss:
        loss = agents.select_loss
        return agents.graded(loss, agents.select_costs) if self.options.graded_loss else loss

    def rounds(self, pool: Tensor, is_training: bool) -> data.Collate:
        o = self.options
        n_distractors = o.train_distractors if is_training else o.n_distractors
        if n_distractors == 0:
            near = data.Neighbours(pool, o.near_distractors) if o.near_distractors else None
            return partial(data.in_batch_rounds, shared=not o.has_own_head, others=near)
        return data.SelectRounds(pool, n_distractors)

    def score(self, game: agents.Game, meanings: Tensor) -> dict[str, NDArray]:
        """Rank each target in the whole space, which gives both accuracies with no luck in them."""
        measures = {} if game.loss is agents.select_loss else super().score(game, meanings)
        ranks, answers = agents.ranks_among(game, meanings, self.space)
        errors = agents.count_error(answers, meanings).numpy()
        return measures | {"acc": self._chance(ranks), "acc_all": ranks == 0, "count_error": errors}

    def max_scored(self, game: agents.Game) -> int:
        return min(MAX_SCORED, agents.max_ranked(game, len(self.space)))

    def guess(self, game: agents.SignallingGame, messages: Tensor) -> Tensor:
        return agents.best_candidates(game, messages, self.space)

    def best_accuracy(self, n_messages: int) -> float:
        # At best the messages are shared evenly, and those that share one come first, second, ...
        return float(self._chance(np.arange(self.options.space.size) // n_messages).mean())

    def _chance(self, ranks: NDArray) -> NDArray:
        """The chance that none of `ranks` better candidates is among the distractors."""
        others, chance = self.options.space.size - 1, np.ones(len(ranks))
        for drawn in range(self.options.n_distractors):
            chance *= (1 - ranks / (others - drawn)).clip(min=0)
        return chance

    def task(self) -> str:
        return f"{self.options.n_distractors} distractors"

    def task_flags(self) -> Sequence[str]:
        near = () if self.options.train_distractors else ("near_distractors",)
        return "n_distractors", "train_distractors", "graded_loss", *near

    def faults(self) -> limits.Faults:
        o, n_train = self.options, len(self.options.rows.train)
        n_each = 1 + o.near_distractors
        n_candidates = o.train_distractors + 1 if o.train_distractors else o.batch_size * n_each
        n_encoded = n_candidates if o.train_distractors or o.has_own_head else n_each
        return {
            f"--n_distractors {o.n_distractors} needs more than the {o.space.size} meanings": (
                o.n_distractors >= o.space.size
            ),
            f"--train_distractors {o.train_distractors} needs more than the {n_train} training "
            "meanings": o.train_distractors >= n_train,
            "--batch_size 1 leaves no distractor: give --train_distractors": n_candidates == 1,
            **limits.memory_faults(o, answer_size=n_candidates, n_sets=1 + n_encoded),
        }


def main(params: Sequence[str], callbacks: Sequence[Callable] = ()) -> Run:
    return run_command(SetSelect, params, callbacks)


if __name__ == "__main__":
    main(sys.argv[1:])
