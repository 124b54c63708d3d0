import numpy as np
import pytest
from scipy import stats

from egg_numerals.errors import InputError
from egg_numerals.studies.intervals import mean_interval


def test_it_is_scipys_percentile_bootstrap_at_a_widened_level():
    values = np.random.default_rng(0).exponential(size=12)
    level = 2 * stats.norm.cdf(stats.t.ppf(0.975, 11) * np.sqrt(12 / 11)) - 1
    expected = stats.bootstrap(
        (values,), np.mean, confidence_level=level, method="percentile", n_resamples=100_000
    )
    mean, *ends = mean_interval(values)
    assert mean == pytest.approx(sum(values) / 12)
    assert ends == pytest.approx(expected.confidence_interval, abs=0.15 * expected.standard_error)


@pytest.mark.parametrize(("n_seeds", "least"), [(5, 0.89), (10, 0.93)])
def test_it_covers_the_true_mean_about_as_often_as_it_says(n_seeds, least):
    _, low, high = mean_interval(np.random.default_rng(1).normal(size=(n_seeds, 1500)))
    assert least < np.mean((low < 0) & (high > 0)) < 0.965


def test_a_curve_is_the_same_as_its_steps_one_by_one():
    curves = np.random.default_rng(2).normal(size=(4, 5))
    curves[0, 3:] = curves[1:3, 4] = np.nan
    one_by_one = [mean_interval(step[~np.isnan(step)]) for step in curves.T]
    np.testing.assert_allclose(np.transpose(mean_interval(curves)), one_by_one)


def test_too_few_values_give_no_interval():
    np.testing.assert_equal(tuple(mean_interval([None, 0.5])), (0.5, np.nan, np.nan))
    assert np.isnan(mean_interval([None, None])).all()
    with pytest.raises(InputError, match="some seeds"):
        mean_interval([])


def test_equal_values_give_a_point():
    assert mean_interval([1.0] * 7) == (1, 1, 1)


def test_the_seed_decides_the_resampling():
    values = np.random.default_rng(3).normal(size=20)
    assert mean_interval(values, 1) == mean_interval(values, 1) != mean_interval(values, 2)
