"""The report of one run."""

from collections.abc import Mapping, Sequence

from egg_numerals.languages import Language
from egg_numerals.meanings import MeaningSpace
from egg_numerals.metrics.numerals import DEFAULT_PRIOR, economy, read_numerals
from egg_numerals.reports.charts import Chart
from egg_numerals.reports.frontier import Frontiers
from egg_numerals.reports.labels import held_out_sentence, result_rows
from egg_numerals.reports.message_grid import message_grid
from egg_numerals.reports.page import Page, Section
from egg_numerals.reports.progress import MAX_POINTS, progress_charts
from egg_numerals.reports.structure import DISTANCES_NOTE, distance_figure, economy_section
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
        n_senders = options.get("population", 1)
        title = "The language" + f" of the first of {n_senders} senders" * (n_senders > 1)
        sentences = read_numerals(language).sentences()
        evidence = {"The evidence": Table(["finding"], [[own] for own in sentences[1:]])}
        grid = {"language": message_grid(language)}
        sections.insert(0, Section(title, grid, details=evidence, lead=sentences[0]))
        if distances := distance_figure(language):
            sections.append(Section("Distances", {"distances": distances}, [DISTANCES_NOTE]))
        if beside:
            sections.append(economy_section({"this run": [economy(language)]}, beside))
            frontiers = Frontiers(DEFAULT_PRIOR)
            for name, own in {"this run": language, **beside}.items():
                frontiers.add(name, own)
            sections.append(frontiers.section())
    sections.append(settings_section([config]))
    return Page(folder.path.resolve().name, _subtitle(config), sections, summary.get("shortfall"))


def chart_sections(figures: Mapping[str, Sequence[Chart]]) -> list[Section]:
    """Sort figures, named as by `progress_charts`, into sections that explain them."""
    sections = []
    for title, notes in _SECTIONS.items():
        # That a learning curve is flat is worth seeing.
        drawn = {
            name: [c for c in figures.get(name, ()) if title == "Learning" or not c.is_flat]
            for name in notes
        }
        if own := {name: charts for name, charts in drawn.items() if charts}:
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
    main, others = (
        [
            [row.words, row.key, row.value]
            for row in result_rows(summary, task)
            if row.is_main == own
        ]
        for own in (True, False)
    )
    reasons = summary.get("topsim_undefined", {})
    notes = [f"Topsim {name} is undefined: {reason}." for name, reason in reasons.items()]
    header, caption = ["measure", "key", "value"], "Accuracy is that of greedy play."
    return Section(
        "Results",
        notes=notes,
        tables=[Table(header, main, f"{caption} {held_out_sentence(summary)}")],
        details={"Further measures": Table(header, others)},
    )


def settings_section(configs: Sequence[Record], title: str = "Settings") -> Section:
    """List the options and versions that these runs have in common."""
    details = {}
    for key in ("options", "versions"):
        first, *others = (config[key] for config in configs)
        shared = [name for name in first if all(o.get(name) == first[name] for o in others)]
        details[key.title()] = Table(["name", "value"], [[n, str(first[n])] for n in shared])
    return Section(title, details=details)
