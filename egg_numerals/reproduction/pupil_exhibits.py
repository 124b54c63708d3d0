"""Figures 4.1 to 4.8: how languages are learnt, and how they change over generations."""

from collections.abc import Mapping
from dataclasses import replace

from egg_numerals.reports.charts import COLOURS, Chart, Series
from egg_numerals.reports.page import Section
from egg_numerals.reports.tables import Entry, Table
from egg_numerals.reproduction import experiments, published
from egg_numerals.reproduction.experiments import CHAIN, Teaching
from egg_numerals.reproduction.findings import Findings
from egg_numerals.reproduction.wording import PRESET_NAMES, ByPreset, at_cap, effort
from egg_numerals.studies.intervals import mean_interval
from egg_numerals.studies.learnability_results import AXES, LEARNER_TITLES

_SHARE = 0.0, 1.0
_AXES = {
    **AXES,
    "topsim.hamming+edit": "topsim (Hamming, edit)",
    "topsim.euclidean+edit": "topsim (Euclidean, edit)",
}
# A sort of language has one colour in every figure, and a message of length 2 is dashed.
_COLOURS = {
    "emergent": COLOURS[1],
    "emergent, reconstruct": COLOURS[1],
    "emergent, select": COLOURS[4],
    "compositional": COLOURS[0],
    "holistic": COLOURS[2],
    "seq2seq": COLOURS[7],
    "set2seq": COLOURS[7],
}
_FALLING_COLOURS = ("#440154", "#3b528b", "#21918c", "#5ec962", "#d4b400")


def generalisation(name: str, theirs: Mapping[str, float], by_preset: ByPreset) -> Section:
    found = by_preset["tuned"]
    rows: list[list[Entry]] = [
        [
            cell,
            theirs[cell],
            *(
                mean_interval(found.curves(cell, f"{part}_acc")[:, -1])
                for part in ("held_out", "train")
            ),
            at_cap(found, cell, "held_out_acc"),
        ]
        for cell in found.cells
    ]
    header = ["language", "published", "held-out accuracy", "training accuracy", "at cap"]
    caption = "At the end. Each seed's pupils are taught that seed's own emergent languages."
    charts = [_chart(found, "train_loss", "Loss"), _chart(found, "held_out_acc", "Unseen sets")]
    return Section("", {name: charts}, [effort(by_preset)], [Table(header, rows, caption)])


def learning_speed(
    name: str, teaching: Teaching, theirs: Mapping[str, float | str], by_preset: ByPreset
) -> Section:
    charts = [
        _chart(found, figure, f"{LEARNER_TITLES[teaching.learner]}s, {PRESET_NAMES[preset]}")
        for preset, found in by_preset.items()
        for figure in ("train_acc", "train_loss")
    ]
    table = _speed_table(teaching, "published epochs", theirs, by_preset)
    note = "In brackets is the length of the messages. " + effort(by_preset)
    return Section("", {name: charts}, [note], [table])


def linear_learning(receivers: ByPreset, senders: ByPreset) -> Section:
    charts = [
        _chart(by_preset[preset], "train_acc", f"{learners}, {PRESET_NAMES[preset]}")
        for preset in receivers
        for learners, by_preset in {"Receivers": receivers, "Senders": senders}.items()
        if preset in by_preset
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
    return Section("", {"figure_4_7": charts}, notes, tables)


def set_chains(by_preset: ByPreset) -> Section:
    found, figure = by_preset["tuned"], "topsim.euclidean+edit"
    rows: list[list[Entry]] = [
        [
            cell,
            *published.FIGURE_4_6[cell],
            *_ends(found, cell, figure),
            *_chain_end(found, cell, figure),
        ]
        for cell in found.cells
    ]
    header = ["training", "published first", "published last", "first", "last", *_CHAIN_END]
    caption = (
        "Euclidean+edit topsim. Ours is Spearman's rho. The thesis has one run of each, and "
        "probably Pearson's r, as in Table 4.5."
    )
    table = Table(header, rows, caption)
    charts = [_chart(found, figure, "Topsim"), _chart(found, "train_acc", "Accuracy after play")]
    return Section("", {"figure_4_6": charts}, [_chain_effort(found)], [table])


def linear_chains(by_preset: ByPreset) -> Section:
    found, figure = by_preset["tuned"], "topsim.hamming+edit"
    prefix = "topsim_bands."
    recorded = reversed(found.cells[CHAIN][0]["curve"])
    bands = [name for name in recorded if name.startswith(prefix) and "undefined" not in name]
    charts = [
        Chart(
            [
                replace(_series(found, cell, band, band.removeprefix(prefix)), colour=colour)
                for band, colour in zip(bands, _FALLING_COLOURS, strict=True)
            ],
            "generation",
            "probability of the topsim band",
            cell.capitalize(),
            _SHARE,
        )
        for cell in found.cells
    ]
    charts += [_chart(found, figure, "Topsim of the greedy language")]
    charts += [_chart(found, "train_acc", "Accuracy after play")]
    band_rows: list[list[Entry]] = [
        [name, *published.FIGURE_4_8.get(name, (None, None)), *_ends(found, CHAIN, prefix + name)]
        for name in (band.removeprefix(prefix) for band in bands)
    ]
    caption = (
        "Under iterated learning. Ours is the chance that a language drawn from the sender lies in "
        "the band. The thesis scores a pool of designed languages, over 80 generations."
    )
    rows: list[list[Entry]] = [
        [cell, *_ends(found, cell, figure), *_chain_end(found, cell, figure)]
        for cell in found.cells
    ]
    tables = [
        Table(
            ["topsim", "published first", "published last", "first", "last"], band_rows, caption, 2
        ),
        Table(["training", "first", "last", *_CHAIN_END], rows, "Hamming+edit topsim (Spearman)."),
    ]
    return Section("", {"figure_4_8": charts}, [_chain_effort(found)], tables)


_CHAIN_END = ("accuracy", "steps", "at cap")


def _chain_end(found: Findings, cell: str, figure: str) -> list[Entry]:
    finals = [mean_interval(found.finals(cell, name)) for name in ("train_acc", "steps")]
    return [*finals, at_cap(found, cell, figure)]


def _ends(found: Findings, cell: str, figure: str) -> list[Entry]:
    return [mean_interval(found.curves(cell, figure)[:, end]) for end in (0, -1)]


def _chain_effort(found: Findings) -> str:
    return (
        f"Tuned: {len(found.seeds)} seeds, {found.flags['n_generations']} generations, each of up "
        f"to {found.steps} steps of play. In plain play one pair takes the same steps as its "
        "chain, and is measured where each generation ends."
    )


def _speed_table(
    teaching: Teaching, column: str, theirs: Mapping[str, float | str], by_preset: ByPreset
) -> Table:
    rows: list[list[Entry]] = []
    for preset, found in by_preset.items():
        speeds = found.steps_to(found.cells, teaching.criterion)
        for cell, steps, has_reached in zip(found.cells, *speeds, strict=True):
            reached = f"{has_reached.sum()} of {len(steps)}"
            acc, loss = (found.curves(cell, name)[:, -1] for name in ("train_acc", "train_loss"))
            ours: list[Entry] = [
                mean_interval(steps),
                reached,
                mean_interval(acc),
                f"{loss.mean():.2g}",
            ]
            printed = str(theirs.get(cell, ""))
            rows.append(
                [PRESET_NAMES[preset], cell, printed, *ours, at_cap(found, cell, "train_acc")]
            )
    speed = f"steps to {teaching.criterion}"
    header = ["settings", "language", column, speed, "reached", "accuracy", "loss", "at cap"]
    caption = (
        "Compare orders, not sizes: an epoch of the thesis is not a step of ours. A pupil that "
        "never reached the criterion counts with all its steps. Accuracy and loss are final."
    )
    return Table(header, rows, caption, digits=2)


def _chart(found: Findings, figure: str, title: str) -> Chart:
    lines = []
    for cell in found.cells:
        sort, _, length = cell.partition(" (")
        line = replace(_series(found, cell, figure, cell), colour=_COLOURS.get(sort))
        lines.append(replace(line, style="dashed") if length == "2)" else line)
    limits = None if figure == "train_loss" else _SHARE
    return Chart(lines, _time(found), _AXES[figure], title, limits)


def _series(found: Findings, cell: str, figure: str, name: str) -> Series:
    times = found.curves(cell, _time(found))[0]
    return Series(name, times, *mean_interval(found.curves(cell, figure)))


def _time(found: Findings) -> str:
    return "generation" if found.is_chain else "steps"
