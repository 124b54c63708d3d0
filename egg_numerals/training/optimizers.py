"""The optimiser of a run, with a rate for each part of the agents."""

import torch
from torch import nn

from egg_numerals.training.options import Options

_TUNED_BETAS = 0.9, 0.98
_SOAP_LARGEST_SIDE = 512


def make_optimizer(options: Options, module: nn.Module) -> torch.optim.Optimizer:
    """Return the optimiser for the weights of `module` that are not frozen."""
    # The first prefix that fits decides.
    rates = {
        "sender.agent.": options.encoder_rate,
        "sender.hidden_to_output.": options.output_rate,
        "sender.": options.encoder_rate if options.estimator == "none" else options.generator_rate,
        "": 1.0,
    }
    parts: dict[str, list[nn.Parameter]] = {}
    for name, weights in module.named_parameters():
        if weights.requires_grad:
            parts.setdefault(next(filter(name.startswith, rates), ""), []).append(weights)
    groups = [{"params": part, "lr": options.lr * rates[prefix]} for prefix, part in parts.items()]

    betas = _TUNED_BETAS if options.is_tuned else (0.9, 0.999)
    if options.optimizer == "adam":
        return torch.optim.Adam(groups, betas=betas, fused=True)
    if options.optimizer.startswith("soap"):
        from pytorch_optimizer import SOAP  # It takes most of a second to load.

        for prefix, group in zip(parts, groups, strict=True):
            # With no side of a matrix small enough to precondition, SOAP is Adam.
            is_plain = options.optimizer == "soap_receiver" and prefix.startswith("sender")
            group["max_precondition_dim"] = 0 if is_plain else _SOAP_LARGEST_SIDE
        return SOAP(groups, betas=betas, shampoo_beta=0.95, weight_decay=0.0)
    return {"sgd": torch.optim.SGD, "adagrad": torch.optim.Adagrad}[options.optimizer](groups)
