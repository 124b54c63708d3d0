"""The report of a study."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from egg_numerals.errors import InputError
from egg_numerals.languages import Language
from egg_numerals.metrics.numerals import DEFAULT_PRIOR, Economy, Reading, economy, read_numerals
from egg_numerals.reports.charts import Chart
from egg_numerals.reports.frontier import Frontiers
from egg_numerals.reports.message_grid import message_grid
from egg_numerals.reports.page import Figure, Page, Section
from egg_numerals.reports.progress import progress_charts
from egg_numerals.reports.run_page import chart_sections, settings_section
from egg_numerals.reports.structure import DISTANCES_NOTE, distance_figure, economy_section
from egg_numerals.reports.tables import Table
from egg_numerals.reports.words import setting_words
from egg_numerals.results import RunFolder
from egg_numerals.studies import bands
from egg_numerals.studies.factor_charts import NOTE, factor_figures
from egg_numerals.studies.grids import Label
from egg_numerals.studies.study import Run, Study
from egg_numerals.studies.summary import chosen_measures, mean_table

MAX_SHOWN_LANGUAGES = 8
_LEARNING_CURVES = ("accuracy", "loss")

Cells = Sequence[tuple[Mapping[str, Label], list[RunFolder]]]
Failures = list[list[str]]  # A run, and the reason.


def study_page(
    study: Study, beside: Mapping[str, Language] | None = None, measures: Sequence[str] = ()
) -> Page:
    """Describe a study's finished runs. `beside` are other languages to compare theirs with."""
    cells = [(labels, _folders(runs)) for labels, runs in study.cells()]
    failures = [[run.name, run.error] for run in study.failed]
    languages = [*_languages(cells, beside or {}, failures)]
    sections = [
        _results(study, chosen_measures(study, measures)),
        *_failures(failures),
        *chart_sections(_figures(cells)),
        *languages,
    ]
    if configs := [folder.config() for _, folders in cells for folder in folders]:
        sections.append(settings_section(configs, "Settings that all runs share"))
    subtitle = (
        f"{len(study.runs) - len(study.failed):,} finished runs in {len(cells):,} cells. A line is "
        "a mean over seeds, and its band the 95% Student's t interval at each point. A point with "
        "only one seed has no band. A run that stopped early keeps its last value in the learning "
        "curves."
    )
    return Page(study.path.resolve().name, subtitle, sections)


def _folders(runs: Sequence[Run]) -> list[RunFolder]:
    return [run.folder for run in runs if run.folder and run.folder.is_finished]


def _results(study: Study, measures: Sequence[str]) -> Section:
    def tables(names: Sequence[str]) -> list[Table]:
        n_leading = len(study.axes) + 1
        return mean_table(study, names, in_words=True).in_parts(n_leading, max(9 - n_leading, 3))

    finished = [run for run in study.runs if not run.error]
    n_gone = len(finished) - len(_folders(finished))
    gone = f"The folders of {n_gone} runs are gone: only this table counts them, from their logs."
    # The last axis changes fastest in the table, and so its values stand side by side here too.
    figures = factor_figures(study, measures, study.axes[-1:])
    notes = [NOTE] * bool(figures) + [gone] * bool(n_gone)
    details = {"Every measure": tables(study.measure_names())} if finished else {}
    return Section("Results", figures, notes, tables(measures), details)


def _failures(rows: Failures) -> Iterator[Section]:
    if rows:
        yield Section("Runs with no result", tables=[Table(["run", "reason"], rows)])


def _figures(cells: Cells) -> dict[str, list[Chart]]:
    means = defaultdict(list)
    for labels, folders in cells:
        seeds = defaultdict(list)
        for folder in folders:
            stored = folder.config()["options"], folder.records(), folder.summary()
            for name, chart in progress_charts(*stored).items():
                seeds[name].append(chart)
        for name, charts in seeds.items():
            means[name].append((labels, bands.mean_chart(charts, name in _LEARNING_CURVES)))
    every_cell = [labels for labels, _ in cells]
    return {
        # The bands of one cell add up to 1, so they belong together.
        name: bands.panel_per_cell(charts)
        if name == "topsim_bands"
        else bands.panel_per_series(charts, every_cell)
        for name, charts in means.items()
    }


def _languages(
    cells: Cells, beside: Mapping[str, Language], failures: Failures
) -> Iterator[Section]:
    """A language that cannot be read is left out, and added to the `failures`."""
    economies: dict[str, list[Economy]] = {}
    readings: dict[str, list[Reading]] = {}
    examples: list[Section] = []
    frontiers = Frontiers(DEFAULT_PRIOR)
    for number, (labels, folders) in enumerate(cells, 1):
        name = setting_words(labels) or "emergent"
        economies[name], readings[name] = [], []
        for folder in folders:
            if not folder.language_path().exists():
                continue
            try:
                language = folder.language()  # One at a time, as each may have a million rows.
            except InputError as damage:
                failures.append([f"the language of {folder.path.name}", str(damage)])
                continue
            economies[name].append(economy(language))
            frontiers.add(name, language)
            readings[name].append(read_numerals(language))
            if len(readings[name]) == 1 and len(examples) < MAX_SHOWN_LANGUAGES:
                examples.append(_example(language, folder, setting_words(labels), number))
    if examples:
        yield _numerals({name: own for name, own in readings.items() if own})
        # With one length for each cell, the plot would only repeat the settings.
        if beside or any(
            np.ptp([e.mean_length for e in own]) > 1e-9 for own in economies.values() if own
        ):
            yield economy_section(economies, beside)
        for name, language in beside.items():
            frontiers.add(name, language)
        if beside or frontiers.has_costs:
            yield frontiers.section()
        yield from examples


def _example(language: Language, folder: RunFolder, setting: str, number: int) -> Section:
    seed = folder.config()["options"]["random_seed"]
    figures: dict[str, Figure] = {f"cell_{number}_language": message_grid(language)}
    if distances := distance_figure(language):
        figures[f"cell_{number}_distances"] = distances
    title = ", ".join(filter(None, [f"The language of seed {seed}", setting]))
    return Section(title, figures, [DISTANCES_NOTE] * (number == 1 and bool(distances)))


def _numerals(readings: Mapping[str, Sequence[Reading]]) -> Section:
    rows: list = []
    for name, own in readings.items():
        codes = Counter(f"{r.code}, base {r.base}" if r.base else r.code or "unread" for r in own)
        verdicts = "; ".join(f"{code} ({n})" for code, n in codes.most_common())
        rows.append([name, len(own), sum(reading.finds_structure for reading in own), verdicts])
    caption = (
        "A language has structure if some test beats its shuffled baseline. Each run's own "
        "report.html gives the evidence. The lowest seed's language is shown below, for up to "
        f"{MAX_SHOWN_LANGUAGES} cells."
    )
    table = Table(["cell", "languages", "with structure", "codes"], rows, caption)
    return Section("Numerals", tables=[table])
