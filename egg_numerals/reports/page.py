"""A report as one HTML file, with no script and nothing to fetch."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

import jinja2

from egg_numerals.files import refuse_foreign, write_text
from egg_numerals.reports.charts import Chart
from egg_numerals.reports.message_grid import MessageGrid
from egg_numerals.reports.tables import Table
lazy from egg_numerals.reports.curves import as_svg

Figure = Sequence[Chart] | MessageGrid

_MARK = b'<meta name="generator" content="egg_numerals">'


@dataclass(frozen=True)
class Section:
    """Shows a `lead`, `tables`, `figures` (by their files' names), `notes` and folded `details`."""

    title: str
    figures: Mapping[str, Figure] = field(default_factory=dict)
    notes: Sequence[str] = ()
    tables: Sequence[Table] = ()
    details: Mapping[str, Table | Sequence[Table]] = field(default_factory=dict)
    lead: str = ""


@dataclass(frozen=True)
class Page:
    title: str
    subtitle: str
    sections: Sequence[Section]
    warning: str | None = None

    def figures(self) -> dict[str, Figure]:
        return {name: f for section in self.sections for name, f in section.figures.items()}

    def html(self) -> str:
        return _template().render(page=self)

    def write(self, path: Path) -> None:
        # A file's name need not be valid Unicode.
        write_text(path, self.html().encode(errors="replace").decode())


def check_replaceable(path: Path) -> None:
    """Refuse a file that is not an earlier report."""
    refuse_foreign(path.parent, [path.name], lambda own: _MARK in own.read_bytes())


@cache
def _template() -> jinja2.Template:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("egg_numerals.reports", ""),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals["as_svg"] = as_svg
    return environment.get_template("page.html")
