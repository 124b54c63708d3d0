"""The optimiser of a run, with a rate for each part of the agents."""

from typing import Any

import torch
from torch import nn
lazy from pytorch_optimizer import SOAP

from egg_numerals.config.options import Options

_SOAP_LARGEST_SIDE = 512


def make_optimizer(options: Options, module: Any) -> torch.optim.Optimizer:
    """Return the optimiser for the weights of `module` that are not frozen."""
    rates = {
        "encoder": options.encoder_rate,
        "generator": options.generator_rate,
        "output": options.output_rate,
        "receiver": 1.0,
        # Only where it differs, so that the groups are otherwise those of any earlier checkpoint.
        **({} if options.head_rate == 1 else {"head": options.head_rate}),
    }
    roles = {weights: role for weights, role in module.parameter_roles().items() if role in rates}
    parts: dict[str, list[nn.Parameter]] = {}
    for weights in module.parameters():
        if weights.requires_grad:
            parts.setdefault(roles.get(weights, "receiver"), []).append(weights)
    groups = [{"params": part, "lr": options.lr * rates[role]} for role, part in parts.items()]

    betas = 0.9, options.adam_beta2
    if options.optimizer == "adam":
        return torch.optim.AdamW(groups, betas=betas, weight_decay=options.weight_decay, fused=True)
    if options.optimizer.startswith("soap"):
        for role, group in zip(parts, groups, strict=True):
            # With no side of a matrix small enough to precondition, SOAP is Adam.
            is_plain = options.optimizer == "soap_receiver" and role not in ("receiver", "head")
            group["max_precondition_dim"] = 0 if is_plain else _SOAP_LARGEST_SIDE
        return SOAP(groups, betas=betas, shampoo_beta=0.95, weight_decay=options.weight_decay)
    return {"sgd": torch.optim.SGD, "adagrad": torch.optim.Adagrad}[options.optimizer](groups)


def optimizer_name(groups: list[dict[str, Any]]) -> str:
    """Tell `--optimizer` from an optimiser's groups, whichever version of a library made them."""
    if "max_precondition_dim" in groups[0]:
        return "soap" if all(own["max_precondition_dim"] for own in groups) else "soap_receiver"
    return "adam" if "betas" in groups[0] else "adagrad" if "lr_decay" in groups[0] else "sgd"
