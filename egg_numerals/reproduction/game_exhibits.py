"""Tables 4.1 to 4.7: how well the games are played, and the languages that emerge."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from egg_numerals.languages import Language, compositional, holistic
from egg_numerals.metrics import distinct_share, mutual_exclusivity, orthogonality
from egg_numerals.reports.charts import Values
from egg_numerals.reports.message_grid import message_grid
from egg_numerals.reports.page import Section
from egg_numerals.reports.tables import Entry, Table
from egg_numerals.reproduction import published
from egg_numerals.reproduction.findings import ByPreset
from egg_numerals.reproduction.measures import TOPSIMS, same_concepts, topsims
from egg_numerals.reproduction.wording import PRESET_NAMES, at_cap, effort
from egg_numerals.studies.intervals import mean_interval

_SIGNIFICANT = 0.05
_ORDERS = ("BLEU-1", "BLEU-2", "BLEU-3")


def performance(*experiments: ByPreset) -> Section:
    """They are Gumbel's full run and the capped runs, of Set-Reconstruct and then of Set-Select."""
    rows: list[list[Entry]] = []
    games = [game for game in published.TABLE_4_1 for _ in range(2)]
    for game, by_preset in zip(games, experiments, strict=True):
        other = "test_acc_all" if game == "Set-Select" else "test_token_acc"
        for preset, found in by_preset.items():
            for cell in found.cells:
                figures = ("test_acc", other, "distinct_messages")
                ours = [mean_interval(found.finals(cell, figure)) for figure in figures]
                spent = PRESET_NAMES[preset], found.steps, len(found.seeds)
                theirs = published.TABLE_4_1[game].get(cell)
                name = "no channel" if cell == "none" else cell
                rows.append([game, name, *spent, theirs, *ours, at_cap(found, cell, "acc")])
    setting = "game", "estimator", "settings", "steps", "seeds"
    header = [*setting, "published", "accuracy", "other accuracy", "distinct", "at cap"]
    caption = (
        "Held-out accuracy is of whole sequences in Set-Reconstruct, and against 4 distractors in "
        "Set-Select. The other accuracy is per token in the first, and against the whole space in "
        "the second. The thesis has one run a cell, and gives no figure for its baselines with no "
        "channel. On Set-Reconstruct's million meanings, we run only the tuned defaults."
    )
    return Section("", tables=[Table(header, rows, caption, digits=4)])


def example_language(table: str, cell: str, by_preset: ByPreset) -> Section:
    """The printed language beside our first, and figures over all of ours."""
    printed = published.printed_language(table)
    grids = {f"{table}_published": message_grid(printed, "Published")}
    rows: list[list[Entry]] = [["published", 1, None, *_traits([printed]), ""]]
    for preset, found in by_preset.items():
        languages, name = found.languages(cell), PRESET_NAMES[preset]
        title = f"{name.capitalize()}, seed {found.cells[cell][0]['seed']}"
        grids[f"{table}_{preset}"] = message_grid(languages[0], title)
        accuracy = mean_interval(found.finals(cell, "train_acc"))
        watched = "pearson.hamming+edit" if found.is_chain else "acc"
        figures = [accuracy, *_traits(languages), at_cap(found, cell, watched)]
        rows.append([name, len(languages), *figures])
    traits = ["distinct", "hamming+edit (Pearson)", "mutual exclusivity", "orthogonality"]
    caption = "Means over seeds. A perfectly compositional language scores 1 in every column."
    means = Table(["language", "seeds", "accuracy", *traits, "at cap"], rows, caption, digits=2)
    budget = effort(by_preset, "steps of play a generation at most" if found.is_chain else "steps")
    return Section("", grids, [budget], [means])


def topsim_table(by_preset: ByPreset) -> Section:
    rows: list[list[Entry]] = []
    for name, theirs in published.TABLE_4_5.items():
        rows.append([name, "published", 1, *theirs])
        for source, languages in _ours(name, by_preset):
            means = map(mean_interval, topsims(languages).values())
            rows.append([name, source, len(languages), *means])
    caption = (
        "Pearson's r, with BLEU weights 0.9 and 0.1, which give the published compositional row. "
        "The printed languages give the published hamming+edit cells, and not the other six."
    )
    table = Table(["language", "source", "languages", *TOPSIMS], rows, caption, digits=2)
    return Section("", tables=[table], notes=[effort(by_preset)])


def same_concept_tables(by_preset: ByPreset) -> Section:
    rows: dict[str, list[list[Entry]]] = {"published": [], "permutation": []}
    for name, theirs in published.TABLE_4_6.items():
        rho, p_value = np.transpose(theirs)[:, None]
        rows["published"].append([name, "published", *_tests(rho, p_value)])
        for source, languages in _ours(name, by_preset):
            for procedure, own in rows.items():
                own.append([name, source, *_tests(*same_concepts(languages, procedure))])
    columns = [column for order in _ORDERS for column in (f"{order} rho", f"p < {_SIGNIFICANT}")]
    table = Table(["language", "source", *columns], [], digits=2)
    captions = {
        "published": "By the published procedure, which compares a meaning such as 2A2B with "
        "itself, and so finds about a fifth of random languages significant.",
        "permutation": "Over all pairs, with no meaning compared with itself, and with a "
        "permutation test. The claim is judged by this one.",
    }
    tables = [replace(table, rows=rows[name], caption=captions[name]) for name in rows]
    return Section("", tables=tables, notes=[effort(by_preset)])


def _ours(name: str, by_preset: ByPreset) -> Iterator[tuple[str, list[Language]]]:
    [(space, seeds), *_] = ((found.space, found.seeds) for found in by_preset.values())
    if name == "compositional":
        yield "designed", [compositional(space, named=True)]
    elif name == "holistic":
        yield "designed", [holistic(space, seed, named=True) for seed in seeds]
    else:
        yield from ((PRESET_NAMES[key], found.languages(name)) for key, found in by_preset.items())


def _traits(languages: Sequence[Language]) -> list[Entry]:
    columns: list[Values] = [
        [distinct_share(language) for language in languages],
        topsims(languages)["hamming+edit"],
        [mutual_exclusivity(language) for language in languages],
        [orthogonality(language) for language in languages],
    ]
    return [mean_interval(column) for column in columns]


def _tests(rho: np.ndarray, p_value: np.ndarray) -> Iterator[Entry]:
    """From [language, order], each order's mean rho and how many languages are significant."""
    for own_rho, own_p in zip(rho.T, p_value.T, strict=True):
        yield mean_interval(own_rho)
        yield f"{(own_p < _SIGNIFICANT).sum()} of {len(own_p)}"
