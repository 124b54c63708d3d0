import numpy as np
import pytest
from scipy import stats

from egg_numerals.errors import InputError
from egg_numerals.studies.intervals import holm, mean_interval, paired_difference, welch_difference


@pytest.mark.parametrize("n_seeds", [2, 3, 10])
def test_it_is_scipys_interval(n_seeds):
    values = np.random.default_rng(0).normal(size=n_seeds)
    expected = stats.ttest_1samp(values, 0).confidence_interval()
    assert mean_interval(values) == pytest.approx((values.mean(), *expected))


@pytest.mark.parametrize("n_seeds", [2, 3, 5, 10, 20])
def test_it_holds_the_true_mean_95_times_in_100(n_seeds):
    _, low, high = mean_interval(np.random.default_rng(1).normal(size=(n_seeds, 20_000)))
    assert np.mean((low < 0) & (high > 0)) == pytest.approx(0.95, abs=0.005)


def test_each_step_of_a_curve_has_the_interval_of_the_seeds_that_reach_it():
    curves = np.random.default_rng(2).normal(size=(5, 4))
    curves[:2, 2:], curves[4, 3] = np.nan, np.nan
    one_by_one = [mean_interval(step[~np.isnan(step)]) for step in curves.T]
    np.testing.assert_allclose(np.transpose(mean_interval(curves)), one_by_one)


def test_one_seed_has_no_interval_and_none_has_no_mean():
    np.testing.assert_equal(tuple(mean_interval([None, 0.5])), (0.5, np.nan, np.nan))
    assert np.isnan(mean_interval([None, None])).all()
    assert mean_interval([1.0] * 7) == (1, 1, 1)
    with pytest.raises(InputError, match="each of some seeds"):
        mean_interval([])


def test_differences_are_scipys_t_tests():
    first, second = np.random.default_rng(3).normal(size=(2, 6)) * [[1], [3]]
    for ours, theirs in (
        (paired_difference(first, second), stats.ttest_rel(first, second)),
        (welch_difference(first, second[:3]), stats.ttest_ind(first, second[:3], equal_var=False)),
    ):
        assert ours.p_value == pytest.approx(theirs.pvalue)
        assert ours.estimate[1:] == pytest.approx(tuple(theirs.confidence_interval()))


@pytest.mark.parametrize("test", [paired_difference, welch_difference])
@pytest.mark.parametrize(("first", "second"), [([0.3] * 3, [0.1] * 3), ([0.3], [0.1])])
def test_seeds_with_no_spread_prove_nothing(test, first, second):
    (mean, *ends), p_value = test(first, second)
    assert mean == pytest.approx(0.2)
    assert np.isnan([*ends, p_value]).all()


def test_holm_rejects_what_his_stepwise_rule_does():
    rng = np.random.default_rng(4)
    for p_values in rng.random((200, 5)) ** 4:
        order, n_rejected = np.argsort(p_values), 0
        while n_rejected < 5 and p_values[order[n_rejected]] <= 0.05 / (5 - n_rejected):
            n_rejected += 1
        assert set(np.flatnonzero(holm([*p_values, None]) <= 0.05)) == set(order[:n_rejected])
