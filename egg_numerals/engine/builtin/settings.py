"""The process-wide options that every Trainer reads."""

import random
from argparse import ArgumentParser, Namespace

import numpy as np
import torch

_DEFAULTS = {
    "batch_size": 32,
    "lr": 0.01,
    "max_len": 1,
    "n_epochs": 10,
    "update_freq": 1,
    "validation_freq": 1,
    "vocab_size": 10,
}
_current: Namespace | None = None


def init(arg_parser: ArgumentParser | None = None, params: list[str] | None = None) -> Namespace:
    """Parse the common flags beside the parser's own, seed every generator, keep the result."""
    global _current
    parser = arg_parser or ArgumentParser()
    for name, default in _DEFAULTS.items():
        parser.add_argument(f"--{name}", type=type(default), default=default)
    parser.add_argument("--random_seed", type=int, default=random.randrange(2**31))
    parser.add_argument("--no_cuda", action="store_true")
    parser.add_argument("--fp16", action="store_true")

    options = parser.parse_args(params)
    options.cuda = torch.cuda.is_available() and not options.no_cuda
    options.device = torch.device("cuda" if options.cuda else "cpu")
    for seed_with in (random.seed, np.random.seed, torch.manual_seed):
        seed_with(options.random_seed)
    _current = options
    return options


def get_opts() -> Namespace | None:
    """Return what the last `init` parsed, or None before the first."""
    return _current
