"""The comparisons that the thesis makes, each as a rule. All of them are paired by seed."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from egg_numerals.reproduction import experiments as of
from egg_numerals.reproduction import published
from egg_numerals.reproduction.evidence import (
    Evidence,
    at_end,
    drift,
    ends,
    of_one_run,
    over_seeds,
    steps_ratio,
)
from egg_numerals.reproduction.findings import Findings
from egg_numerals.reproduction.learnt import has_learnt, learnt_by_seed
from egg_numerals.reproduction.measures import same_concepts, topsims
from egg_numerals.reproduction.procedures import CHAIN, CONTROL, Emergent, Play, Teaching
from egg_numerals.reproduction.verdicts import Effect, Rule, Within, ratio_of

# A chain stops on a noisy estimate of `LEARNT`, and so its generations end a little under it.
_NEARLY_LEARNT = 0.93
_PUPILS = {
    "reconstruct": "Set-Reconstruct receivers",
    "select": "Set-Select receivers",
    "sender": "Senders",
}
_ACCURACIES = {
    "train_acc": "accuracy",
    "train_token_acc": "accuracy per symbol",
    "held_out_acc": "held-out accuracy",
}


def solves(game: str, play: Play, test: Within) -> Rule:
    def measure(found: Findings) -> Evidence:
        [share, *_], [n_scored, *_] = (
            found.finals("gumbel", figure) for figure in ("test_acc", "n_scored.test")
        )
        return of_one_run(share, int(n_scored), drift(ends(found.curves("gumbel", "acc"))))

    return Rule(f"{_called(game, play)}: Gumbel's held-out accuracy", [play], measure, test)


def gumbel_beats(game: str, play: Play, rival: str) -> Rule:
    def measure(found: Findings) -> Evidence:
        return over_seeds(found.finals("gumbel", "test_acc") - found.finals(rival, "test_acc"))

    theirs = published.TABLE_4_1[game]
    figure = f"{_called(game, play)}: Gumbel's lead over {rival.upper()} at the cap"
    return Rule(figure, [play], measure, Effect(theirs["gumbel"] - theirs[rival]))


def is_not_compositional(setting: str) -> Rule:
    def measure(small: Findings) -> Evidence:
        scores = topsims(small.languages(setting))
        return over_seeds(scores["hamming+edit"], has_learnt(small, setting))

    test = Effect(published.PRINTED_TOPSIMS[setting][0], none=1)
    return Rule(f"{setting.capitalize()}: Hamming+edit topsim", [of.SMALL_LANGUAGES], measure, test)


def tracks_euclidean_distance(setting: str) -> Rule:
    def measure(small: Findings) -> Evidence:
        scores = topsims(small.languages(setting))
        excess = scores["euclidean+edit"] - scores["hamming+edit"]
        return over_seeds(excess, has_learnt(small, setting))

    hamming, euclidean = published.PRINTED_TOPSIMS[setting]
    figure = f"{setting.capitalize()}: Euclidean+edit topsim less Hamming+edit"
    return Rule(figure, [of.SMALL_LANGUAGES], measure, Effect(euclidean - hamming))


def shares_concepts(setting: str) -> Rule:
    def measure(small: Findings) -> Evidence:
        rho, _ = same_concepts(small.languages(setting), "permutation")
        return over_seeds(rho.mean(axis=1), has_learnt(small, setting))

    figure = f"{setting.capitalize()}: rho over all pairs, as a mean of BLEU-1 to 3"
    return Rule(figure, [of.SMALL_LANGUAGES], measure, Effect(published.PRINTED_RHO[setting]))


def generalises(teaching: Teaching, test: Effect) -> Rule:
    cell = f"emergent, {teaching.learner}"

    def measure(found: Findings, *sources: Findings) -> Evidence:
        counted = _counted(found, teaching, [cell], sources)
        return at_end(ends(found.curves(cell, "held_out_acc")), counted)

    figure = f"{_PUPILS[teaching.learner]}: held-out accuracy from their own game's language"
    return Rule(figure, [teaching, *_sources(teaching, [cell])], measure, test)


def transfers_one_way(test: Effect) -> Rule:
    cells = "emergent, reconstruct", "emergent, select"

    def share_kept(found: Findings, foreign: str, own: str, chance: float) -> NDArray:
        """The games' accuracies do not compare, but shares of what the own language gains do."""
        gains = [ends(found.curves(cell, "held_out_acc")) - chance for cell in (foreign, own)]
        with np.errstate(divide="ignore", invalid="ignore"):
            return np.where(gains[1] > 0, gains[0] / gains[1], np.nan)

    def measure(select: Findings, reconstruct: Findings, *sources: Findings) -> Evidence:
        there = share_kept(select, *cells, chance=1 / (select.flags["n_distractors"] + 1))
        back = share_kept(reconstruct, *cells[::-1], chance=0)
        return at_end(there - back, _counted(select, of.SELECT_TRANSFER, cells, sources))

    figure = (
        "The share of held-out accuracy that the other game's language keeps, in Set-Select less "
        "in Set-Reconstruct"
    )
    teachings = of.SELECT_TRANSFER, of.RECONSTRUCT_TRANSFER
    return Rule(figure, [*teachings, *_sources(of.SELECT_TRANSFER, cells)], measure, test)


def takes_steps(
    teaching: Teaching,
    cells: tuple[str, str],
    test: Within | Effect,
    criterion: float | None = None,
    accuracy: str = "train_acc",
) -> Rule:
    goal = criterion or teaching.criterion

    def measure(found: Findings, *sources: Findings) -> Evidence:
        first, second = (found.steps_to(cell, goal, accuracy) for cell in cells)
        return steps_ratio(first, second, _counted(found, teaching, cells, sources))

    figure = (
        f"{_PUPILS[teaching.learner]}: steps to {goal} {_ACCURACIES[accuracy]}, "
        f"{cells[0]} over {cells[1]}"
    )
    return Rule(figure, [teaching, *_sources(teaching, cells)], measure, test)


def ends_at_a_lower_loss(teaching: Teaching, cells: tuple[str, str], size: float) -> Rule:
    def measure(found: Findings, *sources: Findings) -> Evidence:
        first, second = (found.curves(cell, "train_loss") for cell in cells)
        counted = _counted(found, teaching, cells, sources)
        if not (first.all() and second.all()):
            return over_seeds(np.full(len(first), np.nan))._replace(doubt="a loss has fallen to 0")
        evidence = at_end(ends(np.log(first / second)), counted).as_ratio()
        is_falling = drift(ends(first)) or drift(ends(second))
        return evidence._replace(doubt="a loss is still falling") if is_falling else evidence

    figure = f"{_PUPILS[teaching.learner]}: final loss, {cells[0]} over {cells[1]}"
    return Rule(figure, [teaching, *_sources(teaching, cells)], measure, ratio_of(size))


def lags_in_accuracy(teaching: Teaching, best: str, worst: str, test: Effect) -> Rule:
    def measure(found: Findings) -> Evidence:
        ahead, behind = (found.curves(cell, "train_acc") for cell in (best, worst))
        steps, _ = found.steps_to(best, _NEARLY_LEARNT, "train_acc")
        return over_seeds((ahead - behind)[found.curves(best, "steps") == steps[:, None]])

    lead = f"the lead of {best} over {worst} as it reaches {_NEARLY_LEARNT}"
    figure = f"{_PUPILS[teaching.learner]}: {lead}"
    return Rule(figure, [teaching], measure, test)


def chain_gains(test: Effect) -> Rule:
    def measure(found: Findings) -> Evidence:
        chain, control = (_late_topsim(found, cell, "euclidean+edit") for cell in (CHAIN, CONTROL))
        return at_end(chain - control)

    figure = "Final Euclidean+edit topsim, less that of plain play"
    return Rule(figure, [of.SET_CHAINS], measure, test)


def chain_ends_compositional(test: Within) -> Rule:
    def measure(found: Findings) -> Evidence:
        return at_end(_late_topsim(found, CHAIN, "hamming+edit"))

    return Rule("The chain's final Hamming+edit topsim", [of.LINEAR_CHAINS], measure, test)


def _late_topsim(found: Findings, cell: str, name: str) -> NDArray:
    """Only generations that learnt count, so the last quarter of them stands for the end."""
    is_learnt = found.curves(cell, "train_acc") >= _NEARLY_LEARNT
    return ends(np.where(is_learnt, found.curves(cell, f"pearson.{name}"), np.nan))[[0, 1, 1]]


def _called(game: str, play: Play) -> str:
    return game if "thesis" in play.full else f"{game}, under the tuned defaults alone"


def _emergent(teaching: Teaching, cells: Sequence[str]) -> list[Emergent]:
    return [own for cell in cells if isinstance(own := teaching.languages[cell], Emergent)]


def _sources(teaching: Teaching, cells: Sequence[str]) -> list[Play]:
    return [language.source for language in _emergent(teaching, cells)]


def _counted(
    pupils: Findings, teaching: Teaching, cells: Sequence[str], sources: Sequence[Findings]
) -> NDArray:
    """Say of each seed of the pupils whether its emergent languages' pairs had all learnt."""
    learnt = [
        learnt_by_seed(pupils, pairs, own.setting)
        for pairs, own in zip(sources, _emergent(teaching, cells), strict=True)
    ]
    return np.all(learnt, axis=0)
