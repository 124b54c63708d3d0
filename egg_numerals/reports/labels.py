"""A summary's measures in words, for the terminal and for a report."""

from typing import NamedTuple

from egg_numerals.results import Record, flatten

_SHARES = {
    "train_acc": "training accuracy, {task}",
    "test_acc": "held-out accuracy, {task}",
    "train_acc_by_need": "training accuracy, weighted by need",
    "test_acc_by_need": "held-out accuracy, weighted by need",
    "train_acc_all": "training accuracy, whole space",
    "test_acc_all": "held-out accuracy, whole space",
    "train_token_acc": "training accuracy, per token",
    "test_token_acc": "held-out accuracy, per token",
    "accuracy_ceiling": "best accuracy that the channel allows",
    "distinct_messages": "distinct messages",
    "saturation": "unseen counts named like the largest seen",
}
_OTHERS = {"mean_length": "mean message length", "steps": "steps", "seconds": "seconds"}
_SHOWN_ELSEWHERE = ("n_scored.", "topsim_bands.", "log_probability")


class Row(NamedTuple):
    words: str
    key: str
    value: float | None

    @property
    def text(self) -> str:
        if self.value is None:
            return "undefined"
        if self.key in _SHARES:
            return f"{self.value:.2%}"
        return f"{self.value:,}" if isinstance(self.value, int) else f"{self.value:,.3f}"


def result_rows(summary: Record, task: str) -> list[Row]:
    """Return our measures, then those of a user's code under their own names, then the effort."""
    flat, estimated = flatten(summary), summary.get("topsim_estimated", ())
    words = {key: own.format(task=task) for key, own in _SHARES.items()}
    for name in summary.get("topsim") or ():
        words[f"topsim.{name}"] = f"topsim, {name}{' (estimate)' * (name in estimated)}"
    for key, value in flat.items():
        if isinstance(value, int | float) and not key.startswith((*_SHOWN_ELSEWHERE, *_OTHERS)):
            words.setdefault(key, key)
    return [
        Row(own, key, flat[key])
        for key, own in (words | _OTHERS).items()
        if flat.get(key) is not None or key.startswith("topsim.")
    ]
