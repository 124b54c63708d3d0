"""Saying when a pair has learnt far less than its channel allows, lest it pass for a finding."""

from egg_numerals.languages import Language
from egg_numerals.languages.grouping import row_ids
from egg_numerals.results import Record
from egg_numerals.training.experiment import Experiment

_ENOUGH = 0.9


def shortfall(experiment: Experiment, measures: Record, language: Language | None) -> str | None:
    """Return what was reached, the likely cause and what to try, or None if all is well."""
    o, n_train = experiment.options, len(experiment.rows.train)
    n_messages = o.n_possible_messages if o.has_channel else o.space.size
    best = experiment.definition.best_accuracy(n_messages) if n_messages < o.space.size else 1.0
    if best is None or o.graded_loss:  # That loss does not ask for exact answers.
        return None
    # Under noise the best code is unknown, but any code is safe while no symbol changes.
    intact = (1 - o.noise * o.has_channel * (1 - 1 / o.vocab_size)) ** o.max_len
    # Under a prior, rare meanings are meant to be neglected.
    reached: list[tuple[float, float, str]] = [
        (measures.get("train_acc_by_need") or measures["train_acc"], best * intact, "")
    ]
    if "train_acc_all" in measures and o.prior == "uniform":
        exact = min(1.0, n_messages / o.space.size)
        reached.append((measures["train_acc_all"], exact * intact, " against the whole space"))
    accuracy, allowed, against = min(reached, key=lambda own: own[0] / own[1])
    if accuracy >= _ENOUGH * allowed:
        return None

    cause = "The receiver has not learnt to answer: try more --n_epochs or a larger --hidden_size."
    if language is not None:
        n_used = int(row_ids(language.messages[experiment.rows.train]).max()) + 1
        if n_used / min(n_train, n_messages) < (1 + accuracy / allowed) / 2:
            advice = "a higher --diversity_bonus, or a larger --vocab_size or --max_len"
            if o.length_cost and o.variable_length:
                advice = "or a lower --length_cost"
            cause = (
                f"The sender has only {n_used:,} different messages for {n_train:,} training "
                f"meanings: try more --n_epochs, {advice}."
            )
    # Too few messages go further among the training meanings than among all.
    is_floor = intact < 1 or (allowed < 1 and n_train < o.space.size)
    return (
        f"Training accuracy{against} is {accuracy:.1%}, where the channel allows "
        f"{'at least ' * is_floor}{allowed:.1%}, so "
        f"this language may show a failure of training. {cause}"
    )
