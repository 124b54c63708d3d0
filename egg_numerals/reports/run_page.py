"""The report of one run."""

from collections.abc import Mapping, Sequence

from egg_numerals.languages import Language
from egg_numerals.meanings import MeaningSpace
from egg_numerals.metrics.numerals import economy, read_numerals
from egg_numerals.reports.charts import Chart
from egg_numerals.reports.page import Page, Section
from egg_numerals.reports.progress import MAX_POINTS, progress_charts
from egg_numerals.reports.structure import economy_section, language_section
from egg_numerals.reports.tables import Table
from egg_numerals.results import Record, RunFolder, flatten

_FIGURES = {
    "train_acc": "accuracy on the training meanings",
    "test_acc": "accuracy on the held-out meanings",
    "test_acc_all": "held-out accuracy against the whole space",
    "test_token_acc": "held-out accuracy per token",
    "accuracy_ceiling": "best accuracy that the channel allows",
    "distinct_messages": "distinct messages, as a share of the meanings",
    "mean_length": "mean message length under the run's prior",
    "saturation": "unseen counts named like the largest seen one",
    "steps": "weight updates",
    "seconds": "seconds of training and measuring",
}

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
        _results(summary, options),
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
    return (
        f"{options['game'].replace('_', '-').title()} on {space.size:,} meanings, "
        f"{options['representation']} representation, estimator {options['estimator']}, "
        f"split {options['split']}, seed {options['random_seed']}, engine {config['engine']}"
    )


def _results(summary: Record, options: Record) -> Section:
    if not summary:
        return Section("Results", notes=["This run has not finished."])
    figures = flatten(summary)
    rows = [
        [words, name, figures[name]]
        for name, words in _FIGURES.items()
        if figures.get(name) is not None
    ]
    for name, rho in (summary.get("topsim") or {}).items():
        mark = ", estimated from a sample" if name in summary.get("topsim_estimated", ()) else ""
        reason = summary.get("topsim_undefined", {}).get(name)
        mark += f", undefined: {reason}" if reason else ""
        rows.append([f"topsim, {name}{mark}", f"topsim.{name}", rho])
    is_select = options["game"] == "set_select"
    task = f"against {options['n_distractors']} distractors" if is_select else "of the whole set"
    caption = f"Accuracy is that of greedy play, {task}."
    return Section("Results", tables=[Table(["figure", "key", "value"], rows, caption)])


def settings_section(configs: Sequence[Record], title: str = "Settings") -> Section:
    """List the options and versions that these runs have in common."""
    details = {}
    for key in ("options", "versions"):
        first, *others = (config[key] for config in configs)
        shared = [name for name in first if all(o.get(name) == first[name] for o in others)]
        details[key.title()] = Table(["name", "value"], [[n, str(first[n])] for n in shared])
    return Section(title, details=details)
