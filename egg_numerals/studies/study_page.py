"""The report of a study."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence

from egg_numerals.languages import Language
from egg_numerals.metrics.numerals import Economy, Reading, economy, read_numerals
from egg_numerals.reports.charts import Chart
from egg_numerals.reports.page import Page, Section
from egg_numerals.reports.progress import progress_charts
from egg_numerals.reports.run_page import chart_sections, settings_section
from egg_numerals.reports.structure import economy_section, language_section
from egg_numerals.reports.tables import Table
from egg_numerals.results import RunFolder
from egg_numerals.studies import bands
from egg_numerals.studies.grids import Label
from egg_numerals.studies.study import Run, Study, describe
from egg_numerals.studies.summary import mean_table, measure_names

MAX_SHOWN_LANGUAGES = 8
_LEARNING_CURVES = ("accuracy", "loss")

Cells = Sequence[tuple[Mapping[str, Label], list[RunFolder]]]


def study_page(study: Study, beside: Mapping[str, Language] | None = None) -> Page:
    """Describe a study's finished runs. `beside` are other languages to compare theirs with."""
    cells = [(labels, _folders(runs)) for labels, runs in study.cells()]
    sections = [
        _results(study),
        *_failures(study),
        *chart_sections(_figures(cells)),
        *_languages(cells, beside or {}),
    ]
    if configs := [folder.config() for _, folders in cells for folder in folders]:
        sections.append(settings_section(configs, "Settings that all runs share"))
    subtitle = (
        f"{len(study.runs) - len(study.failed):,} finished runs in {len(cells):,} cells. A line is "
        "a mean over seeds, and its band a 95% bootstrap interval at each point. A point with "
        "only one seed has no band. A run that stopped early keeps its last value in the learning "
        "curves."
    )
    return Page(study.path.resolve().name, subtitle, sections)


def _folders(runs: Sequence[Run]) -> list[RunFolder]:
    return [run.folder for run in runs if run.folder and run.folder.is_finished]


def _results(study: Study) -> Section:
    finished = [run for run in study.runs if not run.error]
    n_gone = len(finished) - len(_folders(finished))
    gone = f"The folders of {n_gone} runs are gone: only this table counts them, from their logs."
    details = {"Every measure": mean_table(study, measure_names(study))} if finished else {}
    notes = [gone] if n_gone else []
    return Section("Results", tables=[mean_table(study)], notes=notes, details=details)


def _failures(study: Study) -> Iterator[Section]:
    if rows := [[run.name, run.error] for run in study.failed]:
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


def _languages(cells: Cells, beside: Mapping[str, Language]) -> Iterator[Section]:
    economies: dict[str, list[Economy]] = {}
    readings: dict[str, list[Reading]] = {}
    examples: list[Section] = []
    for number, (labels, folders) in enumerate(cells, 1):
        name = describe(labels) or "emergent"
        economies[name], readings[name] = [], []
        for folder in folders:
            if not folder.language_path().exists():
                continue
            language = folder.language()  # One at a time, as each may have a million rows.
            economies[name].append(economy(language))
            readings[name].append(read_numerals(language))
            if len(readings[name]) == 1 and len(examples) < MAX_SHOWN_LANGUAGES:
                seed = folder.config()["options"]["random_seed"]
                title = ", ".join(filter(None, [f"The language of seed {seed}", describe(labels)]))
                examples.append(language_section(language, title, f"cell_{number}_"))
    if examples:
        yield _numerals({name: own for name, own in readings.items() if own})
        yield economy_section(economies, beside)
        yield from examples


def _numerals(readings: Mapping[str, Sequence[Reading]]) -> Section:
    rows: list = []
    for name, own in readings.items():
        codes = Counter(f"positional, base {r.base}" if r.base else r.code or "unread" for r in own)
        verdicts = "; ".join(f"{code} ({n})" for code, n in codes.most_common())
        rows.append([name, len(own), sum(reading.finds_structure for reading in own), verdicts])
    caption = (
        "A language has structure if some test beats its shuffled baseline. Each run's own "
        "report.html gives the evidence. The lowest seed's language is shown below, for up to "
        f"{MAX_SHOWN_LANGUAGES} cells."
    )
    table = Table(["cell", "languages", "with structure", "codes"], rows, caption)
    return Section("Numerals", tables=[table])
