"""Figures 4.1 to 4.5 and 4.7: how fresh agents learn each language."""

from collections.abc import Mapping, Sequence

from egg_numerals.reports.charts import Chart
from egg_numerals.reports.page import Section
from egg_numerals.reports.tables import Entry, Table
from egg_numerals.reproduction import experiments, published
from egg_numerals.reproduction.findings import ByPreset, Findings
from egg_numerals.reproduction.mean_curves import charts
from egg_numerals.reproduction.procedures import Teaching
from egg_numerals.reproduction.wording import PRESET_NAMES, at_cap, effort
from egg_numerals.studies.intervals import mean_interval


def generalisation(
    name: str,
    teaching: Teaching,
    theirs: Mapping[str, float],
    by_preset: ByPreset,
    *pairs: ByPreset,
) -> Section:
    rows: list[list[Entry]] = [
        [
            *(PRESET_NAMES[preset], cell, theirs[cell]),
            *(_last(found, cell, f"{part}_acc") for part in ("held_out", "train")),
            *_speed(found, cell, teaching.criterion, "held_out_acc"),
            at_cap(found, cell, "held_out_acc"),
        ]
        for preset, found in by_preset.items()
        for cell in found.cells
    ]
    accuracies = "published", "held-out accuracy", "training accuracy"
    speed = f"steps to {teaching.criterion} held out", "reached"
    caption = "At the end. Each seed's pupils are taught that seed's own emergent languages."
    table = Table(["settings", "language", *accuracies, *speed, "at cap"], rows, caption)
    figure = _charts(by_preset, "train_loss", "held_out_token_acc", "held_out_acc")
    return Section("", {name: figure}, [effort(by_preset)], [table, _pair_table(pairs)])


def learning_speed(
    name: str,
    teaching: Teaching,
    theirs: Mapping[str, float | str],
    by_preset: ByPreset,
    settled: ByPreset | None = None,
) -> Section:
    figure = _charts(by_preset, "train_loss", "train_token_acc", "train_acc")
    tables = [_speed_table(teaching, "published epochs", theirs, by_preset)]
    note = "In brackets is the length of the messages. " + effort(by_preset)
    return Section("", {name: figure}, [note], tables + ([_loss_table(settled)] if settled else []))


def linear_learning(receivers: ByPreset, senders: ByPreset) -> Section:
    figure = [
        chart
        for learners, by_preset in {"Receivers": receivers, "Senders": senders}.items()
        for preset, found in by_preset.items()
        for chart in charts(found, f"{learners}, {PRESET_NAMES[preset]}", "train_acc")
    ]
    tables = [
        _speed_table(
            experiments.LINEAR_RECEIVERS,
            "receivers' published final accuracy",
            published.FIGURE_4_7_RECEIVERS,
            receivers,
        ),
        _speed_table(
            experiments.LINEAR_SENDERS,
            "senders' published epochs",
            published.FIGURE_4_7_SENDERS,
            senders,
        ),
    ]
    notes = [f"Receivers. {effort(receivers)}", f"Senders. {effort(senders)}"]
    return Section("", {"figure_4_7": figure}, notes, tables)


def _charts(by_preset: ByPreset, *figures: str) -> list[Chart]:
    return [
        chart
        for figure in figures
        for preset, found in by_preset.items()
        for chart in charts(found, PRESET_NAMES[preset], figure)
    ]


def _speed_table(
    teaching: Teaching, column: str, theirs: Mapping[str, float | str], by_preset: ByPreset
) -> Table:
    rows: list[list[Entry]] = [
        [
            *(PRESET_NAMES[preset], cell, str(theirs.get(cell.replace("printed", "emergent"), ""))),
            *_speed(found, cell, teaching.criterion, "train_acc"),
            _last(found, cell, "train_acc"),
            at_cap(found, cell, "train_acc"),
        ]
        for preset, found in by_preset.items()
        for cell in found.cells
    ]
    speed = f"steps to {teaching.criterion}"
    header = ["settings", "language", column, speed, "reached", "final accuracy", "at cap"]
    caption = (
        "Compare orders, not sizes: an epoch of the thesis is not a step of ours. A pupil that "
        "never reached the criterion counts with all its steps."
    )
    return Table(header, rows, caption, digits=2)


def _pair_table(pairs: Sequence[ByPreset]) -> Table:
    figures = {"steps": "steps", "test_acc": "held-out accuracy", "distinct_messages": "distinct"}
    rows: list[list[Entry]] = [
        [PRESET_NAMES[preset], cell, *(mean_interval(found.finals(cell, own)) for own in figures)]
        for by_preset in pairs
        for preset, found in by_preset.items()
        for cell in found.cells
    ]
    caption = "The pairs that invented the emergent languages."
    return Table(["settings", "game", *figures.values()], rows, caption)


def _loss_table(settled: ByPreset) -> Table:
    rows: list[list[Entry]] = [
        [PRESET_NAMES[preset], cell, len(found.cells[cell]), _last(found, cell, "train_loss")]
        for preset, found in settled.items()
        for cell in found.cells
    ]
    caption = f"The loss at the end of longer lessons. {effort(settled)}"
    return Table(["settings", "language", "pupils", "loss"], rows, caption, digits=5)


def _speed(found: Findings, cell: str, criterion: float, figure: str) -> list[Entry]:
    steps, has_reached = found.steps_to(cell, criterion, figure)
    return [mean_interval(steps), f"{has_reached.sum()} of {len(steps)}"]


def _last(found: Findings, cell: str, figure: str) -> Entry:
    return mean_interval(found.curves(cell, figure)[:, -1])
