"""Figures, tables and pages, from stored results."""

from egg_numerals.reports.run_page import write_run_report

__all__ = ["write_run_report"]
