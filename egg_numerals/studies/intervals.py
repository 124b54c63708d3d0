"""How far a mean over seeds can be trusted."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.special import ndtr, stdtrit

from egg_numerals.errors import InputError
from egg_numerals.reports.charts import Values
from egg_numerals.reports.tables import Estimate

CONFIDENCE = 0.95
N_RESAMPLES = 10_000
_STEPS_AT_ONCE = 100


def mean_interval(values: Values, seed: int = 0) -> Estimate:
    """Return the mean of values [seed] or [seed, step], and its 95% bootstrap interval.

    A None or NaN is a missing value, and is left out. The ends are NaN where fewer than two seeds
    have a value. `seed` drives the resampling.
    """
    array = np.asarray(values, dtype=np.float64)
    if array.ndim == 0 or len(array) == 0:
        raise InputError(f"expected a value for each of some seeds, got shape {list(array.shape)}")
    columns = array.reshape(len(array), -1)
    figures: Any = np.full((3, columns.shape[1]), np.nan)
    patterns, pattern_of = np.unique(~np.isnan(columns), axis=1, return_inverse=True)
    for number, has_value in enumerate(patterns.T):
        steps = pattern_of.ravel() == number
        if has_value.any():
            figures[:, steps] = _bootstrap(columns[has_value][:, steps], seed)
    figures = figures.reshape(3, *array.shape[1:])
    return Estimate(*(figures.tolist() if array.ndim == 1 else figures))


def student_interval(values: Values) -> Estimate:
    """Return the mean of values [seed] and Student's 95% interval, which two seeds can carry.

    No seed is left out: one value that is not finite leaves the interval unknown.
    """
    array = np.asarray(values, dtype=np.float64)
    mean = float(array.mean())
    if len(array) < 2 or not np.isfinite(mean):
        return Estimate(mean, np.nan, np.nan)
    error = array.std(ddof=1) / len(array) ** 0.5
    margin = float(stdtrit(len(array) - 1, (1 + CONFIDENCE) / 2) * error)
    return Estimate(mean, mean - margin, mean + margin)


def _bootstrap(values: NDArray, seed: int) -> NDArray:
    """Map values [seed, step] to [mean, low and high; step]."""
    n_seeds, n_steps = values.shape
    mean = values.mean(axis=0)
    if n_seeds == 1:
        return np.vstack([mean, np.full((2, n_steps), np.nan)])
    evenly = np.full(n_seeds, 1 / n_seeds)
    weights = np.random.default_rng(seed).multinomial(n_seeds, evenly, N_RESAMPLES) / n_seeds
    tail = _tail(n_seeds)
    parts = np.split(values - mean, range(_STEPS_AT_ONCE, n_steps, _STEPS_AT_ONCE), axis=1)
    offsets = [np.quantile(part.T @ weights.T, [tail, 1 - tail], axis=1) for part in parts]
    return np.vstack([mean, mean + np.hstack(offsets)])


def _tail(n_seeds: int) -> float:
    """Plain percentiles are too narrow for a few seeds, so widen them as Student's t would."""
    student = stdtrit(n_seeds - 1, (1 - CONFIDENCE) / 2)
    return float(ndtr(student * (n_seeds / (n_seeds - 1)) ** 0.5))
