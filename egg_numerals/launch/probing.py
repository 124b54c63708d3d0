"""Asking a trained receiver what it makes of messages that were changed, or that others sent."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from egg_numerals.errors import InputError
from egg_numerals.launch.trained import Run

CHANGES = ("replaced", "dropped", "swapped")
_MOST_REPLACEMENTS = 9
_MOST_CROSS_PLAYED = 2000
_SHARED = "n_kinds", "max_count", "vocab_size", "max_len", "variable_length"

Message = list[int]


class Pair(NamedTuple):
    """A sender and a receiver of one run, numbered from 1."""

    run: Run
    sender: int = 1
    receiver: int = 1

    @property
    def options(self) -> Any:
        return self.run.experiment.options

    def sets(self, at_most: float) -> NDArray:
        """Return the whole space, or a seeded sample that can be answered in a few seconds."""
        experiment = self.run.experiment
        most = int(min(at_most, experiment.definition.max_scored(self.run.game)))
        return self.options.space.counts[
            experiment.sample(np.arange(self.options.space.size), most)
        ]

    def speak(self, sets: NDArray) -> list[Message]:
        return self.run.speak(sets, self.sender)

    def answers(self, messages: Sequence[Message], any_length: bool = False) -> NDArray:
        """Return the receiver's counts [message, kind]."""
        is_single = self.run.experiment.definition.n_messages == 1
        answers = np.array(
            self.run.listen(messages, self.receiver, any_length) if is_single else ()
        )
        if answers.shape != (len(messages), self.options.n_kinds):
            raise InputError(
                f"the receiver of {self.run.path} does not answer a message with a set"
            )
        return answers


def interventions(pair: Pair, messages: Sequence[Message] = ()) -> dict[str, Any]:
    """Change each position of these messages, or of the sender's own, and compare the answers.

    For each of `CHANGES`, give [position, kind] the share of answers whose count `changed`, and its
    mean absolute `shift`. They are None where no message allows that change.
    """
    o = pair.options
    if not messages:
        n_each = 1 + o.max_len * (min(o.vocab_size - 1, _MOST_REPLACEMENTS) + 2)
        budget = pair.run.experiment.definition.max_scored(pair.run.game)
        messages = pair.speak(pair.sets(max(budget / n_each, 1)))
    before, rng = pair.answers(messages), np.random.default_rng(0)
    report: dict[str, Any] = {"n_messages": len(messages)}
    for change in CHANGES:
        tried = [
            (row, position, other)
            for row, message in enumerate(messages)
            for position in range(len(message))
            for other in _changed(change, list(message), position, o, rng)
        ]
        rows, positions, others = zip(*tried, strict=True) if tried else ((), (), ())
        after = pair.answers(others, any_length=change == "dropped") if tried else before[:0]
        shifts = np.abs(after - before[list(rows)])
        by_position = [shifts[np.array(positions) == position] for position in range(o.max_len)]
        report[change] = {
            "changed": [
                (own > 0).mean(axis=0).tolist() if len(own) else None for own in by_position
            ],
            "shift": [own.mean(axis=0).tolist() if len(own) else None for own in by_position],
        }
    return report


def _changed(
    change: str, message: Message, position: int, o: Any, rng: np.random.Generator
) -> Iterator[Message]:
    start, symbol, rest = message[:position], message[position], message[position + 1 :]
    if change == "replaced":
        n_others = o.vocab_size - o.variable_length - 1
        drawn = rng.choice(n_others, min(n_others, _MOST_REPLACEMENTS), replace=False)
        for other in (drawn + o.variable_length).tolist():
            yield [*start, other + (other >= symbol), *rest]
    elif change == "dropped" and (start or rest or o.variable_length):
        yield [*start, *rest]
    elif change == "swapped" and rest and rest[0] != symbol:
        yield [*start, rest[0], symbol, *rest[1:]]


def confusion(pair: Pair) -> NDArray:
    """Count the rounds [kind, true count, answer]. The last column holds all larger answers too."""
    sets = pair.sets(np.inf)
    answers, n_counts = pair.answers(pair.speak(sets)), pair.options.max_count + 1
    n_answers = n_counts + bool(answers.max() >= n_counts)
    table = np.zeros((sets.shape[1], n_counts, n_answers), dtype=np.int64)
    np.add.at(table, (np.arange(sets.shape[1]), sets, answers.clip(0, n_answers - 1)), 1)
    return table


def cross_play(pairs: Sequence[Pair]) -> NDArray:
    """Give [sender, receiver] the share of sets that the receiver gets exactly right."""
    first = pairs[0]
    for pair in pairs:
        for name in _SHARED:
            if (own := getattr(pair.options, name)) != (other := getattr(first.options, name)):
                raise InputError(
                    f"{first.run.path} and {pair.run.path} cannot play together: "
                    f"--{name} is {other} in one, and {own} in the other"
                )
    sets = min((pair.sets(_MOST_CROSS_PLAYED) for pair in pairs), key=len)
    said = [message for pair in pairs for message in pair.speak(sets)]
    heard = np.array([pair.answers(said).reshape(len(pairs), *sets.shape) for pair in pairs])
    return (heard == sets).all(axis=3).mean(axis=2).T
