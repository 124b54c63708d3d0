"""Words that the items share."""

from collections.abc import Mapping

from egg_numerals.reproduction.findings import Findings

ByPreset = Mapping[str, Findings]

PRESET_NAMES = {"tuned": "tuned", "thesis": "thesis preset"}


def effort(by_preset: ByPreset, what: str = "steps") -> str:
    """State each preset's budget."""
    return " ".join(
        f"{PRESET_NAMES[preset].capitalize()}: {len(found.seeds)} seeds, {found.steps:,} {what}."
        for preset, found in by_preset.items()
    )


def at_cap(found: Findings, cell: str, figure: str) -> str:
    return "still improving" if found.is_improving(cell, figure) else ""
