"""Putting a module into another mode for a while."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

import torch
from torch import nn


@contextmanager
def in_mode(module: nn.Module, *, training: bool) -> Iterator[None]:
    """Let a module sample (training) or be greedy, without gradients."""
    was_training = module.training
    module.train(training)
    _hold_statistics(module)
    try:
        with torch.no_grad():
            yield
    finally:
        module.train(was_training)


@contextmanager
def fixed_weights(module: nn.Module) -> Iterator[None]:
    """Let gradients pass through a module, but give none to its weights."""
    with ExitStack() as undo:
        for weights in module.parameters():
            undo.callback(weights.requires_grad_, weights.requires_grad)
            weights.requires_grad_(False)
        yield


@contextmanager
def frozen(module: nn.Module, *, is_greedy: bool) -> Iterator[None]:
    """Keep a module from learning and, if it `is_greedy`, from sampling, even in a Trainer."""

    def hold(*_: Any) -> None:
        for part in module.modules():
            part.training &= not is_greedy
        _hold_statistics(module)

    with fixed_weights(module), module.register_forward_pre_hook(hold):
        yield


@contextmanager
def in_bfloat16(module: nn.Module, device: torch.device) -> Iterator[None]:
    """Run a module's training passes under autocast. Its evaluation stays in full precision."""
    casting = ExitStack()

    def begin(*_: Any) -> None:
        if module.training:
            casting.enter_context(torch.autocast(device.type, torch.bfloat16))

    with (
        module.register_forward_pre_hook(begin),
        module.register_forward_hook(lambda *_: casting.close(), always_call=True),
    ):
        yield


def _hold_statistics(module: nn.Module) -> None:
    """Running statistics, such as BatchNorm's, would change the language with no gradient."""
    for part in module.modules():
        part.training &= next(part.buffers(recurse=False), None) is None
