"""Training a run from start to finish, and opening it again."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from itertools import pairwise
from pathlib import Path
from typing import Any

from egg_numerals import engine, nil
from egg_numerals.agents import Game
from egg_numerals.errors import InputError
from egg_numerals.launch.callback_calls import callback_factories
from egg_numerals.launch.display import Display
from egg_numerals.launch.keeper import Keeper
from egg_numerals.launch.placement import place, stored_options
from egg_numerals.reports.run_page import write_run_report
from egg_numerals.results import Record, RunFolder
from egg_numerals.training import figures
from egg_numerals.training.checkpoints import Checkpoint
from egg_numerals.training.experiment import Experiment, start_engine
from egg_numerals.training.flags import idle_flags
from egg_numerals.training.phase import CallbackFactory


def play(
    game: str,
    *,
    callbacks: Sequence[CallbackFactory] = (),
    display: Display | None = None,
    **given: Any,
) -> RunFolder:
    """Train or resume a run, with the command's flags as keywords, and return its folder."""
    placement, display = place(game, given), display or Display()
    folder, options = placement.folder, placement.options
    for note in idle_flags(options, given):
        display.note(note)
    if folder.is_finished:
        display.note(f"{folder.path} holds this run already, finished")
    else:
        start_engine(options)
        with ExitStack() as closing:
            keeper = Keeper(placement, display, closing)
            try:
                _train(Experiment(options), keeper, callbacks)
            except KeyboardInterrupt:
                if keeper.is_open:
                    display.note(f"to resume, give the same command with --run_dir {folder.path}")
                raise
    display.finish(options, folder.summary())
    return folder


def load_game(run_dir: str | Path) -> Game:
    """Return a run's agents as of its last checkpoint, on the CPU and in evaluation mode."""
    folder = RunFolder(Path(run_dir))
    game = Experiment(stored_options(folder)).make_game()
    Checkpoint.load(folder.checkpoint_path).restore_agents(game)
    return game.eval()


def _train(experiment: Experiment, keeper: Keeper, callbacks: Sequence[CallbackFactory]) -> None:
    options, folder = experiment.options, keeper.folder
    ceiling = figures.accuracy_ceiling(experiment)
    if ceiling is not None:
        keeper.display.note(
            "there are fewer possible messages than meanings: over the whole space, "
            f"accuracy is at most {ceiling:.1%}"
        )
    for generation, game in _generations(experiment, keeper, callbacks):
        if generation == options.n_generations:
            keeper.finish()
        keeper.reseed("measure")
        language = figures.whole_language(experiment, game)
        measured: Record = figures.accuracies(experiment, game)
        measured |= figures.language_figures(experiment, language)
        if language is not None and options.n_generations > 1:
            measured |= figures.language_probabilities(experiment, game, language)
            folder.write_language(language, generation)
        keeper.record({"mode": "language", **measured})

    folder.write_records(keeper.records)
    if language is not None:
        folder.write_language(language)
    effort = {"steps": keeper.progress.steps, "seconds": round(keeper.seconds, 2)}
    summary = {"engine": engine.NAME, **effort, **measured, "accuracy_ceiling": ceiling}
    write_run_report(folder, summary, language)
    folder.write_summary(summary)


def _generations(
    experiment: Experiment, keeper: Keeper, callbacks: Sequence[CallbackFactory]
) -> Iterator[tuple[int, Game]]:
    options = experiment.options
    named = [make for text in options.callback for make in callback_factories(text, _names(keeper))]
    phase = experiment.play_phase([*named, *callbacks])
    schedule = nil.Schedule.of(options)
    if options.is_control:
        epochs = _control_epochs(experiment, schedule)
        games = nil.play_on(experiment.make_game, phase, epochs, keeper)
    else:
        meanings = experiment.training_meanings
        games = nil.iterate(experiment.make_game, meanings, phase, schedule, keeper)
    return enumerate(games, start=keeper.progress.generation)


def _names(keeper: Keeper) -> dict[str, Any]:
    """What `--callback` may pass to a callback, besides literals."""
    options, folder = keeper.options, keeper.folder
    is_chain = options.n_generations > 1
    return {
        "game": lambda game, _: game,
        "sender": lambda game, _: game.sender,
        "receiver": lambda game, _: game.receiver,
        "n_epochs": lambda *_: options.n_epochs,
        "folder": lambda _, number: str(
            folder.generation_path(number) if is_chain else folder.path
        ),
        "writer": lambda *_: keeper.tensorboard.writer,
    }


def _control_epochs(experiment: Experiment, schedule: nil.Schedule) -> list[int]:
    """The epochs with which plain play keeps pace with a chain, generation by generation."""
    o = experiment.options
    steps_per_epoch = o.batches_per_epoch // o.update_freq
    if o.control_of:
        records = RunFolder(Path(o.control_of)).records()
        totals = [record["steps"] for record in records if record["mode"] == "language"]
        if len(totals) < o.n_generations:
            raise InputError(
                f"--control_of {o.control_of} holds {len(totals)} finished generations, "
                f"not {o.n_generations}"
            )
    else:
        lesson = schedule.lesson_batches(len(experiment.rows.train))
        learning = schedule.renews("sender") * o.learn_epochs * lesson
        warmup = schedule.renews("receiver") * o.warmup_epochs * steps_per_epoch
        playing = o.n_epochs * steps_per_epoch
        totals = [playing + n * (learning + warmup + playing) for n in range(o.n_generations)]
    ends = [round(total / steps_per_epoch) for total in (0, *totals[: o.n_generations])]
    return [max(1, end - start) for start, end in pairwise(ends)]
