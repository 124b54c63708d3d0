"""A reward that moves sets which share a message on to unused ones."""

import torch
from torch import Tensor

from egg_numerals.data import distinct_sets

# The share of each row's own entropy that is taken off. At 1 the bonus would be the mutual
# information, which lets a sender settle before it has found the unused symbols.
_OWN_SHARE = 0.45


def diversity(counts: Tensor, symbols: Tensor, log_probs: Tensor) -> Tensor:
    """Reward each row whose message is also another set's for turning to rarer symbols.

    At each position it is the cross-entropy of the row's choice against the mean choice of all rows
    with its prefix, less a share of its own entropy. It maps to [batch], as a mean over positions.
    Other rows get nothing, so a language that tells its sets apart is left as it is.
    """
    n_rows, n_positions, vocab_size = log_probs.shape
    prefixes = [symbols.new_zeros(n_rows)]
    for symbol in symbols.T:
        prefixes.append((prefixes[-1] * vocab_size + symbol).unique(return_inverse=True)[1])
    is_shared = _is_shared(prefixes.pop(), distinct_sets(counts)[1])
    if not is_shared.any():
        return log_probs.new_zeros(n_rows)

    # One group for each position and prefix.
    groups = torch.stack(prefixes, dim=1) * n_positions + symbols.new_tensor(range(n_positions))
    probs = log_probs.exp()
    with torch.no_grad():
        rows = probs.flatten(0, 1)
        sums = torch.zeros_like(rows).index_add_(0, groups.flatten(), rows)[groups]
        log_means = (sums / sums.sum(dim=2, keepdim=True) + 1e-12).log()
    bonus = (probs * (_OWN_SHARE * log_probs - log_means)).sum(dim=2)
    is_open = log_probs.detach().any(dim=2)  # After an end they are all 0.
    return (bonus * is_open).mean(dim=1) * is_shared


def _is_shared(messages: Tensor, sets: Tensor) -> Tensor:
    lowest, highest = (
        torch.zeros_like(sets).scatter_reduce(0, messages, sets, way, include_self=False)
        for way in ("amin", "amax")
    )
    return (lowest != highest)[messages]
