"""Starting weights from which the games converge. PyTorch's own let the channel collapse."""

import torch
from torch import nn

from egg_numerals.agents.encoders import SetEncoder
from egg_numerals.agents.heads import SelectHead, SequenceHead
from egg_numerals.agents.images import ImageEncoder
from egg_numerals.engine import core

_FORGET_BIAS = 3.0  # Shared between the two bias vectors of an LSTM.
_SENDER_OUTPUT_GAIN = 4


@torch.no_grad()
def initialise(agents: nn.Module, max_count: int = 9) -> None:
    """Give every part of `agents` that we know its tuned starting weights."""
    agents.apply(lambda part: _initialise_part(part, max_count))


def _initialise_part(part: nn.Module, max_count: int) -> None:
    """`Module.apply` visits children first, so an owner may refine what its LSTM was given."""
    if isinstance(part, nn.LSTM | nn.LSTMCell):
        for name, parameter in part.named_parameters():
            if name.startswith("bias"):
                parameter.zero_()
                parameter.chunk(4)[1].fill_(_FORGET_BIAS / 2)
            elif name.startswith("weight_hh"):
                for gate in parameter.chunk(4):
                    nn.init.orthogonal_(gate)
    elif isinstance(part, nn.Conv2d):
        nn.init.kaiming_normal_(part.weight)
    elif isinstance(part, ImageEncoder):
        # Biases would outweigh the pictures, and every set would get the same message.
        for name, parameter in part.project.named_parameters():
            if name.endswith("bias"):
                parameter.zero_()
    elif isinstance(part, SetEncoder):
        # Gates that turn at counts all along the range, steeply enough to tell neighbours apart.
        objects = part.embedding.weight.normal_(std=0.2 * max(1, max_count / 9))
        slopes = objects @ part.cell.weight_ih.T / 2  # Attention starts near a half.
        part.cell.bias_ih.sub_((slopes * max_count * torch.rand_like(slopes)).sum(dim=0))
    elif isinstance(part, core.RnnSenderGS | core.RnnSenderReinforce):
        part.embedding.weight.normal_(std=0.1)
        # EGG stacks the start vector row by row, so its gradient costs one operation per row.
        # The LSTM's input weights can learn all that the vector could.
        part.sos_embedding.normal_(std=0.1).requires_grad_(False)
        # Messages must depend on the set from the first step, or the receiver ignores them.
        part.hidden_to_output.weight.mul_(_SENDER_OUTPUT_GAIN)
    elif isinstance(part, core.RnnReceiverDeterministic):
        part.encoder.embedding.weight.normal_(std=0.25)
    elif isinstance(part, SelectHead) and isinstance(part.norm, nn.LayerNorm):
        part.norm.weight.fill_(0.25)
    elif isinstance(part, SequenceHead):
        # Chrono initialisation (Tallec and Ollivier, 2018): memories as long as the sequence.
        part.decoder.get_parameter("bias_hh_l0").zero_()
        input_gate, forget_gate, _, _ = part.decoder.get_parameter("bias_ih_l0").chunk(4)
        input_gate.copy_(-forget_gate.uniform_(1, part.n_steps).log_())
