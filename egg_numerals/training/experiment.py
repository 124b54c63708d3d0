"""The agents and the data of a run, built from its options and its game's definition."""

from collections.abc import Callable, Sequence
from functools import cached_property, partial
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import nn

from egg_numerals import agents, data
from egg_numerals.config.definition import definition_of
from egg_numerals.config.flags import Flags
from egg_numerals.config.options import ADDING_CELLS, Options
from egg_numerals.config.presets import SMALL_SPACE
from egg_numerals.meanings import Split, need
from egg_numerals.training.optimizers import make_optimizer
from egg_numerals.training.own_parts import OwnParts
from egg_numerals.training.phase import CallbackFactory, Phase
from egg_numerals.training.process import reseed

_MAX_VALIDATED = 2000
_VALIDATION_BATCH = 1024


class Experiment:
    """`objects` are a user's parts, given in Python, in place of those that `options` name."""

    def __init__(
        self, options: Options, objects: Flags | None = None, rows: Split | None = None
    ) -> None:
        self.options, self.space, self.rows = options, options.space, rows or options.rows
        self.definition = definition_of(options)
        self.own = OwnParts(options, objects or {})
        self.meanings = self.definition.space

    @cached_property
    def training_meanings(self) -> torch.Tensor:
        return self.meanings[self.rows.train]

    @cached_property
    def training_rounds(self) -> data.Collate:
        return self.definition.rounds(self.training_meanings, is_training=True)

    @cached_property
    def evaluation_rounds(self) -> data.Collate:
        return self.definition.rounds(self.meanings, is_training=False)

    def make_encoder(self, cell_state: bool = False) -> nn.Module:
        """With `cell_state`, an encoder that has a cell state gives it beside the hidden one."""
        o = self.options
        sizes = o.hidden_size, o.norm == "layer"
        if o.encoder:
            return self.own.encoder(cell_state)
        if o.representation == "linear":
            return agents.LinearEncoder(o.n_kinds, o.max_count, *sizes)
        if o.representation == "image":
            canvas = agents.Canvas(o.n_kinds, o.max_count, o.constant_area)
            return agents.ImageEncoder(canvas, *sizes, init=o.init)
        if o.pooling == "sum":
            return agents.SumEncoder(o.n_kinds, o.max_count, o.hidden_size, o.cell != "bag")
        start: Any = {"init": o.init, "max_count": o.max_count}
        return agents.SetEncoder(o.n_kinds, o.embed_dim, *sizes, cell_state=cell_state, **start)

    def make_head(self) -> nn.Module:
        make = self.own.head if self.options.has_own_head else self.definition.head
        return make(self.make_encoder)

    def make_loss(self) -> agents.Loss:
        return self.own.loss(self.definition.loss) if self.options.loss else self.definition.loss()

    def make_sender(self) -> Any:
        o = self.options
        hands_on = o.cell == "lstm" and (o.sender_cell_state == "encoder" or bool(o.encoder))
        encoder = self.make_encoder(cell_state=hands_on)
        if o.cell == "transformer":
            return agents.make_transformer_sender(encoder, o.vocab_size, o.hidden_size, o.max_len)
        temperature = o.temperature if o.estimator == "gumbel" else None
        if o.cell in ADDING_CELLS:
            sizes = o.vocab_size, o.hidden_size, o.max_len
            return agents.make_subtracting_sender(encoder, *sizes, temperature, o.cell == "bag")
        return agents.make_sender(
            encoder,
            *(o.vocab_size, o.embed_dim, o.hidden_size, o.max_len),
            temperature,
            cell=o.cell,
            embedding=o.sender_embedding,
            first_input=o.sender_first_input,
            init=o.init,
        )

    def make_receiver(self) -> Any:
        o = self.options
        head, heard = self.make_head(), self.definition.n_messages * o.max_len
        sizes = o.vocab_size, o.hidden_size, heard
        if o.reader == "transformer":
            return agents.make_transformer_receiver(head, *sizes)
        if o.reader in ADDING_CELLS:
            return agents.make_adding_receiver(head, *sizes, o.reader == "bag")
        return agents.make_receiver(
            head,
            *(o.vocab_size, o.embed_dim, o.hidden_size),
            cell=o.reader,
            first_state=o.reader_first_state,
            activation=o.reader_activation,
            init=o.init,
        )

    def make_game(self) -> agents.Game:
        """Return new agents. If a user's code is among them, they have played a trial round."""
        o, game = self.options, self.assemble()
        if len(self.rows.validation) < len(self.meanings) <= SMALL_SPACE:
            game.small_space = self.meanings
        if self.own.are_in_play:
            examples = self.training_meanings[: min(3, o.batch_size)]
            for _ in zip(agents.in_turn(game.sender), agents.in_turn(game.receiver), strict=True):
                self.own.try_out(game, self.training_rounds(examples), self.definition)
        return game

    def assemble(self) -> agents.Game:
        o = self.options
        if not o.has_channel:
            head = self.make_head()
            encoder = self.make_encoder(cell_state=getattr(head, "takes_cell_state", False))
            return agents.DirectGame(encoder, head, self.make_loss())
        estimator = {"reinforce": agents.Reinforce, "scst": agents.SelfCritical}.get(o.estimator)
        of_many = agents.PartitionedGame if o.partitioned else agents.PopulationGame
        return (agents.SignallingGame if o.population == 1 else of_many)(
            self._each_of_a_role(self.make_sender),
            self._each_of_a_role(self.make_receiver),
            self.make_loss(),
            estimator(normalise=o.score_weights == "scaled") if estimator else None,
            o.entropy_bonus,
            o.variable_length,
            diversity_bonus=o.diversity_bonus,
            noise=o.noise,
        )

    def _each_of_a_role(self, make: Callable[[], nn.Module]) -> Any:
        size = self.options.population
        return make() if size == 1 else agents.Population(make() for _ in range(size))

    def sample(self, rows: NDArray, at_most: int) -> NDArray:
        """Return `rows`, or a part of them that depends on nothing but the run's seed."""
        rng = np.random.default_rng(self.options.random_seed)
        return rows if len(rows) <= at_most else np.sort(rng.choice(rows, at_most, replace=False))

    def training_batches(self, collate: data.Collate) -> data.RandomBatches:
        o, meanings = self.options, self.training_meanings
        prior = None if o.prior == "uniform" else torch.from_numpy(need(meanings.numpy(), o.prior))
        return data.RandomBatches(meanings, collate, o.batch_size, o.batches_per_epoch, prior)

    def fixed_batches(self, rows: NDArray, collate: data.Collate) -> list[data.Batch]:
        """Return the rounds of an evaluation that recurs each epoch, and so must be quick."""
        reseed(self.options.random_seed, "evaluation")
        meanings = self.meanings[self.sample(rows, _MAX_VALIDATED)]
        return data.each_once(meanings, collate, _VALIDATION_BATCH)

    def play_phase(self, callbacks: Sequence[CallbackFactory] = ()) -> Phase:
        o = self.options
        return Phase(
            self.training_batches(self.training_rounds),
            o.n_epochs,
            self.fixed_batches(self.rows.validation, self.evaluation_rounds),
            make_optimizer=partial(make_optimizer, o),
            lr_decay=o.lr_decay,
            bonus_epochs=o.bonus_until * o.n_epochs,
            grad_norm=o.grad_norm,
            length_cost=o.length_cost * o.variable_length,
            update_freq=o.update_freq,
            validation_freq=o.validation_freq,
            stop_acc=o.stop_acc,
            stop_on=o.stop_on,
            patience=o.patience,
            bf16=o.bf16,
            callbacks=callbacks,
        )
