"""Tiny grids, and the `study` command in this process."""

import csv
import json

import tiny

from egg_numerals.cli import main

BASE = {name: value for name, value in tiny.TINY.items() if name != "random_seed"}


def write_grid(folder, game="set_select", **flags):
    path = folder / game / "grid.json"
    path.parent.mkdir(exist_ok=True)
    path.write_text(json.dumps(BASE | flags))
    return path


def study(*arguments):
    """Return the command's exit status."""
    try:
        main(["study", *map(str, arguments)])
    except SystemExit as stop:
        return stop.code
    return 0


def results(folder):
    with (folder / "results.csv").open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))
