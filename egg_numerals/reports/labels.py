"""A summary's measures as rows, for the terminal and for a report."""

from typing import NamedTuple

from egg_numerals.reports.words import MEASURES, SHARES, TOPSIMS
from egg_numerals.results import Record, flatten

_MAIN = (
    *SHARES,
    *TOPSIMS,
    "test_count_error",
    "posdis",
    "bosdis",
    "mean_length",
    "steps",
    "seconds",
)


class Row(NamedTuple):
    words: str
    key: str
    value: float | None

    @property
    def is_main(self) -> bool:
        """Whether it is worth a line of the last screen, as a user's own measures are."""
        return self.key in _MAIN or self.key not in MEASURES

    @property
    def text(self) -> str:
        if self.value is None:
            return "undefined"
        if self.key in SHARES:
            return f"{self.value:.2%}"
        return f"{self.value:,}" if isinstance(self.value, int) else f"{self.value:,.3f}"


def result_rows(summary: Record, task: str) -> list[Row]:
    """Return our measures, and then those of a user's code under their own names."""
    flat = flatten(summary)
    words = MEASURES | {key: key for key in flat if key not in MEASURES}
    for key in "train_acc", "test_acc":
        words[key] += f", {task}"
    for name in summary.get("topsim_estimated", ()):
        words[f"topsim.{name}"] += ", estimated"
    return [
        Row(own, key, flat[key])
        for key, own in words.items()
        if isinstance(flat.get(key), int | float) or (key in TOPSIMS and key in flat)
    ]


def held_out_sentence(summary: Record) -> str:
    """Say on how many meanings the held-out accuracy rests."""
    if not (n_held_out := summary["n_scored"]["test"]):
        return "No meaning was held out."
    meanings = f"{n_held_out:,} meaning{'s' * (n_held_out > 1)}"
    coarse = f", so each is worth {1 / n_held_out:.0%} of it" * (1 < n_held_out < 50)
    return f"The held-out accuracy rests on {meanings}{coarse}."
