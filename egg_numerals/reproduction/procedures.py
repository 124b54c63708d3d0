"""The kinds of experiment, and what may be spent on one."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

Flags = Mapping[str, Any]

FIRST_SEED = 100  # The defaults were tuned, and the budgets chosen, on lower ones.
SELECT, RECONSTRUCT = "set_select", "set_reconstruct"
CHAIN, CONTROL = "iterated learning", "plain play"


class Budget(NamedTuple):
    """How many seeds run, and the flags that say for how long."""

    n_seeds: int
    flags: Flags

    @property
    def seeds(self) -> range:
        return range(FIRST_SEED, FIRST_SEED + self.n_seeds)


def spend(n_seeds: int, steps: int, evaluate_every: int, **flags: Any) -> Budget:
    lengths = {"n_epochs": steps // evaluate_every, "batches_per_epoch": evaluate_every}
    return Budget(n_seeds, lengths | flags)


@dataclass(frozen=True, eq=False)
class Procedure:
    """`full` and `quick` hold a budget for each preset under which it runs."""

    name: str
    flags: Flags
    full: Mapping[str, Budget]
    quick: Mapping[str, Budget]

    def budgets(self, is_quick: bool) -> Mapping[str, Budget]:
        return self.quick if is_quick else self.full

    def plan(self, preset: str, is_quick: bool) -> tuple[Flags, list[int]]:
        """Return all the flags, and the seeds. There are none under a preset with no budget."""
        budget = self.budgets(is_quick).get(preset, Budget(0, {}))
        return {**self.flags, "preset": preset, **budget.flags}, list(budget.seeds)

    def cells(self, preset: str) -> Iterator[tuple[str, str, Flags]]:
        """Yield the name, the game and the further flags of each setting in which pairs play."""
        return iter(())

    def cell_flags(self, preset: str, is_quick: bool) -> dict[str, Flags]:
        """Return whatever else decides each cell's results, beside the flags of the plan."""
        return {name: {"game": game, **flags} for name, game, flags in self.cells(preset)}

    def preset_for(self, column: str) -> str:
        """The tuned defaults stand in where the author's model is too slow to run."""
        return column if column in self.full else "tuned"


@dataclass(frozen=True, eq=False)
class Play(Procedure):
    """Pairs play in each of `settings`, which give the game and any further flags.

    `departures` holds yet more flags, for one preset in one setting.
    """

    settings: Mapping[str, tuple[str, Flags]] = field(default_factory=dict)
    departures: Mapping[tuple[str, str], Flags] = field(default_factory=dict)

    def cells(self, preset: str) -> Iterator[tuple[str, str, Flags]]:
        for name, (game, flags) in self.settings.items():
            yield name, game, {**flags, **self.departures.get((preset, name), {})}


@dataclass(frozen=True, eq=False)
class Chains(Procedure):
    """Iterated learning and, under the `controlled` presets, plain play for the same steps."""

    game: str = SELECT
    controlled: Collection[str] = ("thesis", "tuned")

    def cells(self, preset: str) -> Iterator[tuple[str, str, Flags]]:
        yield CHAIN, self.game, {}


class Emergent(NamedTuple):
    """The language that a setting ends with. Each pupil gets that of its own seed and preset."""

    source: Play
    setting: str

    def flags(self, preset: str, is_quick: bool) -> Flags:
        shared, _ = self.source.plan(preset, is_quick)
        return {**shared, **self.source.cell_flags(preset, is_quick)[self.setting]}


@dataclass(frozen=True, eq=False)
class Teaching(Procedure):
    """Fresh agents learn each of `languages`, which `learnability` knows by these names."""

    learner: str = "sender"
    languages: Mapping[str, str | Emergent] = field(default_factory=dict)
    criterion: float = 0.8

    def cell_flags(self, preset: str, is_quick: bool) -> dict[str, Flags]:
        def described(language: str | Emergent) -> str | Flags:
            if isinstance(language, Emergent):
                return language.flags(preset, is_quick)
            return Path(language).name  # A table's folder differs between machines.

        return {
            name: {"learner": self.learner, "language": described(language)}
            for name, language in self.languages.items()
        }
