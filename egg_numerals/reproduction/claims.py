"""The thesis's claims, each with the rules for its verdict.

Comparisons are paired by seed. Do not change a rule in the light of a result.
"""

from collections.abc import Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from egg_numerals.reproduction import experiments as of
from egg_numerals.reproduction.experiments import CHAIN, CONTROL, Chains, Emergent, Play, Teaching
from egg_numerals.reproduction.findings import Findings
from egg_numerals.reproduction.measures import same_concepts, topsims
from egg_numerals.reproduction.verdicts import Comparison, Rule
from egg_numerals.studies.intervals import mean_interval


class Claim(NamedTuple):
    number: str
    words: str
    rules: Sequence[Rule]


_GAMES = {"Set-Select": of.SELECT_ESTIMATORS, "Set-Reconstruct": of.RECONSTRUCT_ESTIMATORS}
_LEARNERS = {
    "Set-Reconstruct receivers": of.RECONSTRUCT_RECEIVERS,
    "Set-Select receivers": of.SELECT_RECEIVERS,
    "Senders": of.SENDERS,
}
_TABLED_LANGUAGES = ("reconstruct, length 4", "select, length 4", "select, length 2")
_SAME_LENGTHS = [(f"emergent ({length})", f"compositional ({length})") for length in (4, 2)]
# For Set-Select receivers, section 4.3.1 compares with the short compositional language.
_SHORT_RIVAL = [(f"emergent ({length})", "compositional (2)") for length in (4, 2)]
_LEARNT = 0.5


def _solves(game: str, play: Play) -> Rule:
    def measure(found: Findings) -> Comparison:
        return Comparison(found.finals("gumbel", "test_acc"), found.is_improving("gumbel", "acc"))

    return Rule(f"{game}: held-out accuracy under Gumbel", [play], measure, low=0.99)


def _lead(found: Findings, first: str, second: str, final: str, curve: str) -> Comparison:
    lead = found.finals(first, final) - found.finals(second, final)
    return Comparison(lead, found.is_improving(first, curve), found.is_improving(second, curve))


def _beats(game: str, play: Play, rival: str) -> Rule:
    measure = partial(_lead, first="gumbel", second=rival, final="test_acc", curve="acc")
    return Rule(f"{game}: Gumbel's lead over {rival.upper()}", [play], measure, low=0)


def _is_unlearnt(small: Findings, *settings: str) -> bool:
    return any(small.finals(setting, "train_acc").mean() < _LEARNT for setting in settings)


def _teaches_unlearnt(small: Findings, teaching: Teaching, cells: Sequence[str]) -> bool:
    taught = [teaching.languages[cell] for cell in cells]
    return _is_unlearnt(small, *(own.setting for own in taught if isinstance(own, Emergent)))


def _topsim(cell: str, name: str, **bounds: Any) -> Rule:
    def measure(small: Findings) -> Comparison:
        return Comparison(topsims(small.languages(cell))[name], is_void=_is_unlearnt(small, cell))

    figure = f"{cell.capitalize()}: {name} topsim (Pearson)"
    return Rule(figure, [of.SMALL_LANGUAGES], measure, **bounds)


def _same_concept(cell: str) -> Rule:
    def measure(small: Findings) -> Comparison:
        rho, _ = same_concepts(small.languages(cell), "permutation")
        defined = mean_interval(rho.T).mean
        return Comparison(defined, is_void=_is_unlearnt(small, cell))

    figure = f"{cell.capitalize()}: rho over all pairs, averaged over BLEU-1 to 3 where defined,"
    return Rule(figure, [of.SMALL_LANGUAGES], measure, low=0)


def _held_out(found: Findings, game: str) -> Comparison:
    cell = f"emergent, {game}"
    accuracy = found.curves(cell, "held_out_acc")[:, -1]
    return Comparison(accuracy, found.is_improving(cell, "held_out_acc"))


def _generalises(teaching: Teaching) -> Rule:
    figure = f"Set-{teaching.learner.capitalize()}: a new receiver's held-out accuracy"
    return Rule(figure, [teaching], partial(_held_out, game=teaching.learner), low=0.5)


def _share_kept(found: Findings, foreign_game: str, own_game: str, chance: float) -> Comparison:
    """The games' accuracies do not compare, but shares of what the own language gains do."""
    foreign, own = _held_out(found, foreign_game), _held_out(found, own_game)
    with np.errstate(divide="ignore", invalid="ignore"):
        share = (foreign.values - chance) / (own.values - chance)
    return Comparison(share, foreign.may_rise, own.may_rise)


def _transfer_gap(select: Findings, reconstruct: Findings) -> Comparison:
    there = _share_kept(select, "reconstruct", "select", 1 / (select.flags["n_distractors"] + 1))
    back = _share_kept(reconstruct, "select", "reconstruct", 0)
    may_rise, may_fall = there.may_rise or back.may_fall, there.may_fall or back.may_rise
    return Comparison(there.values - back.values, may_rise, may_fall)


def _steps_ratio(learners: str, cells: tuple[str, str], **bounds: Any) -> Rule:
    teaching = _LEARNERS[learners]

    def measure(found: Findings, small: Findings) -> Comparison:
        steps, has_reached = found.steps_to(cells, teaching.criterion)
        may_rise, may_fall = (not own.all() for own in has_reached)
        is_void = _teaches_unlearnt(small, teaching, cells)
        return Comparison(steps[0] / steps[1], may_rise, may_fall, is_void)

    figure = f"{learners}: steps to {teaching.criterion} for {cells[0]} over those for {cells[1]}"
    return Rule(figure, [teaching, of.SMALL_LANGUAGES], measure, is_ratio=True, **bounds)


def _lower_loss(learners: str, cells: tuple[str, str]) -> Rule:
    teaching = _LEARNERS[learners]

    def measure(found: Findings, small: Findings) -> Comparison:
        first, second = (found.curves(cell, "train_loss")[:, -1] for cell in cells)
        return Comparison(first / second, is_void=_teaches_unlearnt(small, teaching, cells))

    figure = f"{learners}: final loss for {cells[0]} over that for {cells[1]}"
    return Rule(figure, [teaching, of.SMALL_LANGUAGES], measure, high=1, is_ratio=True)


def _chain_gain(chains: Chains, name: str, **bounds: Any) -> Rule:
    key = f"topsim.{name}"
    measure = partial(_lead, first=CHAIN, second=CONTROL, final=key, curve=key)
    figure = f"Final {name} topsim (Spearman), less that of plain play,"
    return Rule(figure, [chains], measure, **bounds)


def _chain_end(found: Findings) -> Comparison:
    figure = "topsim.hamming+edit"
    return Comparison(found.finals(CHAIN, figure), found.is_improving(CHAIN, figure))


def _slower_as_topsim_falls(learners: str, teaching: Teaching) -> Rule:
    def measure(found: Findings) -> Comparison:
        rhos = np.array([float(cell.split()[-1]) for cell in found.cells])
        steps, has_reached = found.steps_to(found.cells, teaching.criterion)
        unfinished = rhos[~has_reached.all(axis=1)] - rhos.mean()
        slopes = np.polyfit(rhos, steps, deg=1)[0].round(9)
        return Comparison(slopes, any(unfinished > 0), any(unfinished < 0))

    figure = f"{learners}: the slope of steps to {teaching.criterion} against topsim"
    return Rule(figure, [teaching], measure, high=0)


CLAIMS = (
    Claim(
        "1",
        "Agents solve both games, and Gumbel beats REINFORCE and SCST",
        [
            *(_solves(*game) for game in _GAMES.items()),
            *(_beats(*game, rival) for game in _GAMES.items() for rival in ("reinforce", "scst")),
        ],
    ),
    Claim(
        "2",
        "Emergent languages are not compositional as human ones are, even in a small message "
        "space, but track Euclidean distance",
        [
            *(_topsim(cell, "hamming+edit", high=0.8) for cell in _TABLED_LANGUAGES),
            *(_topsim(cell, "euclidean+edit", low=0.2) for cell in _TABLED_LANGUAGES),
        ],
    ),
    Claim(
        "3",
        "Meanings that share numeric concepts get more similar messages",
        [_same_concept(cell) for cell in _TABLED_LANGUAGES[:2]],
    ),
    Claim(
        "4",
        "Emergent languages generalise to unseen sets, and those from Set-Reconstruct transfer to "
        "Set-Select better than the reverse",
        [
            _generalises(of.RECONSTRUCT_TRANSFER),
            _generalises(of.SELECT_TRANSFER),
            Rule(
                "The share of held-out accuracy that the other game's language keeps, in "
                "Set-Select less in Set-Reconstruct,",
                [of.SELECT_TRANSFER, of.RECONSTRUCT_TRANSFER],
                _transfer_gap,
                low=0,
            ),
        ],
    ),
    Claim(
        "5a",
        "Set-Reconstruct receivers learn emergent languages faster than compositional ones",
        [_steps_ratio("Set-Reconstruct receivers", cells, high=1) for cells in _SAME_LENGTHS],
    ),
    Claim(
        "5b",
        "Set-Select receivers learn emergent languages about as fast as compositional ones",
        [_steps_ratio("Set-Select receivers", cells, low=0.67, high=1.5) for cells in _SHORT_RIVAL],
    ),
    Claim(
        "5c",
        "Senders learn emergent languages more slowly than compositional ones",
        [_steps_ratio("Senders", cells, low=1) for cells in _SAME_LENGTHS],
    ),
    # The thesis says this of these two learners.
    Claim(
        "5d",
        "Emergent languages end at a lower loss",
        [
            *(_lower_loss("Set-Select receivers", cells) for cells in _SHORT_RIVAL),
            *(_lower_loss("Senders", cells) for cells in _SAME_LENGTHS),
        ],
    ),
    Claim(
        "6",
        "Longer emergent messages are easier to learn",
        [_steps_ratio(name, ("emergent (4)", "emergent (2)"), high=1) for name in _LEARNERS],
    ),
    Claim(
        "7",
        "Iterated learning raises topsim by about 0.1 on the set representation",
        [_chain_gain(of.SET_CHAINS, "euclidean+edit", low=0.05, high=0.2)],
    ),
    Claim(
        "8",
        "With the linear representation, languages with higher topsim are learnt faster, and "
        "iterated learning ends almost perfectly compositional",
        [
            _slower_as_topsim_falls("Receivers", of.LINEAR_RECEIVERS),
            _slower_as_topsim_falls("Senders", of.LINEAR_SENDERS),
            Rule("Final hamming+edit topsim (Spearman)", [of.LINEAR_CHAINS], _chain_end, low=0.9),
            _chain_gain(of.LINEAR_CHAINS, "hamming+edit", low=0),
        ],
    ),
)
