"""The files that sum a study up: tidy tables, a paper's tables, and its figures."""

import re
from collections.abc import Sequence
from pathlib import Path

from egg_numerals.config.calls import read_calls
from egg_numerals.config.definition import GAMES
from egg_numerals.files import refuse_foreign, write_records
from egg_numerals.reports.words import MEASURES
from egg_numerals.studies import comparison, summary
from egg_numerals.studies.factor_charts import factor_figures
from egg_numerals.studies.grids import Cell
from egg_numerals.studies.study import Study
lazy from egg_numerals.reports.figure_files import save_figure

FIGURES = "table-figures"
# What shows that a file is an earlier one of ours.
_MARKS = {
    "results.csv": "random_seed,status,",
    "curves.csv": "random_seed,generation,phase,",
    **dict.fromkeys(("table.md", "table.tex"), summary.CAPTION),
    "comparison.csv": "measure,axis,value,baseline,",
    **dict.fromkeys(("comparison.md", "comparison.tex"), comparison.CAPTION),
}


def check_replaceable(folder: Path) -> None:
    """Refuse a folder in which a summary would overwrite anything but an earlier one."""
    refuse_foreign(folder, _MARKS, lambda path: _MARKS[path.name].encode() in path.read_bytes())


def check_names(cells: Sequence[Cell], measures: Sequence[str], axes: Sequence[str]) -> None:
    """Refuse a measure or an axis that these cells cannot give, before any of them has run."""
    comparison.check_axes(axes, list(dict.fromkeys(name for cell in cells for name in cell.labels)))
    own = dict.fromkeys(pattern for cell in cells for pattern in _own_measures(cell))
    for name in measures:
        if name not in MEASURES and not any(re.fullmatch(pattern, name) for pattern in own):
            raise summary.no_such("measure", name, list(MEASURES))


def _own_measures(cell: Cell) -> list[str]:
    """What a user's code measures is known only by how its names begin."""
    metrics = read_calls("metric", cell.flags.get("metric", ()))
    return [
        *(rf"{re.escape(call.name)}(_\d+)?(\..+)?" for call in metrics),
        *[r"callbacks\..+"] * bool(cell.flags.get("callback")),
        *["(train|test)_.+"] * bool(cell.flags.get("loss") or cell.game not in GAMES),
    ]


def write_tidy_tables(study: Study, folder: Path) -> None:
    write_records(folder / "results.csv", study.results())
    write_records(folder / "curves.csv", study.curves(), least=study.curve_columns())


def write_means(study: Study, folder: Path, measures: Sequence[str]) -> None:
    by_keys, in_words = (summary.mean_table(study, measures, own) for own in (False, True))
    by_keys.save(folder / "table", for_a_paper=in_words)


def write_comparison(contrasts: Sequence[comparison.Contrast], folder: Path) -> None:
    write_records(folder / "comparison.csv", [own.as_row() for own in contrasts])
    by_keys, in_words = (comparison.comparison_table(contrasts, own) for own in (False, True))
    by_keys.save(folder / "comparison", for_a_paper=in_words)


def write_figures(
    study: Study, folder: Path, measures: Sequence[str], axes: Sequence[str]
) -> list[str]:
    """Draw each measure against each axis, and return the names of the figures."""
    figures = factor_figures(study, measures, axes)
    for name, charts in figures.items():
        save_figure(name, charts, folder / FIGURES)
    return list(figures)
