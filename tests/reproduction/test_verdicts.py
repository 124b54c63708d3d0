"""Rules and claims, on findings whose answer is known."""

import numpy as np
import pytest

from egg_numerals.languages import compositional, holistic
from egg_numerals.meanings import MeaningSpace
from egg_numerals.reproduction import published
from egg_numerals.reproduction.claims import CLAIMS
from egg_numerals.reproduction.experiments import SMALL_LANGUAGES
from egg_numerals.reproduction.findings import Findings
from egg_numerals.reproduction.measures import same_concepts, topsims
from egg_numerals.reproduction.verdicts import Comparison, Rule, overall

SPACE = MeaningSpace(2, 5)
HOLDS, FAILS, OPEN = "holds", "does not hold", "inconclusive"


def findings(cells):
    return Findings({"n_kinds": 2, "max_count": 5, "n_distractors": 4}, [0, 1, 2], cells, False, {})


def verdicts(number, *found):
    [claim] = [claim for claim in CLAIMS if claim.number == number]
    return [rule.judge(found[: len(rule.experiments)])[1] for rule in claim.rules]


def speaking(languages, accuracy=1.0):
    seeds = [{"messages": own.messages, "final": {"train_acc": accuracy}} for own in languages]
    return findings(dict.fromkeys(SMALL_LANGUAGES.settings, seeds))


def pupils(*needed):
    """Pupils that are all wrong until they have taken the `needed` steps."""
    steps = np.arange(1, 101)
    return [{"curve": {"steps": steps, "train_acc": steps >= own}} for own in needed]


@pytest.mark.parametrize(
    ("evidence", "bounds", "expected"),
    [
        (Comparison([1.0, 1.1, 1.2]), {"low": 0}, HOLDS),
        (Comparison([1.0, 1.1, 1.2]), {"high": 0}, FAILS),
        (Comparison([1.0, 1.1, 1.2]), {"low": 1}, OPEN),
        (Comparison([1.0, 1.1, 1.2]), {"low": 0.5, "high": 1.5}, HOLDS),
        (Comparison([1.0, 1.1, 1.2]), {"low": 0.5, "high": 1.2}, OPEN),
        (Comparison([0.0, 0.0, 0.0]), {"low": 0}, FAILS),
        (Comparison([1.0]), {"low": 0}, OPEN),
        (Comparison([1.0, 1.1, 1.2, np.nan]), {"low": 0}, OPEN),
        (Comparison([1.0, 1.1, 1.2], may_rise=True), {"low": 2}, OPEN),
        (Comparison([1.0, 1.1, 1.2], may_rise=True), {"low": 0}, HOLDS),
        (Comparison([1.0, 1.1, 1.2], may_rise=True), {"high": 2}, OPEN),
        (Comparison([1.0, 1.1, 1.2], may_rise=True), {"high": 0}, FAILS),
        (Comparison([1.0, 1.1, 1.2], may_fall=True), {"low": 0}, OPEN),
        (Comparison([1.0, 1.1, 1.2], may_fall=True), {"low": 2}, FAILS),
        (Comparison([1.0, 1.1, 1.2], is_void=True), {"low": 0}, OPEN),
        (Comparison([0.25, 4.0] * 20), {"low": 1, "is_ratio": True}, OPEN),
    ],
)
def test_a_rule_is_judged_by_its_whole_interval(evidence, bounds, expected):
    assert Rule("x", [], lambda: evidence, **bounds).judge([])[1] == expected


def test_a_claim_needs_all_its_rules():
    assert overall([HOLDS, HOLDS]) == HOLDS
    assert overall([HOLDS, OPEN]) == OPEN
    assert overall([HOLDS, "not run"]) == "partly run"
    assert overall([HOLDS, OPEN, FAILS]) == FAILS
    assert overall(["not run", "not run"]) == "not run"


def test_only_a_curve_that_rises_at_its_end_is_still_improving():
    curves = {
        "rising": np.linspace(0, 0.9, 20),
        "solved": np.linspace(0, 1, 20),
        "stuck": np.linspace(0, 2, 20).clip(max=0.6),
    }
    found = findings({name: [{"curve": {"acc": curve}}] for name, curve in curves.items()})
    assert [name for name in curves if found.is_improving(name, "acc")] == ["rising"]


def test_claims_of_speed_point_the_way_that_their_words_do():
    def speeds(emergent, designed):
        sorts = {"emergent": pupils(*emergent), "compositional": pupils(*designed)}
        return findings({f"{sort} ({n})": own for sort, own in sorts.items() for n in (2, 4)})

    quick, slow, never = (10, 11, 12), (30, 32, 37), (90, 95, 500)
    for found, expected in [
        (speeds(quick, slow), [HOLDS, FAILS, FAILS]),
        (speeds(slow, slow), [FAILS, HOLDS, FAILS]),
        (speeds(slow, quick), [FAILS, FAILS, HOLDS]),
        (speeds(quick, never), [HOLDS, FAILS, FAILS]),
        (speeds(never, never), [OPEN, OPEN, OPEN]),
    ]:
        for accuracy, due in (1.0, expected), (0.1, [OPEN] * 3):
            small = speaking([compositional(SPACE)], accuracy)
            assert [overall(verdicts(n, found, small)) for n in ("5a", "5b", "5c")] == due


@pytest.mark.parametrize(("in_select", "expected"), [(0.2, FAILS), (0.9, HOLDS)])
def test_a_language_that_stays_at_chance_has_not_transferred(in_select, expected):
    def ending_at(**accuracies):
        seeds = {
            game: [{"curve": {"held_out_acc": [acc] * 4}}] * 3 for game, acc in accuracies.items()
        }
        return findings({f"emergent, {game}": own for game, own in seeds.items()})

    select = ending_at(select=1.0, reconstruct=in_select)
    assert verdicts("4", select, ending_at(select=0.0, reconstruct=1.0))[2] == expected


def test_designed_languages_fail_the_claims_about_emergent_ones():
    human = speaking([compositional(SPACE, named=True)] * 3)
    arbitrary = speaking([holistic(SPACE, seed, named=True) for seed in range(10)])
    assert verdicts("2", human) == [FAILS] * 3 + [HOLDS] * 3
    assert verdicts("2", arbitrary) == [HOLDS] * 3 + [FAILS] * 3
    assert verdicts("2", speaking([compositional(SPACE)] * 3, accuracy=0.1)) == [OPEN] * 6
    assert verdicts("3", human) == [HOLDS] * 2
    assert verdicts("3", arbitrary) == [OPEN] * 2


@pytest.mark.parametrize(
    ("gains", "expected"),
    [((0.09, 0.1, 0.11), HOLDS), ((-0.01, 0, 0.01), FAILS), ((0, 0.1, 0.2), OPEN)],
)
def test_the_gain_of_a_chain_is_paired_by_seed(gains, expected):
    def ending_at(values):
        name = "topsim.euclidean+edit"
        return [{"final": {name: value}, "curve": {name: [value] * 4}} for value in values]

    plain = np.array([0.2, 0.5, 0.7])
    found = findings(
        {"iterated learning": ending_at(plain + gains), "plain play": ending_at(plain)}
    )
    assert verdicts("7", found) == [expected]


def test_our_conventions_give_the_published_cells_that_can_be_checked():
    languages = {
        "compositional": compositional(SPACE, named=True),
        "reconstruct, length 4": published.printed_language("table_4_2"),
        "select, length 4": published.printed_language("table_4_3"),
    }
    scores = np.array(list(topsims(list(languages.values())).values())).T
    theirs = np.array([published.TABLE_4_5[name] for name in languages])
    assert scores[0] == pytest.approx(theirs[0], abs=0.005)
    assert scores[:, 0] == pytest.approx(theirs[:, 0], abs=0.005)

    rho, p_value = same_concepts(list(languages.values()), "published")
    theirs = np.array([published.TABLE_4_6[name] for name in languages])
    assert rho == pytest.approx(theirs[..., 0], abs=0.005)
    assert p_value == pytest.approx(theirs[..., 1], rel=0.005)
