"""The run folder: its format, writing and reading. docs/run-format.md describes the files."""

import json
from collections.abc import Container, Iterable, Mapping, Sequence
from dataclasses import dataclass, is_dataclass
from itertools import count
from math import isfinite
from pathlib import Path
from statistics import fmean
from typing import Any

from egg_numerals.errors import InputError
from egg_numerals.files import write_text
from egg_numerals.languages import Language, read_table, write_table
from egg_numerals.meanings import MeaningSpace
from egg_numerals.migrations import migrated

FORMAT = 2
FILES = (
    "checkpoint.pt",
    "config.json",
    "generations",
    "language.csv",
    "metrics.jsonl",
    "report.html",
    "senders",
    "summary.json",
)

Record = dict[str, Any]

# What readers rely on. A file that lacks one of these is damaged.
_CONFIG = {"given": list, "engine": str, "versions": dict, "task": str, "callbacks": list}
_OPTIONS = {
    **dict.fromkeys(("game", "representation", "estimator", "split"), str),
    **dict.fromkeys(("n_kinds", "max_count", "n_distractors", "random_seed"), int),
    **dict.fromkeys(("batches_per_epoch", "update_freq", "n_generations"), int),
}
_RECORD = {"mode": str, "phase": str, "generation": int, "epoch": int, "steps": int}
_SUMMARY = {"steps": int, "train_acc": float, "topsim": dict | None}


@dataclass(frozen=True)
class RunFolder:
    """The files of one run. Each is replaced whole, so a folder can be read while it trains."""

    path: Path

    def __post_init__(self) -> None:
        object.__setattr__(self, "path", Path(self.path))

    @property
    def checkpoint_path(self) -> Path:
        return self.path / "checkpoint.pt"

    @property
    def report_path(self) -> Path:
        return self.path / "report.html"

    @property
    def is_started(self) -> bool:
        return (self.path / "config.json").exists()

    @property
    def is_finished(self) -> bool:
        return (self.path / "summary.json").exists()

    def generation_path(self, generation: int) -> Path:
        return self.path / "generations" / f"{generation:04d}"

    def language_path(self, generation: int | None = None, sender: int = 1) -> Path:
        """Where the final language is, or that of one generation, or of a population's sender."""
        folder = self.path if generation is None else self.generation_path(generation)
        return (folder if sender == 1 else folder / "senders" / f"{sender:02d}") / "language.csv"

    def config(self) -> Record:
        """Return the content of config.json, with all that an earlier format lacked filled in."""
        if not self.is_started:
            raise InputError(f"{self.path} is not a run folder: it has no config.json")
        path = self.path / "config.json"
        config = _parse(path.read_bytes(), path)
        if "format" not in config or not isinstance(config.get("options"), dict):
            raise InputError(f"{path} is not the config of a run: it lacks `format` or `options`")
        if config["format"] not in range(1, FORMAT + 1):
            raise InputError(
                f"{path} has format {config['format']!r}, and this version reads formats up to "
                f"{FORMAT}: upgrade egg_numerals"
            )
        _checked(config["options"], _OPTIONS, path)
        return _checked(migrated(config), _CONFIG, path)

    def records(self) -> list[Record]:
        path = self.path / "metrics.jsonl"
        lines = path.read_bytes().splitlines() if path.exists() else []
        return [_parse(line, f"{path}, line {n}", _RECORD) for n, line in enumerate(lines, 1)]

    def summary(self) -> Record:
        if not self.is_finished:
            raise InputError(f"{self.path} has not finished: run its command again to resume it")
        path = self.path / "summary.json"
        return _parse(path.read_bytes(), path, _SUMMARY)

    def existing_language_path(self, generation: int | None = None, sender: int = 1) -> Path:
        """Like `language_path`, with an error that says why a language is not there."""
        options, path = self.config()["options"], self.language_path(generation, sender)
        if not 1 <= sender <= (size := options.get("population", 1)):
            raise InputError(f"{self.path} has no sender {sender}: its population is {size}")
        if not path.exists():
            is_silent = options["estimator"] == "none"
            cause = "--estimator none sends no messages" if is_silent else "it has not got that far"
            raise InputError(f"{self.path} has no {path.relative_to(self.path)}: {cause}")
        return path

    def language(self, generation: int | None = None, sender: int = 1) -> Language:
        path = self.existing_language_path(generation, sender)
        return self.whole(read_table(path), path)

    def whole(self, language: Language, path: Path) -> Language:
        """Refuse a language that was read from a file of this run's that is cut off."""
        options = self.config()["options"]
        if len(language) != (size := MeaningSpace(options["n_kinds"], options["max_count"]).size):
            raise InputError(f"{path} is damaged: it has {len(language):,} of {size:,} meanings")
        return language

    def write_config(self, options: Record, **about: Any) -> None:
        config = {"format": FORMAT, "options": options, **about}
        write_text(self.path / "config.json", _dump(config, indent=2))

    def write_records(self, records: Iterable[Record]) -> None:
        write_text(self.path / "metrics.jsonl", "".join(map(_dump, records)))

    def write_languages(self, languages: Iterable[Language], generation: int | None = None) -> None:
        """Write the language of each sender."""
        for sender, language in enumerate(languages, 1):
            path = self.language_path(generation, sender)
            path.parent.mkdir(parents=True, exist_ok=True)
            write_table(language, path)

    def write_summary(self, summary: Record) -> None:
        """Write this last: it marks the run as finished."""
        write_text(self.path / "summary.json", _dump(summary, indent=2))


def _dump(record: Record, indent: int | None = None) -> str:
    return json.dumps(record, indent=indent) + "\n"


def _parse(text: bytes, place: object, shape: Mapping[str, Any] = {}) -> Record:
    try:
        record = json.loads(text)
    except ValueError as error:
        raise InputError(f"{place} is damaged: {error}") from None
    if not isinstance(record, dict):
        raise InputError(f"{place} is damaged: expected a JSON object")
    return _checked(record, shape, place)


def _checked(record: Record, shape: Mapping[str, Any], place: object) -> Record:
    for name, kind in shape.items():
        if not isinstance(record.get(name, ...), kind):
            raise InputError(f"{place} is damaged: `{name}` is missing, or of the wrong type")
    return record


def flatten(record: Record, prefix: str = "") -> Record:
    """Join the names of nested measures with dots, as in `topsim.hamming+edit`."""
    flat: Record = {}
    for name, value in record.items():
        is_nested = isinstance(value, dict)
        flat |= flatten(value, f"{prefix}{name}.") if is_nested else {prefix + name: value}
    return flat


def mean_of(values: Sequence[Any]) -> Any:
    """Average like records, number by number. A number that any of them lacks is None.

    Of anything that is no number, the commonest value stands for all.
    """
    first = values[0]
    if all(value == first for value in values):
        return first
    if all(isinstance(value, dict | None) for value in values):
        records = [value or {} for value in values]
        names = dict.fromkeys(name for record in records for name in record)
        return {name: mean_of([record.get(name) for record in records]) for name in names}
    if all(isinstance(value, list | tuple) and len(value) == len(first) for value in values):
        return [mean_of(own) for own in zip(*values, strict=True)]
    if any(isinstance(value, int | float) for value in values):
        return fmean(values) if all(isinstance(value, int | float) for value in values) else None
    return max(values, key=lambda value: (value is not None) * values.count(value))


def unused_name(name: str, taken: Container[str]) -> str:
    names = (name if number == 1 else f"{name}_{number}" for number in count(1))
    return next(own for own in names if own not in taken)


def as_plain(value: Any) -> Any:
    """Return a user's measure as JSON can hold it. A number that is not finite becomes None."""
    value = value.tolist() if hasattr(value, "tolist") else value
    if is_dataclass(value) and not hasattr(value, "__float__"):
        value = vars(value)
    if isinstance(value, Mapping):
        return {str(name): as_plain(own) for name, own in value.items()}
    if isinstance(value, list | tuple):
        return [as_plain(own) for own in value]
    if value is None or isinstance(value, int | str):
        return value
    if not hasattr(value, "__float__"):
        raise InputError(f"expected a number or a dict of numbers, got {type(value).__name__}")
    return float(value) if isfinite(value) else None


def egg_mode(record: Record) -> str:
    """EGG's logs, and so the scripts that read them, call validation "test"."""
    return "test" if record["mode"] == "validation" else record["mode"]
