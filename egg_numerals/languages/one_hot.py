"""Many EGG games log each attribute as a one-hot block, whose single bits are not kinds."""

import numpy as np
from numpy.typing import NDArray


def decode_one_hot(meanings: NDArray) -> NDArray[np.int64] | None:
    """Map [row, bit] to each block's value [row, block], or return None if they are no blocks."""
    if meanings.dtype.kind not in "biuf" or len(meanings) < 3 or meanings.shape[1] < 2:
        return None
    if meanings[:1000].max() != 1:
        return None
    n_ones = np.count_nonzero(meanings, axis=1)
    if np.ptp(n_ones) or np.count_nonzero(meanings == 1) != n_ones.sum():
        return None
    places = meanings.nonzero()[1].reshape(len(meanings), -1)
    firsts, lasts = places.min(axis=0), places.max(axis=0)
    if (lasts[:-1] >= firsts[1:]).any() or (firsts == lasts).all():
        return None
    # Values that never occur hide where a block starts, so blocks are of one size if they can be.
    size, rest = divmod(meanings.shape[1], places.shape[1])
    even = size * np.arange(places.shape[1])
    is_even = rest == 0 and (even <= firsts).all() and (lasts < even + size).all()
    return places - (even if is_even else np.r_[0, lasts[:-1] + 1])
