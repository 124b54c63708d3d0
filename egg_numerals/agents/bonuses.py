"""Rewards that keep a sender exploring while its language forms."""

import torch
from torch import Tensor

from egg_numerals.data import distinct_sets

# The share of each row's own entropy that is taken off. At 1 the bonus would be the mutual
# information, which lets a sender settle before it has found the unused symbols.
_OWN_SHARE = 0.6


def diversity(counts: Tensor, symbols: Tensor, log_probs: Tensor) -> Tensor:
    """Reward different sets whose messages agree so far for going on differently.

    Among the rows that share a prefix, it is the entropy of their mean choice of the next symbol,
    less a share of each one's own. It maps to [batch], as a mean over the positions.
    """
    n_rows, n_positions, vocab_size = log_probs.shape
    prefixes = [symbols.new_zeros(n_rows)]
    for symbol in symbols.T[:-1]:
        prefixes.append((prefixes[-1] * vocab_size + symbol).unique(return_inverse=True)[1])
    # One group for each position and prefix.
    groups = (
        torch.stack(prefixes, dim=1) * n_positions + symbols.new_tensor(range(n_positions))
    ).flatten()
    sizes = torch.bincount(groups, minlength=len(groups))
    probs = log_probs.exp().flatten(0, 1)
    means = torch.zeros_like(probs).index_add(0, groups, probs) / sizes.clamp(min=1)[:, None]
    of_group = -(means * (means + 1e-12).log()).sum(dim=1)[groups]
    of_row = -(probs * log_probs.flatten(0, 1)).sum(dim=1)

    sets = distinct_sets(counts)[1].repeat_interleave(n_positions)
    lowest, highest = (
        torch.zeros_like(sets).scatter_reduce(0, groups, sets, way, include_self=False)
        for way in ("amin", "amax")
    )
    is_open = log_probs.detach().flatten(0, 1).any(dim=1)  # After an end they are all 0.
    applies = (lowest != highest)[groups] & is_open
    return ((of_group - _OWN_SHARE * of_row) * applies).view(n_rows, n_positions).mean(dim=1)
