"""Which emergent languages count: those whose pair had learnt its game."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import compress

import numpy as np
from numpy.typing import NDArray

from egg_numerals.reproduction.experiments import LANGUAGE_GAMES
from egg_numerals.reproduction.findings import ByPreset, Findings, Stored
from egg_numerals.reproduction.procedures import Emergent, Play, Procedure, Teaching
from egg_numerals.reproduction.wording import PRESET_NAMES

LEARNT = 0.96  # Where the author stops play.


def has_learnt(found: Findings, setting: str) -> NDArray:
    """Say of each seed whether its pair played about as well as the author's."""
    return found.finals(setting, "train_acc") >= LEARNT


def learnt_by_seed(found: Findings, pairs: Findings, setting: str) -> NDArray:
    """Say of each seed that was `found` whether the pair of that seed had learnt."""
    return np.isin(found.seeds, np.compress(has_learnt(pairs, setting), pairs.seeds))


def _emergent_cells(experiment: Procedure) -> dict[str, Emergent]:
    """Map each cell that holds or teaches an emergent language to where it was invented."""
    if isinstance(experiment, Teaching):
        languages = experiment.languages.items()
        return {cell: own for cell, own in languages if isinstance(own, Emergent)}
    if isinstance(experiment, Play) and experiment in LANGUAGE_GAMES:
        return {cell: Emergent(experiment, cell) for cell in experiment.settings}
    return {}


def to_draw(experiment: Procedure, stored: Stored) -> ByPreset:
    """Leave out the languages that do not count, so that a figure shows what its rules read.

    Each record that stays names its `seed`. A cell in which none counts stays whole.
    """
    drawn = {}
    for preset, found in stored[experiment].items():
        counted, cells = _counted(experiment, stored, preset), {}
        for cell, records in found.cells.items():
            named = [own | {"seed": seed} for own, seed in zip(records, found.seeds, strict=True)]
            cells[cell] = [*compress(named, counted.get(cell, ()))] or named
        drawn[preset] = replace(found, cells=cells)
    return drawn


def left_out(experiments: Sequence[Procedure], stored: Stored) -> list[str]:
    """Return notes on what `to_draw` does with languages that do not count, if there are any."""
    notes = (
        f"Only the languages of pairs that reached {LEARNT:.0%} are shown. The tables count them."
        if counted.any()
        else f"No pair behind “{cell}” reached {LEARNT:.0%} under {PRESET_NAMES[preset]}, so all "
        "their languages are shown."
        for experiment in experiments
        for preset in stored[experiment]
        for cell, counted in _counted(experiment, stored, preset).items()
        if not counted.all()
    )
    return [*dict.fromkeys(notes)]


def _counted(experiment: Procedure, stored: Stored, preset: str) -> dict[str, NDArray]:
    return {
        cell: learnt_by_seed(stored[experiment][preset], pairs, own.setting)
        for cell, own in _emergent_cells(experiment).items()
        if (pairs := stored[own.source].get(preset))
    }
