"""Training a run from start to finish."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from functools import partial
from itertools import pairwise
from pathlib import Path
from typing import Any

from egg_numerals import engine, nil
from egg_numerals.agents import Game
from egg_numerals.config.calls import Call
from egg_numerals.config.definition import GameDefinition, definition_of, find_game
from egg_numerals.config.flags import Flags
from egg_numerals.errors import InputError
from egg_numerals.launch.directory import RunPlan, plan_run
from egg_numerals.launch.display import Display
from egg_numerals.launch.growing import grown_game
from egg_numerals.launch.recording import Recorder
from egg_numerals.launch.snapshots import Snapshots
from egg_numerals.launch.sources import code_in, generation_steps
from egg_numerals.launch.tensorboard_log import Tensorboard
from egg_numerals.launch.trained import Run, load_run
from egg_numerals.launch.warm_start import warm_start
from egg_numerals.reports.run_page import write_run_report
from egg_numerals.results import Record, RunFolder
from egg_numerals.training.accuracy import accuracy_ceiling
from egg_numerals.training.coach import Coach
from egg_numerals.training.evaluation import evaluate, examples
from egg_numerals.training.experiment import Experiment
from egg_numerals.training.phase import CallbackFactory
from egg_numerals.training.process import restoring_process, start_engine
from egg_numerals.training.shortfall import shortfall


def play(
    game: str | type[GameDefinition],
    *,
    callbacks: Sequence[CallbackFactory] = (),
    display: Display | None = None,
    **given: Any,
) -> Run:
    """Train or resume a run, with the command's flags as keywords.

    `encoder`, `head`, `loss`, `metric` and `callback` take objects as well as text. `callbacks`
    are functions that make a callback from the game and the number of its generation.
    """
    plan, display = plan_run(find_game(game), given, callbacks), display or Display()
    run, display.options = Run(plan.folder.path, True, code_in(given)), plan.options
    for note in definition_of(plan.options).idle_flags(given):
        display.note(note)
    if run.is_finished:
        display.note(f"{run.path} holds this run already, finished")
    else:
        with restoring_process(), ExitStack() as closing:
            closing.callback(display.close)
            try:
                _train(plan, run.objects, callbacks, display, closing)
            except KeyboardInterrupt:
                if run.is_started:
                    display.note(f"to resume, give the same command with --run_dir {run.path}")
                raise
    display.show_results(run)
    if words := run.summary().get("shortfall"):
        display.note(words)
    return run


def load_game(run_dir: str | Path) -> Game:
    """Return a run's agents as of its last checkpoint, on the CPU and in evaluation mode."""
    return load_run(run_dir).game


def _train(
    plan: RunPlan,
    objects: Flags,
    callbacks: Sequence[CallbackFactory],
    display: Display,
    closing: ExitStack,
) -> None:
    options, folder = plan.options, plan.folder
    start_engine(options)
    experiment, recorder = Experiment(options, objects), Recorder(plan, closing, display.note)
    coach = Coach(options.random_seed, recorder.resumed or warm_start(options, display.note))
    coach.records = recorder.earlier_records()
    tensorboard = Tensorboard(options, coach.progress.epochs_played, closing)
    snapshots = [Snapshots(options, recorder)] if options.checkpoint_dir else []
    coach.callbacks = [*snapshots, recorder, display, tensorboard]
    if recorder.resumed:
        display.note(f"resuming from step {coach.progress.steps:,}")
    if (ceiling := accuracy_ceiling(experiment)) is not None:
        display.note(
            "there are fewer possible messages than meanings: over the whole space, "
            f"accuracy is at most {ceiling:.1%}"
        )
    experiment.own.metrics()  # Refuses one that cannot be imported, before any training.
    make_callback = partial(_make_callback, experiment, folder, tensorboard)
    named = [partial(make_callback, call) for call in experiment.own.calls("callback")]

    def make_game() -> Game:
        is_first = coach.progress.generation == 1 and not recorder.resumed
        if options.grow_from and is_first:
            return grown_game(experiment, display.note)
        return experiment.make_game()

    for generation, game in _generations(experiment, make_game, coach, [*named, *callbacks]):
        if generation == options.n_generations:
            coach.notify("on_training_end")
        coach.reseed("measure")
        measures, languages = evaluate(experiment, game)
        measures |= _measured_by_callbacks(coach.records, generation)
        if options.n_generations > 1:
            folder.write_languages(languages, generation)
        coach.record({"mode": "language", **measures})

    folder.write_records(coach.records)
    folder.write_languages(languages)
    language = languages[0] if languages else None
    effort = {"steps": coach.progress.steps, "seconds": round(recorder.seconds, 2)}
    summary = {"engine": engine.NAME, **effort, **measures, "accuracy_ceiling": ceiling}
    summary["shortfall"] = shortfall(experiment, measures, language)
    summary["examples"] = examples(language) if language else []
    write_run_report(folder, summary, language)
    folder.write_summary(summary)


def _generations(
    experiment: Experiment,
    make_game: Callable[[], Game],
    coach: Coach,
    callbacks: Sequence[CallbackFactory],
) -> Iterator[tuple[int, Game]]:
    phase, schedule = experiment.play_phase(callbacks), nil.Schedule.of(experiment.options)
    if experiment.options.is_control:
        epochs = _control_epochs(experiment, schedule)
        games = nil.play_on(make_game, phase, epochs, coach)
    else:
        meanings = experiment.training_meanings
        games = nil.iterate(make_game, meanings, phase, schedule, coach)
    return enumerate(games, start=coach.progress.generation)


def _make_callback(
    experiment: Experiment,
    folder: RunFolder,
    tensorboard: Tensorboard,
    call: Call,
    game: Any,
    generation: int,
) -> Any:
    is_chain = experiment.options.n_generations > 1
    names = {
        "game": lambda: game,
        "sender": lambda: game.sender,
        "receiver": lambda: game.receiver,
        "folder": lambda: str(folder.generation_path(generation) if is_chain else folder.path),
        "writer": lambda: tensorboard.writer,
    }
    own = call.target
    callback = own if _is_callback(own) else call.make({**experiment.own.names, **names})
    if not _is_callback(callback):
        raise call.error("that is not an EGG callback")
    return callback


def _is_callback(thing: Any) -> bool:
    return hasattr(thing, "on_train_begin") and not isinstance(thing, type)


def _measured_by_callbacks(records: Sequence[Record], generation: int) -> Record:
    """Return the latest value of all that callbacks measured in this generation."""
    latest: Record = {}
    for record in records:
        if (record["mode"], record["generation"]) == ("callbacks", generation):
            for name, measures in record["callbacks"].items():
                latest[name] = latest.get(name, {}) | measures
    return {"callbacks": latest} if latest else {}


def _control_epochs(experiment: Experiment, schedule: nil.Schedule) -> list[int]:
    """The epochs with which plain play keeps pace with a chain, generation by generation."""
    o = experiment.options
    steps_per_epoch = o.batches_per_epoch // o.update_freq
    if o.control_of:
        totals = generation_steps(RunFolder(Path(o.control_of)))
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
