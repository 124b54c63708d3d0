"""The tables and figures of chapter 4, by the names that `reproduce` takes."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from egg_numerals.reports.page import Section
from egg_numerals.reproduction import curve_exhibits, game_exhibits, published
from egg_numerals.reproduction import experiments as of
from egg_numerals.reproduction.archive import Archive
from egg_numerals.reproduction.experiments import Procedure


class Exhibit(NamedTuple):
    """`draw` gets the findings of each of `experiments`, by preset."""

    name: str
    title: str
    experiments: Sequence[Procedure]
    draw: Callable[..., Section]
    notes: Sequence[str] = ()

    def section(self, archive: Archive) -> Section:
        kind, chapter, number = self.name.split("_")
        title = f"{kind.capitalize()} {chapter}.{number}: {self.title}"
        findings = [archive.of(experiment) for experiment in self.experiments]
        if not all("tuned" in by_preset for by_preset in findings):
            return Section(title, notes=[f"Not run yet: `reproduce {self.name}` makes it."])
        drawn = self.draw(*findings)
        return replace(drawn, title=title, notes=[*drawn.notes, *self.notes])


def _language(name: str, title: str, experiment: Procedure, cell: str) -> Exhibit:
    return Exhibit(name, title, [experiment], partial(game_exhibits.example_language, name, cell))


def _transfer(name: str, title: str, teaching: of.Teaching, theirs: dict, *notes: str) -> Exhibit:
    return Exhibit(
        name, title, [teaching], partial(curve_exhibits.generalisation, name, theirs), notes
    )


def _speed(name: str, title: str, teaching: of.Teaching, theirs: dict, *notes: str) -> Exhibit:
    draw = partial(curve_exhibits.learning_speed, name, teaching, theirs)
    return Exhibit(name, title, [teaching], draw, notes)


_ITEMS = (
    Exhibit(
        "table_4_1",
        "performance under each estimator",
        [of.SELECT_ESTIMATORS, of.RECONSTRUCT_ESTIMATORS],
        game_exhibits.performance,
    ),
    _language(
        "table_4_2", "a Set-Reconstruct language", of.SMALL_LANGUAGES, "reconstruct, length 4"
    ),
    _language("table_4_3", "a Set-Select language", of.SMALL_LANGUAGES, "select, length 4"),
    _language("table_4_4", "a short Set-Select language", of.SMALL_LANGUAGES, "select, length 2"),
    Exhibit(
        "table_4_5", "topographic similarity", [of.SMALL_LANGUAGES], game_exhibits.topsim_table
    ),
    Exhibit(
        "table_4_6",
        "do the same numbers get similar messages?",
        [of.SMALL_LANGUAGES],
        game_exhibits.same_concept_tables,
    ),
    _transfer(
        "figure_4_1",
        "new Set-Reconstruct receivers on unseen sets",
        of.RECONSTRUCT_TRANSFER,
        published.FIGURE_4_1,
        "Accuracy and loss are of free-running decoding, so the loss can rise where nothing is "
        "learnt. Accuracy is of whole sequences. For the Set-Reconstruct language, the thesis's "
        "figure ends at 0.90 and that of an earlier draft at 0.60. The plotting script in the "
        "author's repository (commit 6dcd143) adds 0.3 to this curve.",
    ),
    _transfer(
        "figure_4_2",
        "new Set-Select receivers on unseen sets",
        of.SELECT_TRANSFER,
        published.FIGURE_4_2,
        "Against 4 distractors, as in the thesis, so chance is 0.2.",
    ),
    _speed(
        "figure_4_3",
        "how fast Set-Reconstruct receivers learn",
        of.RECONSTRUCT_RECEIVERS,
        published.FIGURE_4_3,
        "The emergent languages are from Set-Reconstruct. One published value stands for both "
        "holistic languages.",
    ),
    _speed(
        "figure_4_4",
        "how fast Set-Select receivers learn",
        of.SELECT_RECEIVERS,
        published.FIGURE_4_4,
        "Against 4 distractors. The emergent languages are from Set-Select.",
    ),
    _speed(
        "figure_4_5",
        "how fast senders learn",
        of.SENDERS,
        published.FIGURE_4_5,
        "The emergent languages are from Set-Select. Ours is the accuracy of whole messages; the "
        "author's script for the emergent language of length 4 scores two of its symbols.",
    ),
    Exhibit(
        "figure_4_6",
        "iterated learning on the set representation",
        [of.SET_CHAINS],
        curve_exhibits.set_chains,
    ),
    Exhibit(
        "figure_4_7",
        "topsim and learning speed, on the linear representation",
        [of.LINEAR_RECEIVERS, of.LINEAR_SENDERS],
        curve_exhibits.linear_learning,
    ),
    Exhibit(
        "figure_4_8",
        "iterated learning on the linear representation",
        [of.LINEAR_CHAINS],
        curve_exhibits.linear_chains,
    ),
    _language("table_4_7", "the last generation's language", of.LINEAR_CHAINS, of.CHAIN),
)
EXHIBITS = {item.name: item for item in _ITEMS}
