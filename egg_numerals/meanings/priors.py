"""How often each meaning needs to be said."""

import numpy as np
from numpy.typing import NDArray

from egg_numerals.errors import InputError

PRIORS = ("uniform", "inverse_square")


def check_prior(prior: str) -> None:
    if prior not in PRIORS:
        raise InputError(f"unknown prior {prior!r}: choose from {', '.join(PRIORS)}")


def need(counts: NDArray, prior: str) -> NDArray[np.float64]:
    """Map counts [meaning, kind] to each meaning's probability.

    Under `inverse_square` a count n is needed in proportion to 1/n², kind by kind, and a count of
    0 as often as a count of 1.
    """
    check_prior(prior)
    exponent = 0.0 if prior == "uniform" else -2.0
    # In logarithms, since a product over many kinds would underflow.
    logs = exponent * np.log(np.maximum(counts, 1)).sum(axis=1)
    weights = np.exp(logs - logs.max())
    return weights / weights.sum()
