"""The claims, on findings whose answer is known."""

from collections import defaultdict
from itertools import product

import numpy as np
import pytest

from egg_numerals.config.defaults import resolve
from egg_numerals.languages import compositional, holistic
from egg_numerals.meanings import MeaningSpace
from egg_numerals.reproduction import experiments as of
from egg_numerals.reproduction import published
from egg_numerals.reproduction.claims import CLAIMS
from egg_numerals.reproduction.exhibits import EXHIBITS
from egg_numerals.reproduction.findings import Findings
from egg_numerals.reproduction.measures import same_concepts, topsims
from egg_numerals.reproduction.procedures import Emergent, Teaching
from egg_numerals.reproduction.verdicts import overall
from egg_numerals.reproduction.wording import at_cap

SPACE = MeaningSpace(2, 5)
HOLDS, FAILS, OPEN, NOT_RUN = "holds", "does not hold", "inconclusive", "not run"
STEPS = np.arange(1, 2001)
SPREAD = np.array([0.99, 1.0, 1.01])
PRINTED = {setting: published.printed_language(name) for setting, name in published.TABLES.items()}


def verdicts(number, by_experiment, preset="thesis", column="thesis"):
    """`by_experiment` maps each experiment to its cells."""
    stored = defaultdict(dict)
    for experiment, cells in by_experiment.items():
        flags, _ = experiment.plan(preset, is_quick=False)
        seeds = range(max(map(len, cells.values())))
        stored[experiment][preset] = Findings(flags, seeds, cells, False, {})
    [claim] = [claim for claim in CLAIMS if claim.number == number]
    return [rule.judge(stored, column).verdict for rule in claim.rules]


def pairs(accuracy=1.0, languages=(PRINTED["select, length 4"],) * 3):
    return [{"messages": own.messages, "final": {"train_acc": accuracy}} for own in languages]


def sources(accuracy=1.0):
    plays = of.SMALL_LANGUAGES, of.LARGE_SELECT_LANGUAGES, of.LARGE_RECONSTRUCT_LANGUAGES
    return {play: dict.fromkeys(play.settings, pairs(accuracy)) for play in plays}


def pupils(needed):
    """Pupils that are all wrong until they have taken about the `needed` steps."""
    figures = "train_acc", "train_token_acc", "held_out_acc"
    return [
        {"curve": {"steps": STEPS, **dict.fromkeys(figures, own <= STEPS)}}
        for own in needed * SPREAD
    ]


def following(**curves):
    return [{"curve": {name: own * curve for name, curve in curves.items()}} for own in SPREAD]


def flat(value):
    return np.full(20, value)


def test_the_thesis_own_table_gives_its_first_claim_and_only_the_million_is_tuned():
    def runs(game, is_tied=False):
        shares = published.TABLE_4_1[game]
        finals = {n: {"test_acc": 1.0 if is_tied else own} for n, own in shares.items()}
        return {
            name: [{"final": {**own, "n_scored.test": 1000}, "curve": {"acc": flat(1)}}] * 3
            for name, own in finals.items()
        }

    select = dict.fromkeys((of.SELECT_IN_FULL, of.SELECT_ESTIMATORS), runs("Set-Select"))
    million = (of.RECONSTRUCT_IN_FULL, of.RECONSTRUCT_ESTIMATORS)
    everything = select | dict.fromkeys(million, runs("Set-Reconstruct"))
    assert verdicts("1", everything, "tuned", "tuned") == [HOLDS] * 6
    assert verdicts("1", everything, "tuned") == [NOT_RUN, HOLDS, NOT_RUN, NOT_RUN, HOLDS, HOLDS]
    tied = {of.SELECT_ESTIMATORS: runs("Set-Select", is_tied=True)}
    assert verdicts("1", tied)[2:4] == [FAILS] * 2


def test_the_printed_languages_bear_out_what_designed_ones_do_not():
    def speaking(languages_of, accuracy=1.0):
        return {of.SMALL_LANGUAGES: {own: pairs(accuracy, languages_of(own)) for own in PRINTED}}

    printed = speaking(lambda setting: [PRINTED[setting]] * 3)
    assert verdicts("2", printed) + verdicts("3", printed) == [HOLDS] * 7
    assert verdicts("2", speaking(lambda _: [compositional(SPACE, named=True)] * 3)) == [FAILS] * 5
    arbitrary = speaking(lambda _: [holistic(SPACE, seed, named=True) for seed in range(12)])
    assert verdicts("2", arbitrary) == [HOLDS] * 3 + [FAILS] * 2
    assert verdicts("3", arbitrary) == [FAILS] * 2
    assert verdicts("2", speaking(lambda own: [PRINTED[own]] * 3, accuracy=0.9)) == [OPEN] * 5


@pytest.mark.parametrize(
    ("in_select", "in_reconstruct", "expected"),
    [(0.97, 0.0, HOLDS), (0.2, 0.0, FAILS), (0.98, 0.88, FAILS)],
)
def test_transfer_must_be_about_as_lopsided_as_published(in_select, in_reconstruct, expected):
    def ending_at(**accuracies):
        return {f"emergent, {n}": following(held_out_acc=flat(a)) for n, a in accuracies.items()}

    found = {
        of.SELECT_TRANSFER: ending_at(select=0.98, reconstruct=in_select),
        of.RECONSTRUCT_TRANSFER: ending_at(select=in_reconstruct, reconstruct=0.9),
    }
    assert verdicts("4", found | sources()) == [HOLDS, HOLDS, expected]


@pytest.mark.parametrize(
    ("emergent", "designed", "expected"),
    [
        (100, 300, [HOLDS, FAILS, FAILS, HOLDS]),
        (300, 300, [FAILS, HOLDS, FAILS, FAILS]),
        (300, 100, [FAILS, FAILS, HOLDS, FAILS]),
        (100, 9999, [HOLDS, FAILS, FAILS, HOLDS]),
        (9999, 9999, [OPEN] * 4),
    ],
)
def test_claims_of_speed_point_the_way_that_their_words_do(emergent, designed, expected):
    teachings = of.RECONSTRUCT_RECEIVERS, of.SELECT_RECEIVERS, of.SENDERS
    found = {
        own: {n: pupils(emergent if "emergent" in n else designed) for n in own.languages}
        for own in (*teachings, of.SELECT_TRANSFER, of.RECONSTRUCT_TRANSFER)
    }
    for accuracy, due in (1.0, expected), (0.9, [OPEN] * 4):
        numbers = "5a", "5b", "5c", "9"
        assert [overall(verdicts(n, found | sources(accuracy))) for n in numbers] == due


@pytest.mark.parametrize(("long", "expected"), [(100, HOLDS), (160, FAILS)])
def test_longer_messages_must_be_learnt_clearly_sooner(long, expected):
    senders = {"emergent (4)": pupils(long), "emergent (2)": pupils(170)}
    assert verdicts("6", {of.SENDERS: senders} | sources()) == [expected]


@pytest.mark.parametrize(
    ("share", "fall", "expected"),
    [(0.5, 20, HOLDS), (2, 20, FAILS), (0.5, 2, OPEN), (2, 2, OPEN), (0, 20, OPEN)],
)
@pytest.mark.filterwarnings("error::RuntimeWarning")
def test_a_loss_is_compared_only_once_it_has_flattened(share, fall, expected):
    loss = np.exp(-np.linspace(0, fall, 20))
    found = {
        own: {
            name: following(train_loss=loss * (share if "emergent" in name else 1))
            for name in own.languages
        }
        for own in (of.SETTLED_RECEIVERS, of.SETTLED_SENDERS)
    }
    assert verdicts("5d", found | sources()) == [expected] * 4
    # These pupils have fewer seeds than the pairs, and only their own pairs matter.
    more = {of.SMALL_LANGUAGES: dict.fromkeys(PRINTED, pairs() + pairs(0.5) + pairs(0.5))}
    assert verdicts("5d", found | more) == [expected] * 4


@pytest.mark.parametrize(
    ("gain", "control_accuracy", "expected"),
    [(0.1, 1, HOLDS), (0.01, 1, FAILS), (0.1, 0.8, OPEN)],
)
def test_the_gain_of_a_chain_is_paired_by_seed(gain, control_accuracy, expected):
    def ending_at(values, accuracy):
        return [
            {"curve": {"pearson.euclidean+edit": flat(own), "train_acc": flat(accuracy)}}
            for own in values
        ]

    plain = np.array([0.2, 0.4, 0.6])
    cells = {
        "iterated learning": ending_at(plain + gain * SPREAD, 1),
        "plain play": ending_at(plain, control_accuracy),
    }
    assert verdicts("7", {of.SET_CHAINS: cells}) == [expected]
    for seed in cells["iterated learning"]:  # A generation that collapses changes nothing.
        for curve in seed["curve"].values():
            curve[-1] = 0
    assert verdicts("7", {of.SET_CHAINS: cells}) == [expected]


@pytest.mark.parametrize(
    ("slowdown", "topsim", "expected"), [(2.9, 0.95, HOLDS), (1.0, 0.6, FAILS)]
)
def test_the_linear_claim_needs_quick_pupils_and_a_compositional_end(slowdown, topsim, expected):
    chain = following(**{"pearson.hamming+edit": flat(topsim), "train_acc": flat(0.99)})
    found = {
        of.LINEAR_RECEIVERS: {"topsim 1": pupils(100), "topsim 0.21": pupils(100 * slowdown)},
        of.LINEAR_SENDERS: {"topsim 1": pupils(570), "topsim 0.2": pupils(570 * slowdown)},
        of.LINEAR_CHAINS: {"iterated learning": chain},
    }
    assert verdicts("8", found) == [expected] * 3


def test_our_conventions_give_the_published_cells_that_can_be_checked():
    languages = {"compositional": compositional(SPACE, named=True)}
    languages |= {setting: PRINTED[setting] for setting in published.PRINTED_RHO}
    scores = np.array(list(topsims(list(languages.values())).values())).T
    theirs = np.array([published.TABLE_4_5[name] for name in languages])
    assert scores[0] == pytest.approx(theirs[0], abs=0.005)
    assert scores[:, 0] == pytest.approx(theirs[:, 0], abs=0.005)

    rho, p_value = same_concepts(list(languages.values()), "published")
    theirs = np.array([published.TABLE_4_6[name] for name in languages])
    assert rho == pytest.approx(theirs[..., 0], abs=0.005)
    assert p_value == pytest.approx(theirs[..., 1], rel=0.005)


def test_the_sizes_that_the_rules_ask_for_are_those_of_the_printed_languages():
    for setting, theirs in published.PRINTED_TOPSIMS.items():
        scores = topsims([PRINTED[setting]])
        assert [*scores["hamming+edit"], *scores["euclidean+edit"]] == pytest.approx(
            theirs, abs=0.005
        )
    for setting, theirs in published.PRINTED_RHO.items():
        rho, _ = same_concepts([PRINTED[setting]], "permutation")
        assert rho.mean() == pytest.approx(theirs, abs=0.005)


@pytest.mark.parametrize("teaching", [own for own in of.EXPERIMENTS if isinstance(own, Teaching)])
def test_every_pupil_has_a_pair_of_its_own_seed(teaching):
    sources = [own.source for own in teaching.languages.values() if isinstance(own, Emergent)]
    for preset, is_quick in product(("thesis", "tuned"), (False, True)):
        _, seeds = teaching.plan(preset, is_quick)
        assert seeds
        assert all(set(seeds) <= set(own.plan(preset, is_quick)[1]) for own in sources)


def test_the_full_run_on_a_million_meanings_has_the_default_length():
    flags, _ = of.RECONSTRUCT_IN_FULL.plan("tuned", is_quick=False)
    default = resolve("set_reconstruct", of.RECONSTRUCT_IN_FULL.flags)
    assert (flags["n_epochs"], flags["batches_per_epoch"]) == (
        default.n_epochs,
        default.batches_per_epoch,
    )


@pytest.mark.parametrize(
    ("accuracies", "needed", "seed", "note"),
    [
        ((0.2, 1.0, 0.96), 100, 101, "Only the languages of pairs that reached"),
        ((0.2, 0.9, 0.95), 400, 100, "No pair behind “emergent (4)” reached"),
        ((1.0, 1.0, 1.0), 400, 100, None),
    ],
)
def test_an_item_shows_only_the_languages_that_count(accuracies, needed, seed, note):
    def findings(experiment, cells):
        flags, _ = experiment.plan("thesis", is_quick=False)
        return {"thesis": Findings(flags, [100, 101, 102], cells, False, {})}

    cell = "emergent (4)"
    played = [pairs(accuracy)[0] | {"curve": {}} for accuracy in accuracies]
    taught = [pupils(steps)[1] for steps in (1000, 100, 100)]
    games = dict.fromkeys(of.SMALL_LANGUAGES.settings, played)
    lessons = dict.fromkeys([cell, "compositional (4)"], taught)
    stored = {
        of.SMALL_LANGUAGES: findings(of.SMALL_LANGUAGES, games),
        of.RECONSTRUCT_RECEIVERS: findings(of.RECONSTRUCT_RECEIVERS, lessons),
    }
    speeds, example = (EXHIBITS[name].section(stored) for name in ("figure_4_3", "table_4_2"))
    assert [row[3].mean for row in speeds.tables[0].rows] == [needed, 400]
    assert example.figures["table_4_2_thesis"].title.endswith(f"seed {seed}")
    notes = [own.partition(" 96%")[0] for own in speeds.notes if "96%" in own]
    assert notes == ([note] if note else [])


@pytest.mark.parametrize(("top", "expected"), [(1.0, ""), (0.9, "still rising")])
def test_a_curve_that_has_reached_the_top_is_not_called_rising(top, expected):
    seeds = [{"curve": {"acc": np.linspace(0, top, 20)}}] * 3
    assert at_cap(Findings({}, range(3), {"cell": seeds}, False, {}), "cell", "acc") == expected
