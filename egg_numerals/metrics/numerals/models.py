"""Ways to predict a count's word from the words of other counts, and how well they do.

Every model is linear, so its squared error is the sum of one matrix [count, count] times
a likeness. That makes every model under every shuffle a single matrix product.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from egg_numerals.metrics.numerals.profiles import Likeness

# A factor's value where nothing need be said, such as a leading zero.
UNSAID = -1


@dataclass(frozen=True)
class Model:
    """`errors` [count, count] turns a likeness into the share of the variation that is missed.

    `cost` is the price of listing the model's parts, each as dear as one unexplained word.
    """

    errors: NDArray[np.float64]
    cost: float = 0.0

    def saving(self, likeness: Likeness) -> float:
        """Return the fit less the cost: how much shorter the model makes a description."""
        return float(1 - np.sum(self.errors * likeness) - self.cost)


def by_factors(factors: Sequence[NDArray]) -> Model | None:
    """Predict a word as a sum of parts, one for each value of each factor [count].

    The error is that of generalised cross-validation. With as many parts as counts nothing is
    predicted, and the result is None.
    """
    design = np.hstack([factor[:, None] == np.unique(factor) for factor in factors]).astype(float)
    variances, directions = np.linalg.eigh(design.T @ design)
    kept = variances > 1e-8
    basis = design @ (directions[:, kept] / np.sqrt(variances[kept]))
    n_counts, n_parts = basis.shape
    if n_parts >= n_counts:
        return None
    misses = np.eye(n_counts) - basis @ basis.T
    # Silence is free to list, so it adds nothing to the price of a zero.
    n_free = sum(UNSAID in factor and 0 in factor for factor in factors)
    inflation = ((n_counts - 1) / (n_counts - n_parts)) ** 2
    return Model(misses * inflation, (n_parts - n_free) / n_counts)


def by_neighbours(n_counts: int) -> Model:
    """Predict a word as the mean of the words for the next smaller and the next larger count."""
    neighbours = np.eye(n_counts, k=1) + np.eye(n_counts, k=-1)
    misses = np.eye(n_counts) - neighbours / neighbours.sum(axis=1, keepdims=True)
    return Model(misses.T @ misses * ((n_counts - 1) / n_counts) ** 2)


def packed(models: Iterable[Model]) -> NDArray[np.float32]:
    """Return [model, pair of counts], each pair once: the matrices are symmetric."""
    stack = np.array([model.errors for model in models], dtype=np.float32)
    first, second = np.triu_indices(stack.shape[1])
    return stack[:, first, second] * np.where(first == second, 1, 2).astype(np.float32)


def fits(
    models: NDArray[np.float32], views: Iterable[Likeness], orders: NDArray
) -> NDArray[np.float32]:
    """Score packed models, each in the view that suits it best, as [order, model].

    A fit is 1 when the words are predicted exactly, and 0 when the average word does as well.
    """
    n_counts = orders.shape[1]
    first, second = np.triu_indices(n_counts)
    pairs = (orders * n_counts).take(first, axis=1) + orders.take(second, axis=1)
    return 1 - np.min([view.astype(np.float32).take(pairs) @ models.T for view in views], axis=0)
