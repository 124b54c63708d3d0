"""The state of the whole process that training needs: the engine's, torch's and the generators'."""

import os
import random
import sys
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

import numpy as np
import torch
from torch.distributions import Distribution

from egg_numerals.config.options import Options
from egg_numerals.engine import core
from egg_numerals.errors import InputError
from egg_numerals.training import WORKER_NUMBER

_COMMON_FLAGS = "random_seed n_epochs batch_size lr vocab_size max_len update_freq validation_freq"


def reseed(*place: int | str) -> None:
    """Seed Python, NumPy and torch from a place in a run, so that resuming needs no state."""
    seed = zlib.crc32(repr(place).encode())
    random.seed(seed)
    np.random.seed(seed)  # noqa: NPY002 (other games draw from the global generator)
    # `torch.manual_seed` would spend half a millisecond of each epoch on absent devices.
    torch.default_generator.manual_seed(seed)
    if torch.cuda.is_available():
        torch.cuda.manual_seed_all(seed)


def start_engine(options: Options) -> None:
    """Set up this process for a run. Flags about files stay with us: see `Coach`."""
    uses_cuda = torch.cuda.is_available() and not options.no_cuda
    if options.fp16 and not uses_cuda:
        raise InputError("--fp16 needs CUDA")
    if options.bf16 and not has_bfloat16(uses_cuda):
        raise InputError("--bf16 needs a processor or a GPU that has bfloat16, and this has none")
    if uses_cuda and (worker := os.environ.get(WORKER_NUMBER)):
        torch.cuda.set_device(int(worker) % torch.cuda.device_count())
    torch.set_num_threads(options.threads)
    # Saturated gates make denormal gradients, which some processors multiply very slowly.
    torch.set_flush_denormal(True)
    Distribution.set_default_validate_args(False)
    flags = [f"--{name}={getattr(options, name)}" for name in _COMMON_FLAGS.split()]
    switches = [f"--{name}" for name in ("no_cuda", "fp16") if getattr(options, name)]
    # In any Slurm job EGG would ask scontrol for the other nodes, and a container has no scontrol.
    slurm = {name: os.environ.pop(name) for name in list(os.environ) if name.startswith("SLURM_")}
    try:
        core.init(params=flags + switches)
    finally:
        os.environ.update(slurm)


def device_name(device: torch.device) -> str:
    return torch.cuda.get_device_name(device) if device.type == "cuda" else device.type


def has_bfloat16(on_cuda: bool = False) -> bool:
    if on_cuda:
        return torch.cuda.is_bf16_supported()
    return torch.backends.mkldnn.is_available() and torch.ops.mkldnn._is_mkldnn_bf16_supported()


@contextmanager
def restoring_process() -> Iterator[None]:
    """Afterwards, undo all that `start_engine` and `reseed` do to the caller's process."""
    settings = vars(sys.modules[core.get_opts.__module__])
    gpus = range(torch.cuda.device_count()) if torch.cuda.is_initialized() else ()
    with ExitStack() as undo, torch.random.fork_rng(gpus):
        undo.callback(settings.update, dict(settings))
        undo.callback(random.setstate, random.getstate())
        undo.callback(np.random.set_state, np.random.get_state())  # noqa: NPY002
        undo.callback(torch.set_num_threads, torch.get_num_threads())
        undo.callback(torch.set_flush_denormal, sys.float_info.min / 2 == 0)
        undo.callback(Distribution.set_default_validate_args, Distribution._validate_args)
        yield
