"""The report of a reproduction, with its tables and figures as files."""

from collections.abc import Callable, Sequence
from functools import cache

from egg_numerals.reports.figure_files import save_figures
from egg_numerals.reports.page import Page, Section
from egg_numerals.reports.tables import Entry, Table
from egg_numerals.reproduction.archive import Archive
from egg_numerals.reproduction.claims import CLAIMS, Claim
from egg_numerals.reproduction.exhibits import EXHIBITS
from egg_numerals.reproduction.experiments import EXPERIMENTS
from egg_numerals.reproduction.findings import ByPreset, Stored
from egg_numerals.reproduction.learnt import LEARNT
from egg_numerals.reproduction.procedures import Procedure
from egg_numerals.reproduction.verdicts import Judgement, Rule, overall
from egg_numerals.reproduction.wording import PRESET_NAMES

Judge = Callable[[Rule, str], Judgement]

_SUBTITLE = (
    "Chapter 4 of Shangmin Guo's “Emergence of Numeric Concepts in Multi-Agent Autonomous "
    "Communication” (2019). A value or a line is a mean over seeds, with a 95% Student's t "
    "interval, and nothing is smoothed. A curve is “still rising” or “still falling” if it ends "
    "below 1, its last quarter lies more than 0.01 from the one before, and the interval of that "
    "change excludes 0. Published values of figures were read by eye."
)
_QUICK = "QUICK RUN, on too few seeds and steps to say anything about the thesis"
_VERDICTS = (
    "The author's model decides each verdict, and the tuned defaults show how robust it is. A "
    "claim holds if all its rules hold, and does not if one of them does not."
)
_RULES = (
    "Comparisons are paired by seed, and ratios have geometric means. A rule with a half-way mark "
    "holds if its interval rules out no effect and its mean reaches the mark, and does not if the "
    "whole interval falls short of it. Any other rule holds if the whole interval obeys it, and "
    f"does not if none of it does. A language counts only if its pair reached {LEARNT:.0%}."
)
_ON_PRINTED = "The same rules, for pupils of the thesis's printed languages. These decide nothing."


def write_report(archive: Archive) -> Table:
    """Draw all that the archive holds, and return the table of verdicts."""
    stored: Stored = {experiment: archive.of(experiment) for experiment in EXPERIMENTS}
    planned = {own: _as_planned(own, found, archive.is_quick) for own, found in stored.items()}
    judge = cache(lambda rule, column: rule.judge(planned, column))
    verdicts = _verdict_table(judge, f"{_QUICK}." if archive.is_quick else _VERDICTS)
    rules = _rule_table(judge, lambda claim: claim.rules, _RULES)
    on_printed = _rule_table(judge, lambda claim: claim.on_printed, _ON_PRINTED)
    sections = {
        "claims": Section("The thesis's claims", tables=[verdicts, rules, on_printed]),
        **{name: item.section(stored) for name, item in EXHIBITS.items()},
        "origin": Section("What made these results", tables=[_origin_table(stored)]),
    }
    title = _QUICK if archive.is_quick else "Emergent numerals: the thesis, reproduced"
    page = Page(title, _SUBTITLE, list(sections.values()), _outdated(stored, planned))
    tables = archive.folder / "tables"
    tables.mkdir(parents=True, exist_ok=True)
    for name, section in sections.items():
        for number, table in enumerate(section.tables):
            table.save(tables / (f"{name}_{number + 1}" if number else name))
    save_figures(page, archive.folder / "figures")
    page.write(archive.folder / "report.html")
    return verdicts


def _as_planned(experiment: Procedure, by_preset: ByPreset, is_quick: bool) -> ByPreset:
    return {
        preset: found
        for preset, found in by_preset.items()
        if found.follows(experiment, preset)
        and list(found.seeds) == experiment.plan(preset, is_quick)[1]
    }


def _verdict_table(judge: Judge, caption: str) -> Table:
    def verdict(claim: Claim, column: str) -> str:
        return overall([judge(rule, column).verdict for rule in claim.rules])

    rows = [
        [claim.number, claim.words, *(verdict(claim, column) for column in PRESET_NAMES)]
        for claim in CLAIMS
    ]
    return Table(["", "claim", *PRESET_NAMES.values()], rows, caption)


def _rule_table(judge: Judge, rules_of: Callable[[Claim], Sequence[Rule]], caption: str) -> Table:
    rows: list[list[Entry]] = []
    for claim in CLAIMS:
        for rule in rules_of(claim):
            rows.append([claim.number, rule.figure, rule.test.words])
            for evidence, verdict, reason in (judge(rule, own) for own in PRESET_NAMES):
                rows[-1] += evidence[:2] if evidence else (None, None)
                rows[-1].append(f"{verdict}: {reason}" if reason else verdict)
    columns = [column for name in PRESET_NAMES.values() for column in (name, "seeds", "verdict")]
    return Table(["", "figure", "must be", *columns], rows, caption)


def _outdated(stored: Stored, planned: Stored) -> str | None:
    names = [own.name for own, by_preset in stored.items() if len(by_preset) > len(planned[own])]
    if not names:
        return None
    return (
        "Some results still lack seeds, or come from an earlier release with another model or "
        f"other settings. They are drawn below, and decide no claim: {', '.join(names)}."
    )


def _origin_table(stored: Stored) -> Table:
    rows = [
        [
            experiment.name,
            PRESET_NAMES[preset],
            f"{len(found.seeds)} ({found.seeds[0]} to {found.seeds[-1]})",
            found.origin["commit"] or f"version {found.origin['version']}",
            found.origin["date"],
            found.origin["command"],
        ]
        for experiment, by_preset in stored.items()
        for preset, found in by_preset.items()
    ]
    caption = "The folder data/ holds each experiment's flags, and every seed's figures."
    return Table(["experiment", "settings", "seeds", "commit", "date", "command"], rows, caption)
