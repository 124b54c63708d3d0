"""What a run shows: a progress bar and a table in a terminal, JSON lines in a pipe."""

import json
import sys
from collections.abc import Iterator
from pathlib import Path

from rich.console import Console
from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn, TimeRemainingColumn
from rich.table import Table

from egg_numerals import engine
from egg_numerals.config.options import Options
from egg_numerals.meanings import kind_names
from egg_numerals.metrics.numerals.wording import verdict
from egg_numerals.reports.labels import held_out_sentence, result_rows
from egg_numerals.results import Record, RunFolder, egg_mode
from egg_numerals.training.coach import Coach, RunCallback


class Display(RunCallback):
    """Shows only notes, and if it is `quiet` not even those."""

    options: Options

    def __init__(self, quiet: bool = False) -> None:
        self.quiet = quiet

    def note(self, words: str) -> None:
        if not self.quiet:
            print(f"note: {words}", file=sys.stderr, flush=True)

    def close(self) -> None: ...

    def show_results(self, folder: RunFolder) -> None: ...


class JsonLines(Display):
    def on_run_begin(self, coach: Coach) -> None:
        where = {"run_dir": str(Path(self.options.run_dir).resolve()), "random_seed": coach.seed}
        _print({"mode": "start", "engine": engine.NAME, **where})

    def on_record(self, coach: Coach) -> None:
        if (record := coach.records[-1])["mode"] != "callbacks":  # Those have printed their own.
            _print({**record, "mode": egg_mode(record)})

    def show_results(self, folder: RunFolder) -> None:
        _print({"mode": "summary", "run_dir": str(folder.path.resolve()), **folder.summary()})


class Terminal(Display):
    def __init__(self) -> None:
        self._console = Console(markup=False, highlight=False, emoji=False)
        self._bar = Progress(
            TextColumn("{task.description}"),
            BarColumn(bar_width=12),
            TextColumn("{task.fields[measures]}"),
            TimeElapsedColumn(),
            TimeRemainingColumn(),
            console=self._console,
            refresh_per_second=4,
            transient=True,
        )

    def on_run_begin(self, coach: Coach) -> None:
        options, self._topsim = self.options, ""
        self._console.print(
            f"{options.game} on {options.space.size:,} meanings, seed {options.random_seed}, "
            f"engine {engine.NAME}\nrun folder: {options.run_dir}",
            soft_wrap=True,
        )
        self._task = self._bar.add_task("starting", total=options.n_generations, measures="")
        # Two live displays cannot share a terminal.
        if not any("ProgressBarLogger" in call for call in options.callback):
            self._bar.start()

    def note(self, words: str) -> None:
        self._console.print(f"note: {words}", style="yellow", soft_wrap=True)

    def on_record(self, coach: Coach) -> None:
        record = coach.records[-1]
        if record["mode"] == "language" and (rho := (record["topsim"] or {}).get("hamming+edit")):
            self._topsim = f", topsim {rho:.3f}"
        if record["phase"] != "play" or record["mode"] == "language":
            return
        o, generation, epoch = self.options, record["generation"], record["epoch"]
        is_chain = o.n_generations > 1
        place = (
            f"generation {generation}/{o.n_generations}"
            if is_chain
            else f"epoch {epoch}/{o.n_epochs}"
        )
        done = generation - 1 + min(epoch / o.n_epochs, 1)
        self._bar.update(self._task, completed=done, description=place)
        if record["mode"] == "validation":
            measures = f"validation {record['acc']:.1%}{self._topsim}"
            self._bar.update(self._task, measures=measures)

    def close(self) -> None:
        self._bar.stop()

    def show_results(self, folder: RunFolder) -> None:
        summary, table = folder.summary(), Table("measure", "value", title_justify="left")
        table.columns[1].justify = "right"
        for row in result_rows(summary, folder.config()["task"]):
            if row.is_main:
                table.add_row(row.words, row.text)
        self._console.print(table)
        for line in (*_language_lines(summary), held_out_sentence(summary)):
            self._console.print(line, soft_wrap=True)
        self._console.print(f"The report is {folder.report_path}", soft_wrap=True)


def _language_lines(summary: Record) -> Iterator[str]:
    for example in summary.get("examples", ()):
        counts, message = example["meaning"], " ".join(map(str, example["message"])) or "nothing"
        meaning = " ".join(map("{}{}".format, counts, kind_names(len(counts)), strict=True))
        yield f"  For {meaning}, the sender says {message}"
    if code := (numerals := summary.get("numerals", {})).get("code"):
        yield verdict(code, numerals["base"])


def choose_display() -> Display:
    return Terminal() if sys.stdout.isatty() else JsonLines()


def _print(record: Record) -> None:
    print(json.dumps(record), flush=True)
