"""A study's means over seeds, with a row for each cell."""

from collections import Counter
from collections.abc import Mapping, Sequence
from difflib import get_close_matches

from egg_numerals.errors import InputError
from egg_numerals.reports.tables import Entry, Table
from egg_numerals.reports.words import MEASURES, measure_words, option_words, value_words
from egg_numerals.studies.grids import Label
from egg_numerals.studies.intervals import mean_interval
from egg_numerals.studies.study import Run, Study, spelled

HEADLINE = (
    "train_acc",
    "test_acc",
    "topsim.hamming+edit",
    "topsim.euclidean+edit",
    "posdis",
    "numerals.code",
)
CAPTION = "Means over seeds, with 95%"


def chosen_measures(study: Study, names: Sequence[str] = ()) -> list[str]:
    """Return the named measures, by default those of `HEADLINE` that some run has."""
    known = study.measure_names()
    for name in names if known else ():
        if name not in known and name not in MEASURES:
            raise no_such("measure", name, known)
    return list(dict.fromkeys(names)) or [name for name in HEADLINE if name in known]


def no_such(what: str, name: str, known: Sequence[str]) -> InputError:
    close = get_close_matches(name, known, n=1)
    hint = f"did you mean {close[0]!r}? Choose" if close else "choose"
    return InputError(f"there is no {what} {name!r}: {hint} from {', '.join(known) or 'nothing'}")


def is_category(study: Study, name: str) -> bool:
    """Whether a measure's values are to be counted, since their mean would say nothing."""
    return name == "numerals.base" or any(isinstance(r.measures.get(name), str) for r in study.runs)


def label_cells(labels: Mapping[str, Label], axes: Sequence[str], in_words: bool) -> list[Entry]:
    own = ((axis, labels.get(axis, "")) for axis in axes)
    return [value_words(axis, label) if in_words else spelled(label) for axis, label in own]


def mean_table(study: Study, names: Sequence[str] = (), in_words: bool = False) -> Table:
    """Tabulate the `chosen_measures`, under their keys or `in_words` for a reader."""
    names, axes = chosen_measures(study, names), study.axes
    categories = {name for name in names if is_category(study, name)}
    rows: list[list[Entry]] = []
    for labels, runs in study.cells():
        entries = (_counted(runs, n) if n in categories else _mean(runs, n) for n in names)
        rows.append([*label_cells(labels, axes, in_words), len(runs), *entries])
    header = [*axes, "seeds", *names]
    if in_words:
        header = [*map(option_words, axes), "seeds", *map(measure_words, names)]
    return Table(header, rows, _caption(study, [n for n in names if n not in categories]))


def _mean(runs: Sequence[Run], name: str) -> Entry:
    values = [run.measures[name] for run in runs if name in run.measures]
    return mean_interval(values) if values else None


def _counted(runs: Sequence[Run], name: str) -> Entry:
    values = Counter(str(run.measures.get(name, "none")).replace("_", "-") for run in runs)
    return ", ".join(f"{value} ({times})" for value, times in values.most_common())


def _caption(study: Study, names: Sequence[str]) -> str:
    caption = [f"{CAPTION} Student's t intervals."]
    for name in names:
        n_lacking = sum(
            len(runs) - n_with
            for _, runs in study.cells()
            if (n_with := sum(name in run.measures for run in runs))
        )
        if not any(name in run.measures for run in study.runs):
            caption.append(f"No run has a value for {name}.")
        elif n_lacking:
            caption.append(f"Seeds with no value are left out of {name} ({n_lacking}).")
    if n_short := sum(bool(run.summary.get("shortfall")) for run in study.runs):
        caption.append(f"Runs far short of what their channel allows: {n_short} (see results.csv).")
    if study.failed:
        caption.append(f"Runs with no result: {len(study.failed)} of {len(study.runs)}.")
    return " ".join(caption)
