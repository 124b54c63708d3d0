"""The large matrix products of a training step, through oneDNN where that is faster.

PyTorch gives float32 products to MKL, which runs at half of oneDNN's speed on recent AMD cores.
"""

import torch
from torch import Tensor

_HAS_ONEDNN = torch.backends.mkldnn.is_available() and hasattr(
    torch.ops.mkldnn, "_linear_pointwise"
)
_LEAST_MULTIPLICATIONS = 1_500_000  # Below this, the call costs more than it saves.


def product(left: Tensor, right: Tensor) -> Tensor:
    """Multiply two matrices, with no gradient. A transposed `left` is copied first."""
    is_large = len(left) > 4 and len(left) * right.numel() >= _LEAST_MULTIPLICATIONS
    if is_large and _HAS_ONEDNN and right.is_cpu and right.dtype == torch.float32:
        return torch.ops.mkldnn._linear_pointwise.default(left, right.T, None, "none", [], "")
    return left @ right
