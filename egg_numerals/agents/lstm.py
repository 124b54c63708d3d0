"""One LSTM step whose input has been projected already.

Our inputs are mixtures of a few embeddings, so their projection is a small table that is computed
once, where `nn.LSTMCell` would redo it at every step and for every row.
"""

import torch
from torch import Tensor

State = tuple[Tensor, Tensor]


def lstm_step(projected: Tensor, state: State, weight_hh: Tensor) -> State:
    """Advance `state`, which may be one row that the whole batch shares."""
    hidden, memory = state
    gates = projected + hidden @ weight_hh.T
    write, keep, content, show = gates.chunk(4, dim=1)
    memory = torch.addcmul(keep.sigmoid() * memory, write.sigmoid(), content.tanh())
    return show.sigmoid() * memory.tanh(), memory
