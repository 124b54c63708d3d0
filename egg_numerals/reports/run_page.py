"""The report of one run."""

from collections.abc import Mapping, Sequence

from egg_numerals.languages import Language
from egg_numerals.meanings import MeaningSpace
from egg_numerals.metrics.numerals import economy, read_numerals
from egg_numerals.reports.charts import Chart
from egg_numerals.reports.labels import result_rows
from egg_numerals.reports.page import Page, Section
from egg_numerals.reports.progress import MAX_POINTS, progress_charts
from egg_numerals.reports.structure import economy_section, language_section
from egg_numerals.reports.tables import Table
from egg_numerals.results import Record, RunFolder

# Each section's title, with the note on each of its charts.
_SECTIONS = {
    "Learning": {
        "accuracy": "Training is scored on its own rounds, with sampled messages and, in "
        "Set-Select, its own distractors. Validation uses greedy messages.",
        "loss": f"A curve of over {MAX_POINTS} records shows evenly spaced ones, unsmoothed.",
    },
    "Generations": {
        "topsim_by_generation": "Topsim is Spearman's rho between meaning and message distances.",
        "accuracy_by_generation": "",
        "topsim_bands": "A band's probability is the share of languages sampled from the sender "
        "whose Hamming+edit topsim falls in it.",
    },
    "Counts": {
        "accuracy_by_count": "Each point averages the meanings in which some kind has that count. "
        f"Past {MAX_POINTS} counts, neighbours share a point."
    },
}


def write_run_report(folder: RunFolder, summary: Record, language: Language | None = None) -> None:
    """Write report.html. A caller that holds the `language` spares reading it back."""
    run_page(folder, summary, language).write(folder.report_path)


def run_page(
    folder: RunFolder,
    summary: Record,
    language: Language | None = None,
    beside: Mapping[str, Language] | None = None,
) -> Page:
    """Describe a run, as far as it has got. `beside` are other languages to compare it with."""
    config = folder.config()
    options = config["options"]
    if language is None and folder.language_path().exists():
        language = folder.language()
    charts = progress_charts(options, folder.records(), summary)
    sections = [
        _results(summary, config["task"]),
        *chart_sections({n: [chart] for n, chart in charts.items()}),
    ]
    if language is not None:
        sections.append(language_section(language))
        sections.append(Section("Numerals", notes=read_numerals(language).sentences()))
        if beside:
            sections.append(economy_section({"this run": [economy(language)]}, beside))
    sections.append(settings_section([config]))
    return Page(folder.path.resolve().name, _subtitle(config), sections)


def chart_sections(figures: Mapping[str, Sequence[Chart]]) -> list[Section]:
    """Sort figures, named as by `progress_charts`, into sections that explain them."""
    sections = []
    for title, notes in _SECTIONS.items():
        if own := {name: figures[name] for name in notes if name in figures}:
            sections.append(Section(title, own, [" ".join(notes[name] for name in own)]))
    return sections


def _subtitle(config: Record) -> str:
    options = config["options"]
    space = MeaningSpace(options["n_kinds"], options["max_count"])
    game, encoder = options["game"], options.get("encoder")
    seen = f"encoder {encoder}" if encoder else f"{options['representation']} representation"
    return (
        f"{game if '.' in game else game.replace('_', '-').title()} on {space.size:,} meanings, "
        f"{seen}, estimator {options['estimator']}, "
        f"split {options['split']}, seed {options['random_seed']}, engine {config['engine']}"
    )


def _results(summary: Record, task: str) -> Section:
    if not summary:
        return Section("Results", notes=["This run has not finished."])
    rows = [[row.words, row.key, row.value] for row in result_rows(summary, task)]
    reasons = summary.get("topsim_undefined", {})
    notes = [f"Topsim {name} is undefined: {reason}." for name, reason in reasons.items()]
    notes += filter(None, [summary.get("shortfall")])
    table = Table(["measure", "key", "value"], rows, "Accuracy is that of greedy play.")
    return Section("Results", tables=[table], notes=notes)


def settings_section(configs: Sequence[Record], title: str = "Settings") -> Section:
    """List the options and versions that these runs have in common."""
    details = {}
    for key in ("options", "versions"):
        first, *others = (config[key] for config in configs)
        shared = [name for name in first if all(o.get(name) == first[name] for o in others)]
        details[key.title()] = Table(["name", "value"], [[n, str(first[n])] for n in shared])
    return Section(title, details=details)
