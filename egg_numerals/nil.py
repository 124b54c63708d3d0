"""Neural iterated learning (section 3.2.4): EGG Trainers, chained over generations.

Any game will do whose `sender` is one of EGG's recurrent or Transformer senders, and that has a
`receiver`. docs/iterated-learning.md has an example.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import Any

import torch
from torch import Tensor, nn

from egg_numerals.agents import messages_of
from egg_numerals.agents.language import has_end_symbol
from egg_numerals.agents.members import in_turn
from egg_numerals.agents.modes import frozen
from egg_numerals.agents.supervised import SupervisedSender
from egg_numerals.config.schedule import Schedule
from egg_numerals.data import RandomBatches
from egg_numerals.training.coach import Coach
from egg_numerals.training.phase import Phase


def iterate(
    make_game: Callable[[], nn.Module],
    meanings: Tensor,
    play: Phase,
    schedule: Schedule,
    coach: Coach,
) -> Iterator[Any]:
    """Yield each generation's game once it has played.

    `meanings` are the sender inputs that may be passed on, so they must hold no held-out ones.
    """
    game = None
    for generation in range(coach.progress.generation, schedule.n_generations + 1):
        if game is not None:
            coach.reseed("transmit")
            coach.progress.lesson = _transmit(game, meanings, schedule)
        coach.progress.generation = generation
        coach.reseed("birth")
        game = _renew(game, make_game(), schedule)
        if generation > 1 and schedule.renews("sender"):
            _teach_sender(game, meanings, play, schedule, coach)
        if generation > 1 and schedule.renews("receiver"):
            _warm_up_receiver(game, play, schedule, coach)
        coach.train(game, play)
        yield game


def play_on(
    make_game: Callable[[], nn.Module], play: Phase, epochs: Sequence[int], coach: Coach
) -> Iterator[Any]:
    """The control: one pair plays on. Yield its game after each of the spells in `epochs`."""
    coach.reseed("birth")
    game = make_game().to(coach.device)
    optimizer = play.make_optimizer(game)
    for generation in range(coach.progress.generation, len(epochs) + 1):
        coach.progress.generation = generation
        spell = replace(
            play,
            n_epochs=epochs[generation - 1],
            epochs_before=sum(epochs[: generation - 1]),
            epochs_after=sum(epochs[generation:]),
            stop_acc=0.0,
        )
        coach.train(game, spell, optimizer=optimizer)
        yield game


def _transmit(game: Any, meanings: Tensor, schedule: Schedule) -> dict[str, Tensor]:
    rows = torch.randperm(len(meanings))[: schedule.lesson_size(len(meanings))]
    sample = schedule.transmission == "sample"
    messages = [messages_of(game, meanings[rows], sample) for _ in in_turn(game.sender)]
    return {"rows": rows, "messages": torch.cat(messages, dim=1)}


def _renew(parents: nn.Module | None, game: nn.Module, schedule: Schedule) -> nn.Module:
    for agent in ("sender", "receiver"):
        if parents is not None and not schedule.renews(agent):
            setattr(game, agent, getattr(parents, agent))
    return game


def _teach_sender(
    game: Any, meanings: Tensor, play: Phase, schedule: Schedule, coach: Coach
) -> None:
    lesson = coach.progress.lesson
    n_examples = len(lesson["rows"])
    examples = RandomBatches(
        torch.arange(n_examples),
        lambda rows: (meanings[lesson["rows"][rows]], lesson["messages"][rows], None, {}),
        min(schedule.learn_batch_size, n_examples),
        schedule.lesson_batches(len(meanings)),
    )
    phase = replace(_before(play, "learn", schedule.learn_epochs), data=examples, update_freq=1)
    pupil = SupervisedSender(game.sender, has_end_symbol(game, meanings), schedule.learn_input)
    coach.train(game, phase, trained=pupil)


def _warm_up_receiver(game: Any, play: Phase, schedule: Schedule, coach: Coach) -> None:
    with frozen(game.sender, is_greedy=schedule.warmup_messages == "greedy"):
        coach.train(game, _before(play, "warmup", schedule.warmup_epochs))


def _before(play: Phase, name: str, n_epochs: int) -> Phase:
    """A phase of fixed length that leads up to `play`, and is recorded once, at its end."""
    return Phase(
        play.data,
        n_epochs,
        name=name,
        make_optimizer=play.make_optimizer,
        grad_norm=play.grad_norm,
        update_freq=play.update_freq,
        validation_freq=n_epochs,
        bf16=play.bf16,
    )
