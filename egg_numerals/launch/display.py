"""What a run shows: a progress bar and a table in a terminal, JSON lines in a pipe."""

import json
import sys
from pathlib import Path

from rich.console import Console
from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn, TimeRemainingColumn
from rich.table import Table

from egg_numerals.results import Record, egg_mode
from egg_numerals.training.options import Options


class Display:
    """Shows nothing."""

    def start(self, options: Options, engine: str) -> None: ...

    def note(self, words: str) -> None: ...

    def record(self, record: Record) -> None: ...

    def close(self) -> None: ...

    def finish(self, options: Options, summary: Record) -> None: ...


class JsonLines(Display):
    def start(self, options: Options, engine: str) -> None:
        where = {"run_dir": _absolute(options), "random_seed": options.random_seed}
        _print({"mode": "start", "engine": engine, **where})

    def note(self, words: str) -> None:
        print(f"note: {words}", file=sys.stderr, flush=True)

    def record(self, record: Record) -> None:
        _print({**record, "mode": egg_mode(record)})

    def finish(self, options: Options, summary: Record) -> None:
        _print({"mode": "summary", "run_dir": _absolute(options), **summary})


class Terminal(Display):
    def __init__(self) -> None:
        self._console = Console(markup=False, highlight=False, emoji=False)
        self._bar = Progress(
            TextColumn("{task.description}"),
            BarColumn(bar_width=12),
            TextColumn("{task.fields[figures]}"),
            TimeElapsedColumn(),
            TimeRemainingColumn(),
            console=self._console,
            refresh_per_second=4,
            transient=True,
        )

    def start(self, options: Options, engine: str) -> None:
        self._options, self._topsim = options, ""
        self._console.print(
            f"{options.game} on {options.space.size:,} meanings, seed {options.random_seed}, "
            f"engine {engine}\nrun folder: {options.run_dir}",
            soft_wrap=True,
        )
        self._task = self._bar.add_task("starting", total=options.n_generations, figures="")
        # Two live displays cannot share a terminal.
        if not any("ProgressBarLogger" in call for call in options.callback):
            self._bar.start()

    def note(self, words: str) -> None:
        self._console.print(f"note: {words}", style="yellow", soft_wrap=True)

    def record(self, record: Record) -> None:
        if record["mode"] == "language" and record["topsim"]:
            self._topsim = f", topsim {_rho(record['topsim']['hamming+edit'])}"
        if record["phase"] != "play" or record["mode"] == "language":
            return
        o, generation, epoch = self._options, record["generation"], record["epoch"]
        is_chain = o.n_generations > 1
        place = (
            f"generation {generation}/{o.n_generations}"
            if is_chain
            else f"epoch {epoch}/{o.n_epochs}"
        )
        done = generation - 1 + min(epoch / o.n_epochs, 1)
        self._bar.update(self._task, completed=done, description=place)
        if record["mode"] == "validation":
            figures = f"validation {record['acc']:.1%}{self._topsim}"
            self._bar.update(self._task, figures=figures)

    def close(self) -> None:
        self._bar.stop()

    def finish(self, options: Options, summary: Record) -> None:
        table = Table("figure", "value", title_justify="left")
        table.columns[1].justify = "right"
        for name, words in _share_names(options).items():
            if summary.get(name) is not None:
                table.add_row(words, f"{summary[name]:.2%}")
        for name, rho in (summary["topsim"] or {}).items():
            mark = " (estimate)" if name in summary.get("topsim_estimated", ()) else ""
            table.add_row(f"topsim, {name}{mark}", _rho(rho))
        if options.variable_length:
            table.add_row("mean message length", f"{summary['mean_length']:.2f}")
        table.add_row("steps", f"{summary['steps']:,}")
        table.add_row("seconds", f"{summary['seconds']:.1f}")
        self._console.print(table)
        self._console.print(f"The results are in {options.run_dir}", soft_wrap=True)


def choose_display() -> Display:
    return Terminal() if sys.stdout.isatty() else JsonLines()


def _share_names(options: Options) -> dict[str, str]:
    rounds = f"{options.n_distractors} distractors" if options.game == "set_select" else "whole set"
    return {
        "train_acc": f"training accuracy, {rounds}",
        "test_acc": f"held-out accuracy, {rounds}",
        "train_acc_by_need": "training accuracy, weighted by need",
        "train_acc_all": "training accuracy, whole space",
        "test_acc_all": "held-out accuracy, whole space",
        "test_token_acc": "held-out accuracy, per token",
        "accuracy_ceiling": "best possible, over the whole space",
        "distinct_messages": "distinct messages",
        "saturation": "unseen counts named like the largest seen",
    }


def _rho(rho: float | None) -> str:
    return "undefined" if rho is None else f"{rho:.3f}"


def _absolute(options: Options) -> str:
    return str(Path(options.run_dir).resolve())


def _print(record: Record) -> None:
    print(json.dumps(record), flush=True)
