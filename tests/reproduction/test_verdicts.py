"""From evidence to a verdict."""

from math import inf

import numpy as np
import pytest

from egg_numerals.reproduction.evidence import (
    at_end,
    drift,
    ends,
    of_one_run,
    over_seeds,
    steps_ratio,
)
from egg_numerals.reproduction.verdicts import Effect, Within, judged, overall, ratio_of

HOLDS, FAILS, OPEN = "holds", "does not hold", "inconclusive"
NEAR_ONE = np.array([1.0, 1.1, 1.2])  # Its interval is 0.85 to 1.35.


@pytest.mark.parametrize(
    ("test", "expected"),
    [
        (Within(0), HOLDS),
        (Within(1), OPEN),
        (Within(1.4), FAILS),
        (Within(0.5, 1.5), HOLDS),
        (Within(0.5, 1.2), OPEN),
        (Within(0.1, 0.8), FAILS),
        (Effect(0.1), HOLDS),
        (Effect(2.1), HOLDS),
        (Effect(2.4), OPEN),
        (Effect(3), FAILS),
        (Effect(1.1, none=0.9), OPEN),
        (Effect(-1), FAILS),
        (Effect(0.5, none=2), HOLDS),
        (Effect(0, none=2), OPEN),
        (Effect(-1, none=2), FAILS),
    ],
    ids=str,
)
def test_a_test_reads_the_interval_and_the_size(test, expected):
    assert judged(over_seeds(NEAR_ONE), test).verdict == expected


def test_a_tiny_effect_is_no_replication_of_a_large_one():
    assert judged(over_seeds(NEAR_ONE / 50), Effect(1)).verdict == FAILS


@pytest.mark.parametrize(
    ("move", "low", "expected"),
    [(inf, 2, OPEN), (inf, 0, HOLDS), (0.1, 2, FAILS), (-inf, 0, OPEN), (-inf, 2, FAILS)],
)
def test_a_verdict_must_survive_more_steps(move, low, expected):
    assert judged(over_seeds(NEAR_ONE, True, move), Within(low)).verdict == expected


def test_only_the_counted_seeds_decide_and_half_of_them_must_count():
    values = np.array([*NEAR_ONE, -9, -9, -9, -9])
    assert judged(over_seeds(values[:6], values[:6] > 0), Within(0)).verdict == HOLDS
    assert judged(over_seeds(values, values > 0), Within(0))[1:] == (OPEN, "too few pairs learnt")
    assert judged(over_seeds(values[:1]), Within(0))[1:] == (OPEN, "too few seeds")


def test_a_ratio_favours_neither_side():
    steps, reached = np.array([10.0, 40.0] * 20), np.ones(40, dtype=bool)
    evidence = steps_ratio((steps, reached), (steps[::-1], reached))
    assert evidence.estimate.mean == pytest.approx(1)
    assert ratio_of(4).half_way == 1 / ratio_of(0.25).half_way == 2


def test_one_unfinished_pupil_of_thirty_moves_a_ratio_by_little():
    steps, reached = np.linspace(90, 110, 30), np.ones(30, dtype=bool)
    evidence = steps_ratio((steps, steps < 110), (steps[::-1], reached))
    assert [own.mean for own in evidence.later] == pytest.approx([10 ** (1 / 30)])
    assert judged(evidence, Within(0.67, 1.5)).verdict == HOLDS


def test_one_run_has_wilsons_interval():
    # The worked example of Newcombe (1998): 81 of 263.
    assert of_one_run(81 / 263, 263, 0).estimate[1:] == pytest.approx((0.2553, 0.3662), abs=1e-4)


def test_a_curve_drifts_only_if_its_seeds_keep_moving_one_way():
    rising, stuck = np.linspace(0, 0.5, 20, endpoint=False), np.linspace(0, 2, 20).clip(max=0.6)
    assert drift(ends(np.array([rising] * 3))) == pytest.approx(0.5)
    assert drift(ends(np.array([-rising] * 3))) == pytest.approx(-0.5)
    assert drift(ends(np.array([stuck] * 3))) == 0
    assert drift(ends(np.array([2 * rising, -rising]))) == 0
    assert judged(at_end(ends(np.array([rising] * 3))), Within(0.8)).verdict == OPEN
    assert judged(at_end(ends(np.array([stuck] * 3))), Within(0.8)).verdict == FAILS


def test_a_claim_needs_all_its_rules():
    assert overall([HOLDS, HOLDS]) == HOLDS
    assert overall([HOLDS, OPEN]) == OPEN
    assert overall([HOLDS, "not run"]) == overall([OPEN, "not run"]) == "partly run"
    assert overall([HOLDS, OPEN, FAILS]) == FAILS
    assert overall(["not run", "not run"]) == "not run"
