"""The thesis's claims, each with the rules for its verdict.

Comparisons are paired by seed. Do not change a rule in the light of a result.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from egg_numerals.reproduction import experiments as of
from egg_numerals.reproduction.experiments import CHAIN, CONTROL, Chains, Play, Teaching
from egg_numerals.reproduction.findings import Findings
from egg_numerals.reproduction.measures import same_concepts, topsims
from egg_numerals.reproduction.verdicts import Evidence, Rule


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


def _solves(game: str, play: Play) -> Rule:
    def measure(found: Findings) -> Evidence:
        return Evidence(found.finals("gumbel", "test_acc"), found.is_improving("gumbel", "acc"))

    return Rule(f"{game}: held-out accuracy under Gumbel", [play], measure, low=0.99)


def _beats(game: str, play: Play, rival: str) -> Rule:
    def measure(found: Findings) -> Evidence:
        lead = found.finals("gumbel", "test_acc") - found.finals(rival, "test_acc")
        return Evidence(lead, found.is_improving("gumbel", "acc"))

    return Rule(f"{game}: Gumbel's lead over {rival.upper()}", [play], measure, low=0)


def _topsim(cell: str, name: str, **bounds: float) -> Rule:
    def measure(found: Findings) -> Evidence:
        return Evidence(topsims(found.languages(cell))[name])

    return Rule(f"{cell.capitalize()}: {name} topsim", [of.SMALL_LANGUAGES], measure, **bounds)


def _same_concept(cell: str) -> Rule:
    def measure(found: Findings) -> Evidence:
        rho, _ = same_concepts(found.languages(cell), "permutation")
        # Where all compared messages are equally far apart, none is more similar.
        return Evidence(np.nan_to_num(rho).mean(axis=1))

    figure = f"{cell.capitalize()}: rho over all pairs, averaged over BLEU-1 to 3,"
    return Rule(figure, [of.SMALL_LANGUAGES], measure, low=0)


def _generalises(teaching: Teaching) -> Rule:
    own = f"emergent, {teaching.learner}"

    def measure(found: Findings) -> Evidence:
        accuracy = found.curves(own, "held_out_acc")[:, -1]
        return Evidence(accuracy, found.is_improving(own, "held_out_acc"))

    figure = f"Set-{teaching.learner.capitalize()}: a new receiver's held-out accuracy"
    return Rule(figure, [teaching], measure, low=0.5)


def _transfer_gap(select: Findings, reconstruct: Findings) -> Evidence:
    """The games' accuracies do not compare, so each is a share of what the own language gives."""

    def kept(found: Findings, foreign: str, own: str) -> np.ndarray:
        ends = [found.curves(f"emergent, {game}", "held_out_acc")[:, -1] for game in (foreign, own)]
        with np.errstate(divide="ignore", invalid="ignore"):
            return ends[0] / ends[1]

    in_select = kept(select, "reconstruct", "select")
    return Evidence(in_select - kept(reconstruct, "select", "reconstruct"))


def _steps_ratio(learners: str, first: str, second: str, **bounds: float) -> Rule:
    teaching = _LEARNERS[learners]

    def measure(found: Findings) -> Evidence:
        steps, has_reached = found.steps_to([first, second], teaching.criterion)
        return Evidence(steps[0] / steps[1], is_censored=not has_reached.all())

    figure = f"{learners}: steps to {teaching.criterion} for {first} over those for {second}"
    return Rule(figure, [teaching], measure, **bounds)


def _against_compositional(learners: str, **bounds: float) -> list[Rule]:
    return [
        _steps_ratio(learners, f"emergent ({length})", f"compositional ({length})", **bounds)
        for length in (4, 2)
    ]


def _lower_loss(learners: str) -> Rule:
    def measure(found: Findings) -> Evidence:
        cells = "emergent (4)", "compositional (4)"
        emergent, compositional = (found.curves(cell, "train_loss")[:, -1] for cell in cells)
        return Evidence(emergent - compositional)

    figure = f"{learners}: final loss for emergent (4) less that for compositional (4)"
    return Rule(figure, [_LEARNERS[learners]], measure, high=0)


def _chain_gain(chains: Chains, name: str, **bounds: float) -> Rule:
    def measure(found: Findings) -> Evidence:
        figure = f"topsim.{name}"
        gain = found.finals(CHAIN, figure) - found.finals(CONTROL, figure)
        return Evidence(gain, found.is_improving(CHAIN, figure))

    return Rule(f"Final {name} topsim, less that of plain play,", [chains], measure, **bounds)


def _chain_end(found: Findings) -> Evidence:
    figure = "topsim.hamming+edit"
    return Evidence(found.finals(CHAIN, figure), found.is_improving(CHAIN, figure))


def _slower_as_topsim_falls(learners: str, teaching: Teaching) -> Rule:
    def measure(found: Findings) -> Evidence:
        rhos = [float(cell.split()[-1]) for cell in found.cells]
        steps, has_reached = found.steps_to(found.cells, teaching.criterion)
        slopes = np.polyfit(rhos, steps, deg=1)[0].round(9)
        return Evidence(slopes, is_censored=not has_reached.all())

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
        _against_compositional("Set-Reconstruct receivers", high=1),
    ),
    Claim(
        "5b",
        "Set-Select receivers learn emergent languages about as fast as compositional ones",
        _against_compositional("Set-Select receivers", low=0.67, high=1.5),
    ),
    Claim(
        "5c",
        "Senders learn emergent languages more slowly than compositional ones",
        _against_compositional("Senders", low=1),
    ),
    Claim("5d", "Emergent languages end at a lower loss", [*map(_lower_loss, _LEARNERS)]),
    Claim(
        "6",
        "Longer emergent messages are easier to learn",
        [_steps_ratio(name, "emergent (4)", "emergent (2)", high=1) for name in _LEARNERS],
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
            Rule("Final hamming+edit topsim", [of.LINEAR_CHAINS], _chain_end, low=0.9),
            _chain_gain(of.LINEAR_CHAINS, "hamming+edit", low=0),
        ],
    ),
)
