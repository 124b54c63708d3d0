"""How fast fresh agents learn each of some languages, over several seeds."""

import hashlib
import json
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from egg_numerals.config.defaults import resolve
from egg_numerals.config.definition import definition_of
from egg_numerals.config.flags import checked, digest_of, identity
from egg_numerals.config.options import MAX_LEN, MAX_VOCAB_SIZE, Options
from egg_numerals.config.presets import for_a_pupil
from egg_numerals.errors import InputError, RunError
from egg_numerals.files import write_text
from egg_numerals.languages import Language
from egg_numerals.results import Record
from egg_numerals.studies.learnability_languages import design_named, read_teachable
from egg_numerals.studies.pool import run_jobs
lazy from egg_numerals.training.teaching import teach

# Each learner's game and agent. Senders are the same in both games.
LEARNERS = {
    "select": ("set_select", "receiver"),
    "reconstruct": ("set_reconstruct", "receiver"),
    "sender": ("set_select", "sender"),
}


@dataclass(frozen=True)
class Pupil:
    """One fresh agent, the language that it is taught, and the folder that keeps its curve."""

    name: str
    learner: str
    language: Language = field(repr=False)
    options: Options
    folder: Path

    @cached_property
    def path(self) -> Path:
        """Named after all that decides the curve, so that a changed command never reuses it."""
        table = hashlib.sha256(self.language.meanings.tobytes() + self.language.messages.tobytes())
        name = f"{self.learner}-{table.hexdigest()[:12]}-{digest_of(self.options)}"
        return self.folder / "pupils" / f"{name}.json"

    def curve(self) -> list[Record]:
        with suppress(ValueError, KeyError, TypeError):
            curve = json.loads(self.path.read_bytes())["curve"]
            if curve and all(point["steps"] > 0 and point["train_acc"] >= 0 for point in curve):
                return curve
        raise InputError(f"{self.path} is damaged: delete it, and that pupil is taught again")


def enrol(
    names: Sequence[str],
    learners: Sequence[str],
    n_seeds: int,
    folder: Path,
    given: Mapping[str, Any],
) -> list[Pupil]:
    """Plan a pupil for each language, learner and seed. `given` holds flags of the games."""
    designs = {name: design_named(name) for name in names}
    stored = {name: read_teachable(Path(name)) for name, design in designs.items() if not design}
    given = {**_space_of(stored, given), **checked(given)}
    space, first_seed = Options("", **given).space, given.get("random_seed", 0)
    pupils = []
    for seed, (name, design) in product(range(first_seed, first_seed + n_seeds), designs.items()):
        language = design(space, seed) if design else stored[name]
        for learner in learners:
            options = _options(name, language, learner, {**given, "random_seed": seed})
            pupils.append(Pupil(name, learner, language, options, folder))
    return pupils


def unused_flags(pupils: Sequence[Pupil], given: Collection[str]) -> list[str]:
    """Say which of the given flags change nothing for any pupil."""
    return sorted(
        set.intersection(*(set(definition_of(pupil.options).idle_flags(given)) for pupil in pupils))
    )


def _options(name: str, language: Language, learner: str, given: Mapping[str, Any]) -> Options:
    """Fit the channel to the language."""
    game, agent = LEARNERS[learner]
    max_len, n_symbols = language.messages.shape[1] + 1, len(language.symbols) + 1
    if max_len > MAX_LEN or n_symbols > MAX_VOCAB_SIZE:
        raise InputError(
            f"{name}: a language must have under {MAX_VOCAB_SIZE:,} symbols, "
            f"and under {MAX_LEN} in a message"
        )
    settings = for_a_pupil(Options("", **given), agent, is_baseline=name == "objects")
    if "transformer" in (given.get("cell"), given.get("receiver_cell")):
        settings["estimator"] = "scst"  # No pupil uses one, but EGG's Transformer needs this kind.
    # A sender meets no distractors, so it needs no batch to draw them from.
    unused = {"train_distractors": 1} if agent == "sender" else {}
    return resolve(game, {**settings, **given, "max_len": max_len, **unused})


def steps_to_criterion(steps: ArrayLike, accuracy: ArrayLike, criterion: float) -> tuple[Any, Any]:
    """Map curves [..., point] to the steps until `criterion` (or else all), and who got there."""
    steps, has_reached = np.asarray(steps), np.asarray(accuracy) >= criterion
    return np.where(has_reached, steps, steps[..., -1:]).min(axis=-1), has_reached.any(axis=-1)


def teach_all(pupils: Sequence[Pupil], workers: int | None = None) -> None:
    """Teach the pupils that have no curve yet."""
    waiting = list({pupil.path: pupil for pupil in pupils if not pupil.path.exists()}.values())
    outcomes = run_jobs(_teach, waiting, workers, description="pupils")
    failed = [pair for pair in zip(waiting, outcomes, strict=True) if pair[1].has_failed]
    if failed:
        pupil, outcome = failed[0]
        raise RunError(
            f"{len(failed)} of {len(pupils)} pupils failed, and the others' curves are kept; "
            f"{pupil.name}, {pupil.learner}, seed {pupil.options.random_seed}: {outcome.error}"
        )


def _teach(pupil: Pupil) -> None:
    pupil.path.parent.mkdir(parents=True, exist_ok=True)
    curve = teach(pupil.language, LEARNERS[pupil.learner][1], pupil.options)
    about = {"language": pupil.name, "learner": pupil.learner, "options": identity(pupil.options)}
    write_text(pupil.path, json.dumps({**about, "curve": curve}))


def _space_of(stored: Mapping[str, Language], given: Mapping[str, Any]) -> dict[str, int]:
    """The smallest space that holds the stored languages. Designed ones take the same."""
    if not stored:
        return {}
    meanings = [language.meanings for language in stored.values()]
    space = {"n_kinds": meanings[0].shape[1], "max_count": int(max(map(np.max, meanings)))}
    n_kinds, max_count = ({**space, **given}[name] for name in space)
    for name, counts in zip(stored, meanings, strict=True):
        if counts.shape[1] != n_kinds or counts.max() > max_count:
            raise InputError(
                f"{name} has {counts.shape[1]} kinds with counts to {counts.max()}, which do not "
                f"fit --n_kinds {n_kinds} with --max_count {max_count}"
            )
    return space
