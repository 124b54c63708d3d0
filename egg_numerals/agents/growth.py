"""Carrying trained weights over to agents for larger counts or more kinds."""

from collections.abc import Mapping

import torch
from torch import Tensor, nn

from egg_numerals.agents.encoders import LinearEncoder, SetEncoder, SumEncoder
from egg_numerals.agents.heads import CountHead, MagnitudeHead, SequenceHead
from egg_numerals.meanings import MeaningSpace

# For a module's weights by name: the axis that grows, and the new place of each old entry on it.
Places = dict[str, tuple[int, Tensor]]


@torch.no_grad()
def take_over(
    game: nn.Module, trained: Mapping[str, Tensor], old: MeaningSpace, new: MeaningSpace
) -> list[str]:
    """Copy the `trained` weights that fit into `game`, and name those of its own that none did.

    What belongs to a new kind or count keeps its starting value.
    """
    places = {
        f"{prefix}.{name}": place
        for prefix, module in game.named_modules()
        for name, place in _places(module, old, new).items()
    }
    fresh = []
    for name, weights in game.state_dict().items():
        if name in trained and name in places:
            axis, rows = places[name]
            weights.index_copy_(axis, rows, trained[name])
        elif name in trained and trained[name].shape == weights.shape:
            weights.copy_(trained[name])
        else:
            fresh.append(name)
    return fresh


def _places(module: nn.Module, old: MeaningSpace, new: MeaningSpace) -> Places:
    kinds = torch.arange(old.n_kinds)
    counts = (kinds[:, None] * (new.max_count + 1) + torch.arange(old.max_count + 1)).flatten()

    def tokens(n_tokens: int) -> Tensor:
        """The end token and those after it move up, to make room for the new kinds."""
        return torch.cat([kinds, torch.arange(new.n_kinds, n_tokens)])

    match module:
        case SetEncoder():
            return {"embedding.weight": (0, kinds)}
        case SumEncoder():
            return {"objects": (0, kinds)}
        case MagnitudeHead():
            return dict.fromkeys(("output.weight", "output.bias", "log_spread"), (0, kinds))
        case LinearEncoder():
            return {"linear.weight": (1, counts)}
        case CountHead():
            return {"output.weight": (0, counts), "output.bias": (0, counts)}
        case SequenceHead():
            inputs, outputs = module.embedding.num_embeddings, module.output.out_features
            return {
                "embedding.weight": (0, tokens(inputs)),
                **dict.fromkeys(("output.weight", "output.bias"), (0, tokens(outputs))),
            }
    return {}
