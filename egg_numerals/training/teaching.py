"""Teaching a given language to one fresh agent, and watching it learn."""

from dataclasses import replace

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import pad

from egg_numerals import data
from egg_numerals.agents.supervised import LookupSender, SupervisedReceiver, SupervisedSender
from egg_numerals.config.options import Options
from egg_numerals.engine import core
from egg_numerals.errors import InputError
from egg_numerals.languages import PAD, Language
from egg_numerals.meanings import Split
from egg_numerals.results import Record
from egg_numerals.training.coach import Coach
from egg_numerals.training.experiment import Experiment
from egg_numerals.training.process import restoring_process, start_engine
from egg_numerals.training.trainer_callbacks import round_means


@restoring_process()
def teach(language: Language, agent: str, options: Options) -> list[Record]:
    """Teach a "sender" or a "receiver", and return its measures after each epoch.

    Each meaning of the language is in `options.space`, and has one message. The pupil has
    `options.vocab_size` symbols, or as many as the language needs.
    """
    symbols, variable_length = _as_symbols(language)
    vocab_size = max(options.vocab_size, int(symbols.max()) + 1)
    options = replace(options, vocab_size=vocab_size, max_len=symbols.shape[1])
    start_engine(options)
    meanings = torch.as_tensor(language.meanings)
    experiment = Experiment(options, rows=_known_rows(options, meanings))
    phase, coach = experiment.play_phase(), Coach(options.random_seed)
    lookup = LookupSender(meanings, symbols, variable_length)

    # Not the draws of a game with this seed, or the language's inventor would be its own pupil.
    coach.reseed("pupil")
    lesson: nn.Module
    if agent == "sender":
        collate: data.Collate = lookup.rounds
        lesson = SupervisedSender(experiment.make_sender(), variable_length, options.learn_input)
        phase = replace(phase, data=experiment.training_batches(collate))
    else:
        collate = experiment.evaluation_rounds
        lesson = SupervisedReceiver(lookup, experiment.make_receiver(), experiment.make_loss())

    parts = {"train": experiment.rows.train, "held_out": experiment.rows.test}
    curve = _Curve(
        coach,
        {
            part: experiment.fixed_batches(rows, collate)
            for part, rows in parts.items()
            if len(rows)
        },
    )
    coach.train(lesson, replace(phase, validation=None, callbacks=[lambda *_: curve]))
    return curve.points


def _as_symbols(language: Language) -> tuple[Tensor, bool]:
    """Number the symbols in use. Where lengths differ, 0 becomes the end symbol, as in EGG."""
    messages = language.messages[:, : language.lengths.max()]
    symbols = torch.from_numpy(np.unique(messages, return_inverse=True)[1].reshape(messages.shape))
    is_variable = bool((messages == PAD).any())
    return pad(symbols, (0, int(is_variable))), is_variable


def _known_rows(options: Options, meanings: Tensor) -> Split:
    """Keep the meanings that have a message. Nothing is chosen here, so validation is spare."""
    known = data.SetIndex(torch.from_numpy(options.space.counts)).rows(meanings).numpy()
    rows = options.rows
    held_out = np.union1d(rows.test, rows.validation) if options.split == "random" else rows.test
    train = np.intersect1d(rows.train, known)
    if len(train) == 0:
        raise InputError(f"--split {options.split} leaves none of the language to train on")
    return Split(train, validation=train, test=np.intersect1d(held_out, known))


class _Curve(core.Callback):
    """Evaluates the training and the held-out meanings alike, so that their curves compare."""

    def __init__(self, coach: Coach, parts: dict[str, list[data.Batch]]) -> None:
        self.coach, self.parts = coach, parts
        self.points: list[Record] = []

    def on_epoch_end(self, loss: float, logs: core.Interaction, epoch: int) -> None:
        point = {"steps": self.coach.progress.steps}
        for part, batches in self.parts.items():
            means = round_means(*self.trainer.eval(batches))
            point |= {f"{part}_{name}": mean for name, mean in means.items()}
        self.points.append(point)
