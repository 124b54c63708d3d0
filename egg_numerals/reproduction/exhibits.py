"""The tables and figures of chapter 4, by the names that `reproduce` takes."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from egg_numerals.reports.page import Section
from egg_numerals.reproduction import chain_exhibits, game_exhibits, published, pupil_exhibits
from egg_numerals.reproduction import experiments as of
from egg_numerals.reproduction.findings import Stored
from egg_numerals.reproduction.learnt import left_out, to_draw
from egg_numerals.reproduction.procedures import CHAIN, Procedure, Teaching


class Exhibit(NamedTuple):
    """`draw` gets the findings of each of `experiments`, by preset."""

    name: str
    title: str
    experiments: Sequence[Procedure]
    draw: Callable[..., Section]
    notes: Sequence[str] = ()

    def section(self, stored: Stored) -> Section:
        number = self.name.replace("_4_", " 4.").capitalize()
        title = f"{number}: {self.title}"
        findings = [to_draw(experiment, stored) for experiment in self.experiments]
        if not any(findings):
            return Section(title, notes=[f"Not run yet: `reproduce {self.name}` makes it."])
        drawn = self.draw(*findings)
        notes = [*drawn.notes, *left_out(self.experiments, stored), *self.notes]
        return replace(drawn, title=title, notes=notes)


def _language(name: str, title: str, experiment: Procedure, cell: str) -> Exhibit:
    return Exhibit(name, title, [experiment], partial(game_exhibits.example_language, name, cell))


def _transfer(name: str, title: str, teaching: Teaching, theirs: dict, *notes: str) -> Exhibit:
    draw = partial(pupil_exhibits.generalisation, name, teaching, theirs)
    pairs = of.LARGE_RECONSTRUCT_LANGUAGES, of.LARGE_SELECT_LANGUAGES
    return Exhibit(name, title, [teaching, *pairs], draw, notes)


def _speed(name: str, title: str, pupils: Sequence[Teaching], theirs: dict, note: str) -> Exhibit:
    draw = partial(pupil_exhibits.learning_speed, name, pupils[0], theirs)
    return Exhibit(name, title, pupils, draw, [note])


_ITEMS = (
    Exhibit(
        "table_4_1",
        "performance under each estimator",
        [
            of.RECONSTRUCT_IN_FULL,
            of.RECONSTRUCT_ESTIMATORS,
            of.SELECT_IN_FULL,
            of.SELECT_ESTIMATORS,
        ],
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
        [of.RECONSTRUCT_RECEIVERS],
        published.FIGURE_4_3,
        "The emergent language is from Set-Reconstruct, and the printed one is Table 4.2. One "
        "published value stands for both holistic languages.",
    ),
    _speed(
        "figure_4_4",
        "how fast Set-Select receivers learn",
        [of.SELECT_RECEIVERS, of.SETTLED_RECEIVERS],
        published.FIGURE_4_4,
        "Against 4 distractors. The emergent languages are from Set-Select, and the printed ones "
        "are Tables 4.3 and 4.4.",
    ),
    _speed(
        "figure_4_5",
        "how fast senders learn",
        [of.SENDERS, of.SETTLED_SENDERS],
        published.FIGURE_4_5,
        "As in the thesis, the long emergent language is from Set-Reconstruct, and the short one "
        "from Set-Select. The printed ones are Tables 4.2 and 4.4. We score whole messages, where "
        "the author's script scores two symbols of the long emergent one.",
    ),
    Exhibit(
        "figure_4_6",
        "iterated learning on the set representation",
        [of.SET_CHAINS],
        chain_exhibits.set_chains,
    ),
    Exhibit(
        "figure_4_7",
        "topsim and learning speed, on the linear representation",
        [of.LINEAR_RECEIVERS, of.LINEAR_SENDERS],
        pupil_exhibits.linear_learning,
    ),
    Exhibit(
        "figure_4_8",
        "iterated learning on the linear representation",
        [of.LINEAR_CHAINS],
        chain_exhibits.linear_chains,
    ),
    _language("table_4_7", "the last generation's language", of.LINEAR_CHAINS, CHAIN),
    Exhibit("lessons", "what iterated learning needs", [of.LESSONS], chain_exhibits.lessons),
)
EXHIBITS = {item.name: item for item in _ITEMS}
