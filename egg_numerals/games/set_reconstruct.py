"""Set-Reconstruct: the sender describes a set, and the receiver rebuilds it."""

import sys
from collections.abc import Callable, Sequence
from typing import Any

lazy from numpy.typing import NDArray
lazy from torch import Tensor, nn

from egg_numerals import GameDefinition, Run, agents, data, run_command
from egg_numerals.config import limits, presets

MAX_SEQUENCE = 1000
_FOR_A_LARGE_SPACE = {
    "optimizer": "soap_receiver",  # Under SOAP the sender stalls, with symbols unused.
    "hidden_size": 128,
    "batch_size": 256,
    "lr": 3e-3,
    "lr_decay": 0.9,
    "generator_rate": 1.0,
    "temperature": 5.0,
    "bonus_until": 1.0,
    "diversity_bonus": 0.0,  # Sets that share a message hardly ever meet in a batch.
    "decoder_cell_state": "linear",
}


class SetReconstruct(GameDefinition):
    """The receiver lists the objects, as in the thesis, or under another `--head` counts them."""

    def defaults(self) -> presets.Settings:
        o = self.options
        if o.preset == "thesis":
            head_rate = 1.0 if o.has_channel else presets.FAST_RATE
            return {"max_len": 8, "head_rate": head_rate, **presets.FAST_SENDER}
        # Under Adam, the decoder spends thousands of steps getting all kinds right but one.
        base: presets.Settings = {"optimizer": "soap", "embed_dim": 32, "batch_size": 128}
        base |= {"steps": 2500, "entropy_bonus": 0.3, "grad_norm": 1.0, "lr_decay": 0.5}
        if o.space.size > presets.LARGE_SPACE:
            longer = min(max(o.space.size / 100_000, 1), 10) ** 0.65
            base |= _FOR_A_LARGE_SPACE | {"steps": base["steps"] * longer}
        return presets.tuned(o, **base) | {"max_len": 8}

    def head(self, make_encoder: Callable[[], nn.Module]) -> nn.Module:
        o = self.options
        if o.head == "count":
            return agents.CountHead(o.n_kinds, o.max_count, o.hidden_size, o.norm == "layer")
        if o.head == "magnitude":
            return agents.MagnitudeHead(o.n_kinds, o.max_count, o.hidden_size)
        return agents.SequenceHead(
            *(o.n_kinds, self._max_objects, o.embed_dim, o.hidden_size, o.norm == "layer"),
            cell_state=o.decoder_cell_state,
            first_input=o.decoder_first_input,
            spare_tokens=o.spare_tokens,
            init=o.init,
        )

    def loss(self) -> agents.Loss:
        o = self.options
        is_sequence = o.head == "sequence"
        loss = (
            agents.sequence_loss if is_sequence else agents.reconstruct_loss(o.n_kinds, o.max_count)
        )
        return agents.graded(loss, agents.reconstruct_costs) if o.graded_loss else loss

    def rounds(self, pool: Tensor, is_training: bool) -> data.Collate:
        o = self.options
        if o.head != "sequence":
            return data.count_rounds
        return data.ReconstructRounds(
            self._max_objects, is_training and o.decoder_input == "target"
        )

    def score(self, game: agents.Game, meanings: Tensor) -> dict[str, NDArray]:
        o = self.options
        if o.has_own_head and o.loss:  # Then only that loss knows what the answers mean.
            return super().score(game, meanings)

        def errors(logs: Any) -> dict[str, Tensor]:
            answers = agents.count_answered(logs.receiver_output, o.n_kinds)
            return {"count_error": agents.count_error(answers, logs.sender_input)}

        rounds = self.rounds(self.space, is_training=False)
        return agents.play_rounds(game, meanings, rounds, errors)

    def guess(self, game: agents.SignallingGame, messages: Tensor) -> Tensor:
        return agents.count_answered(game.listen(messages, None, {}), self.options.n_kinds)

    def best_accuracy(self, n_messages: int) -> float:
        return n_messages / self.options.space.size

    def task(self) -> str:
        return "whole set"

    def task_flags(self) -> Sequence[str]:
        decoder = "decoder_input", "decoder_cell_state", "decoder_first_input", "spare_tokens"
        return "head", "graded_loss", *(decoder if self.options.head == "sequence" else ())

    def faults(self) -> limits.Faults:
        o, n_objects = self.options, self._max_objects
        if o.head != "sequence":
            too_many = limits.too_many_objects(o, limits.MAX_ONE_HOT, "an answer in counts", True)
            return {**too_many, **limits.memory_faults(o, answer_size=n_objects + o.n_kinds)}
        return {
            "--graded_loss cannot charge the decoder for running on, so it would answer a shared "
            "word too high: give --head count, or a channel with a message for each meaning": (
                o.graded_loss and o.has_channel and o.n_possible_messages < o.space.size
            ),
            **limits.too_many_objects(o, MAX_SEQUENCE, "the decoder: use --head count", True),
            **limits.memory_faults(o, (n_objects + 1) * (o.n_kinds + 1), n_steps=n_objects),
        }

    @property
    def _max_objects(self) -> int:
        return self.options.n_kinds * self.options.max_count


def main(params: Sequence[str], callbacks: Sequence[Callable] = ()) -> Run:
    return run_command(SetReconstruct, params, callbacks)


if __name__ == "__main__":
    main(sys.argv[1:])
