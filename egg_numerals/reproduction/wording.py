"""Words that the items share."""

from egg_numerals.reproduction.evidence import drift, ends
from egg_numerals.reproduction.findings import ByPreset, Findings

# The first decides each verdict.
PRESET_NAMES = {"thesis": "the author's model", "tuned": "tuned defaults"}


def effort(by_preset: ByPreset, what: str = "steps") -> str:
    """State each preset's budget."""
    return " ".join(
        f"{PRESET_NAMES[preset].capitalize()}: {len(found.seeds)} "
        f"seed{'s' * (len(found.seeds) > 1)}, {found.steps:,} {what}."
        for preset, found in by_preset.items()
    )


def at_cap(found: Findings, cell: str, figure: str) -> str:
    if not found.has(figure):
        return ""
    curves = found.curves(cell, figure)
    pace = 0 if (curves[:, -1] == 1).all() else drift(ends(curves))
    return "still rising" if pace > 0 else "still falling" if pace < 0 else ""
