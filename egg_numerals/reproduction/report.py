"""The report of a reproduction, with its tables and figures as files."""

from egg_numerals.reports.figure_files import save_figures
from egg_numerals.reports.page import Page, Section
from egg_numerals.reports.tables import Entry, Table
from egg_numerals.reproduction.archive import Archive
from egg_numerals.reproduction.claims import CLAIMS, Claim
from egg_numerals.reproduction.exhibits import EXHIBITS
from egg_numerals.reproduction.experiments import EXPERIMENTS
from egg_numerals.reproduction.verdicts import overall
from egg_numerals.reproduction.wording import PRESET_NAMES

_SUBTITLE = (
    "Chapter 4 of Shangmin Guo's “Emergence of Numeric Concepts in Multi-Agent Autonomous "
    "Communication” (2019). Below the claims, a value or a line is a mean over seeds, with a 95% "
    "Student's t interval. Nothing is smoothed. A "
    "cell is “still improving” if its mean curve ends under 0.99, with its last quarter more than "
    "0.01 above the one before. Published values of figures were read by eye."
)
_QUICK = "QUICK RUN, on too few seeds and steps to say anything about the thesis"


def write_report(archive: Archive) -> Table:
    """Draw all that the archive holds, and return the table of verdicts."""
    judged = {claim.number: _judged(claim, archive) for claim in CLAIMS}
    verdicts = _verdict_table(judged, archive.is_quick)
    sections = {
        "claims": Section("The thesis's claims", tables=[verdicts, _rule_table(judged)]),
        **{name: item.section(archive) for name, item in EXHIBITS.items()},
        "origin": Section("What made these results", tables=[_origin_table(archive)]),
    }
    title = _QUICK if archive.is_quick else "Emergent numerals: the thesis, reproduced"
    page = Page(title, _SUBTITLE, list(sections.values()))
    tables = archive.folder / "tables"
    tables.mkdir(parents=True, exist_ok=True)
    for name, section in sections.items():
        for number, table in enumerate(section.tables):
            table.save(tables / (f"{name}_{number + 1}" if number else name))
    save_figures(page, archive.folder / "figures")
    page.write(archive.folder / "report.html")
    return verdicts


# For each preset, the estimate and the verdict of each rule.
Judged = dict[str, list[tuple[Entry, str]]]


def _judged(claim: Claim, archive: Archive) -> Judged:
    return {
        preset: [
            rule.judge([archive.of(experiment).get(preset) for experiment in rule.experiments])
            for rule in claim.rules
        ]
        for preset in PRESET_NAMES
    }


def _verdict_table(judged: dict[str, Judged], is_quick: bool) -> Table:
    rows = [
        [claim.number, claim.words]
        + [overall([verdict for _, verdict in own]) for own in judged[claim.number].values()]
        for claim in CLAIMS
    ]
    caption = "A claim holds if all its rules hold, and does not if one of them does not."
    return Table(["", "claim", *PRESET_NAMES.values()], rows, f"{_QUICK}." if is_quick else caption)


def _rule_table(judged: dict[str, Judged]) -> Table:
    rows: list[list[Entry]] = []
    for claim in CLAIMS:
        for rule, *results in zip(claim.rules, *judged[claim.number].values(), strict=True):
            cells = [cell for result in results for cell in result]
            rows.append([claim.number, rule.words, *cells])
    caption = (
        "Means over seeds, with Student's 95% intervals. Comparisons are paired by seed, and "
        "ratios have geometric means. A rule holds if its whole interval obeys it, and does not if "
        "none of it does. It is inconclusive otherwise; where more steps might reverse it, since a "
        "cell was still improving or a pupil never reached its criterion; and where it rests on "
        "the language of a game that ended under 50% accuracy."
    )
    columns = [column for name in PRESET_NAMES.values() for column in (name, "verdict")]
    return Table(["", "rule", *columns], rows, caption)


def _origin_table(archive: Archive) -> Table:
    rows = [
        [
            experiment.name,
            PRESET_NAMES[preset],
            f"{found.seeds[0]} to {found.seeds[-1]}",
            found.origin["commit"] or f"version {found.origin['version']}",
            found.origin["date"],
            found.origin["command"],
        ]
        for experiment in EXPERIMENTS
        for preset, found in archive.of(experiment).items()
    ]
    caption = "The folder data/ holds each experiment's flags, and every seed's figures."
    return Table(["experiment", "settings", "seeds", "commit", "date", "command"], rows, caption)
