"""How far a mean over seeds, or a difference of two, can be trusted: Student's intervals."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import stdtr, stdtrit

from egg_numerals.errors import InputError
from egg_numerals.reports.charts import Values
from egg_numerals.reports.tables import Estimate

CONFIDENCE = 0.95
_ROUNDING = 1e-12


class Difference(NamedTuple):
    """`p_value` is two-sided. It is NaN where the seeds show no spread to judge by."""

    estimate: Estimate
    p_value: float


def mean_interval(values: Values) -> Estimate:
    """Return the mean of values [seed] or [seed, step], and its 95% interval.

    A None or NaN is a missing value, and is left out. The ends are NaN where fewer than two seeds
    have a value.
    """
    array = np.asarray(values, dtype=np.float64)
    if array.ndim == 0 or len(array) == 0:
        raise InputError(f"expected a value for each of some seeds, got shape {list(array.shape)}")
    mean, variance, degrees = _mean_and_its_variance(array)
    estimate = _around(mean, variance, degrees)
    return Estimate(*map(float, estimate)) if array.ndim == 1 else estimate


def paired_difference(first: Values, second: Values) -> Difference:
    """Test `first` less `second` by the paired t-test. The two list the same seeds."""
    first, second = np.asarray(first, dtype=np.float64), np.asarray(second, dtype=np.float64)
    return _tested(*_mean_and_its_variance(first - second))


def welch_difference(first: Values, second: Values) -> Difference:
    """Test the mean of `first` less that of `second`, which may differ in seeds and in spread."""
    samples = (np.asarray(own, dtype=np.float64) for own in (first, second))
    means, variances, degrees = np.array([_mean_and_its_variance(own) for own in samples]).T
    with np.errstate(invalid="ignore", divide="ignore"):
        pooled = variances.sum() ** 2 / (variances**2 / degrees).sum()
    return _tested(means[0] - means[1], variances.sum(), pooled)


def holm(p_values: Values) -> NDArray:
    """Correct p-values for their number by Holm's method. A NaN is no test, and stays one."""
    corrected = np.array(p_values, dtype=np.float64)
    order = np.argsort(corrected)[: np.isfinite(corrected).sum()]
    scaled = corrected[order] * np.arange(len(order), 0, -1)
    corrected[order] = np.maximum.accumulate(scaled).clip(max=1)
    return corrected


def _mean_and_its_variance(array: NDArray) -> tuple[Any, Any, Any]:
    """Also return the degrees of freedom."""
    is_known = ~np.isnan(array)
    n_seeds = is_known.sum(axis=0)
    with np.errstate(invalid="ignore", divide="ignore"):
        mean = np.sum(array, axis=0, where=is_known) / n_seeds
        squares = np.sum((array - mean) ** 2, axis=0, where=is_known)
        return mean, squares / (n_seeds - 1) / n_seeds, n_seeds - 1


def _around(mean: Any, variance: Any, degrees: Any) -> Estimate:
    margin = stdtrit(degrees, (1 + CONFIDENCE) / 2) * np.sqrt(variance)
    return Estimate(mean, mean - margin, mean + margin)


def _tested(mean: Any, variance: Any, degrees: Any) -> Difference:
    if not variance**0.5 > _ROUNDING * max(abs(mean), 1):
        return Difference(Estimate(float(mean), np.nan, np.nan), np.nan)
    p_value = 2 * stdtr(degrees, -abs(mean) / variance**0.5)
    return Difference(Estimate(*map(float, _around(mean, variance, degrees))), float(p_value))
