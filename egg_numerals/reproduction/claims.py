"""The thesis's claims, each with the rules for its verdict.

Do not change a rule in the light of a result.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from egg_numerals.reproduction import comparisons as that
from egg_numerals.reproduction import experiments as of
from egg_numerals.reproduction import published
from egg_numerals.reproduction.published import FIGURE_4_3, FIGURE_4_5
from egg_numerals.reproduction.verdicts import Effect, Rule, Within, ratio_of


class Claim(NamedTuple):
    """`on_printed` repeats the rules for the thesis's printed languages, and decides nothing."""

    number: str
    words: str
    rules: Sequence[Rule]
    on_printed: Sequence[Rule] = ()


def _of_pupils(number: str, words: str, rules_for: Callable[[str], Sequence[Rule]]) -> Claim:
    return Claim(number, words, rules_for("emergent"), rules_for("printed"))


def _size(figure: dict, first: str, second: str) -> float:
    return figure[first] / figure[second]


_GAMES = {
    "Set-Select": (of.SELECT_IN_FULL, of.SELECT_ESTIMATORS),
    "Set-Reconstruct": (of.RECONSTRUCT_IN_FULL, of.RECONSTRUCT_ESTIMATORS),
}
_LENGTHS = 4, 2
# The thesis's clearest "faster". It also stands for the size of those that it puts no figure on.
_FASTER = _size(FIGURE_4_3, "emergent (4)", "compositional (4)")
_CHANCE = 0.2

CLAIMS = (
    Claim(
        "1",
        "Agents solve both games, and Gumbel beats REINFORCE and SCST",
        [
            *(that.solves(game, full, Within(0.98)) for game, (full, _) in _GAMES.items()),
            *(
                that.gumbel_beats(game, capped, rival)
                for game, (_, capped) in _GAMES.items()
                for rival in ("reinforce", "scst")
            ),
        ],
    ),
    Claim(
        "2",
        "Emergent languages are not compositional as human ones are, even in a small message "
        "space, but track Euclidean distance",
        [
            *map(that.is_not_compositional, published.PRINTED_TOPSIMS),
            # The thesis says this of Table 4.5's two languages.
            *map(that.tracks_euclidean_distance, published.PRINTED_RHO),
        ],
    ),
    Claim(
        "3",
        "Meanings that share numeric concepts get more similar messages",
        [*map(that.shares_concepts, published.PRINTED_RHO)],
    ),
    Claim(
        "4",
        "Emergent languages generalise to unseen sets, and those from Set-Reconstruct transfer to "
        "Set-Select better than the reverse",
        [
            that.generalises(
                of.RECONSTRUCT_TRANSFER, Effect(published.FIGURE_4_1["emergent, reconstruct"])
            ),
            that.generalises(
                of.SELECT_TRANSFER, Effect(published.FIGURE_4_2["emergent, select"], _CHANCE)
            ),
            that.transfers_one_way(Effect(1.0)),  # All is kept in one game, and none in the other.
        ],
    ),
    _of_pupils(
        "5a",
        "Set-Reconstruct receivers learn emergent languages faster than compositional ones",
        lambda sort: [
            that.takes_steps(
                of.RECONSTRUCT_RECEIVERS,
                (f"{sort} (4)", f"compositional ({n})"),
                ratio_of(_size(FIGURE_4_3, "emergent (4)", f"compositional ({n})")),
            )
            for n in _LENGTHS
        ],
    ),
    # Section 4.3.1 compares Set-Select receivers with the short compositional language.
    _of_pupils(
        "5b",
        "Set-Select receivers learn emergent languages about as fast as compositional ones",
        lambda sort: [
            that.takes_steps(
                of.SELECT_RECEIVERS, (f"{sort} ({n})", "compositional (2)"), Within(0.67, 1.5)
            )
            for n in _LENGTHS
        ],
    ),
    # The thesis says "converge". Half way up, its own figure has the other order at length 4.
    _of_pupils(
        "5c",
        "Senders learn emergent languages more slowly than compositional ones",
        lambda sort: [
            that.takes_steps(
                of.SENDERS,
                (f"{sort} ({n})", f"compositional ({n})"),
                ratio_of(_size(FIGURE_4_5, "emergent (2)", "compositional (2)")),
                criterion=0.9,
            )
            for n in _LENGTHS
        ],
    ),
    _of_pupils(
        "5d",
        "Emergent languages end at a lower loss",
        lambda sort: [
            that.ends_at_a_lower_loss(
                pupils, (f"{sort} ({n})", f"compositional ({rival})"), _FASTER
            )
            for n in _LENGTHS
            for pupils, rival in {of.SETTLED_RECEIVERS: 2, of.SETTLED_SENDERS: n}.items()
        ],
    ),
    # Only Figure 4.5 has both lengths, and it scores two symbols of each. Half of such pairs are
    # right where 0.7 of the symbols are.
    _of_pupils(
        "6",
        "Longer emergent messages are easier to learn",
        lambda sort: [
            that.takes_steps(
                of.SENDERS,
                (f"{sort} (4)", f"{sort} (2)"),
                ratio_of(_size(FIGURE_4_5, "emergent (4)", "emergent (2)")),
                criterion=0.7,
                accuracy="train_token_acc",
            )
        ],
    ),
    Claim(
        "7",
        "Iterated learning raises topsim by about 0.1 on the set representation",
        [that.chain_gains(Effect(0.1))],
    ),
    Claim(
        "8",
        "With the linear representation, languages with higher topsim are learnt faster, and "
        "iterated learning ends almost perfectly compositional",
        [
            that.lags_in_accuracy(
                of.LINEAR_RECEIVERS,
                "topsim 1",
                "topsim 0.21",
                Effect(1 - published.FIGURE_4_7_RECEIVERS["topsim 0.21"]),
            ),
            that.takes_steps(
                of.LINEAR_SENDERS,
                ("topsim 0.2", "topsim 1"),
                ratio_of(_size(published.FIGURE_4_7_SENDERS, "topsim 0.2", "topsim 1")),
            ),
            that.chain_ends_compositional(Within(0.8)),  # The top band of Figure 4.8.
        ],
    ),
    Claim(
        "9",
        "New receivers generalise sooner from emergent languages than from the compositional one",
        [
            that.takes_steps(
                pupils,
                (f"emergent, {pupils.learner}", "compositional"),
                ratio_of(_FASTER),
                accuracy="held_out_acc",
            )
            for pupils in (of.RECONSTRUCT_TRANSFER, of.SELECT_TRANSFER)
        ],
    ),
)
