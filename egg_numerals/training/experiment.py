"""The parts of a run, built from its options."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import nn

from egg_numerals import agents, data
from egg_numerals.engine import core
from egg_numerals.errors import InputError
from egg_numerals.meanings import Split, need
from egg_numerals.training.optimizers import make_optimizer
from egg_numerals.training.options import Options
from egg_numerals.training.phase import CallbackFactory, Phase
from egg_numerals.training.randomness import reseed
from egg_numerals.training.tasks import make_task

_MAX_VALIDATED = 2000
_VALIDATION_BATCH = 1024
_COMMON_FLAGS = "random_seed n_epochs batch_size lr vocab_size max_len update_freq validation_freq"


def start_engine(options: Options) -> None:
    """Set up this process for a run. Flags about files stay with us: see `Coach`."""
    if options.fp16 and (options.no_cuda or not torch.cuda.is_available()):
        raise InputError("--fp16 needs CUDA")
    torch.set_num_threads(options.threads)
    # Saturated gates make denormal gradients, which some processors multiply very slowly.
    torch.set_flush_denormal(True)
    torch.distributions.Distribution.set_default_validate_args(False)
    flags = [f"--{name}={getattr(options, name)}" for name in _COMMON_FLAGS.split()]
    switches = [f"--{name}" for name in ("no_cuda", "fp16") if getattr(options, name)]
    core.init(params=flags + switches)


class Experiment:
    """The meanings of a run, and factories for its agents and its play."""

    def __init__(self, options: Options, rows: Split | None = None) -> None:
        self.options, self.space, self.rows = options, options.space, rows or options.rows
        self.meanings = torch.from_numpy(self.space.counts)
        self.training_meanings = self.meanings[self.rows.train]
        self.task = make_task(options, self.meanings)

    def sample(self, rows: NDArray, at_most: int) -> NDArray:
        """Return `rows`, or a part of them that depends on nothing but the run's seed."""
        rng = np.random.default_rng(self.options.random_seed)
        return rows if len(rows) <= at_most else np.sort(rng.choice(rows, at_most, replace=False))

    def make_encoder(self, cell_state: bool = False) -> nn.Module:
        o = self.options
        sizes = o.hidden_size, o.norm == "layer"
        if o.representation == "linear":
            return agents.LinearEncoder(o.n_kinds, o.max_count, *sizes)
        if o.representation == "image":
            canvas = agents.Canvas(o.n_kinds, o.max_count, o.constant_area)
            return agents.ImageEncoder(canvas, *sizes, init=o.init)
        return agents.SetEncoder(
            o.n_kinds,
            o.embed_dim,
            *sizes,
            cell_state=cell_state,
            init=o.init,
            max_count=o.max_count,
        )

    def make_sender(self) -> Any:
        o = self.options
        return agents.make_sender(
            self.make_encoder(cell_state=o.sender_cell_state == "encoder"),
            *(o.vocab_size, o.embed_dim, o.hidden_size, o.max_len),
            o.temperature if o.estimator == "gumbel" else None,
            embedding=o.sender_embedding,
            first_input=o.sender_first_input,
            init=o.init,
        )

    def make_receiver(self) -> Any:
        o = self.options
        return agents.make_receiver(
            self.task.make_head(self.make_encoder),
            *(o.vocab_size, o.embed_dim, o.hidden_size),
            first_state=o.reader_first_state,
            activation=o.reader_activation,
            init=o.init,
        )

    def make_game(self) -> agents.Game:
        o, loss = self.options, self.task.loss
        if o.estimator == "none":
            head = self.task.make_head(self.make_encoder)
            encoder = self.make_encoder(cell_state=getattr(head, "takes_cell_state", False))
            return agents.DirectGame(encoder, head, loss)
        estimator = {"reinforce": agents.Reinforce, "scst": agents.SelfCritical}.get(o.estimator)
        return agents.SignallingGame(
            self.make_sender(),
            self.make_receiver(),
            loss,
            estimator(normalise=o.score_weights == "scaled") if estimator else None,
            o.entropy_bonus,
            o.variable_length,
        )

    def training_batches(self, deal: data.Deal) -> data.RandomBatches:
        o, meanings = self.options, self.training_meanings
        prior = None if o.prior == "uniform" else torch.from_numpy(need(meanings.numpy(), o.prior))
        return data.RandomBatches(meanings, deal, o.batch_size, o.batches_per_epoch, prior)

    def fixed_batches(self, rows: NDArray, deal: data.Deal) -> list[data.Batch]:
        """Return the rounds of an evaluation that recurs each epoch, and so must be quick."""
        reseed(self.options.random_seed, "evaluation")
        meanings = self.meanings[self.sample(rows, _MAX_VALIDATED)]
        return data.each_once(meanings, deal, _VALIDATION_BATCH)

    def play_phase(self, callbacks: Sequence[CallbackFactory] = ()) -> Phase:
        o = self.options
        return Phase(
            self.training_batches(self.task.training_rounds(self.training_meanings)),
            o.n_epochs,
            self.fixed_batches(self.rows.validation, self.task.evaluation_rounds),
            make_optimizer=partial(make_optimizer, o),
            lr_decay=o.lr_decay,
            grad_norm=o.grad_norm,
            length_cost=o.length_cost * o.variable_length,
            update_freq=o.update_freq,
            validation_freq=o.validation_freq,
            stop_acc=o.stop_acc,
            stop_on=o.stop_on,
            patience=o.patience,
            callbacks=callbacks,
            bf16=o.bf16,
        )
