"""What is run: the settings of chapter 4, and what we spend on each."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

Flags = Mapping[str, Any]

FIRST_SEED = 100  # The defaults were tuned on lower ones.
SELECT, RECONSTRUCT = "set_select", "set_reconstruct"
ESTIMATORS = ("gumbel", "reinforce", "scst")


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


@dataclass(frozen=True, eq=False)
class Play(Procedure):
    """Pairs play in each of `settings`, which give the game and any further flags."""

    settings: Mapping[str, tuple[str, Flags]] = field(default_factory=dict)


@dataclass(frozen=True, eq=False)
class Chains(Procedure):
    """Iterated learning, and plain play for the same steps."""

    game: str = SELECT


class Emergent(NamedTuple):
    """The language that a setting ends with. Each pupil gets that of its own seed and preset."""

    source: Play
    setting: str


@dataclass(frozen=True, eq=False)
class Teaching(Procedure):
    """Fresh agents learn each of `languages`, which `learnability` knows by these names."""

    learner: str = "sender"
    languages: Mapping[str, str | Emergent] = field(default_factory=dict)
    criterion: float = 0.8


CHAIN, CONTROL = "iterated learning", "plain play"

_35 = {"n_kinds": 2, "max_count": 5, "split": "none"}
_80 = {"representation": "linear", "n_kinds": 2, "max_count": 8, "split": "none"}
_9999 = {"n_kinds": 4, "max_count": 9}
_AS_IN_THE_FIGURES = {"n_distractors": 4}

SELECT_ESTIMATORS = Play(
    "select_estimators",
    {**_9999, "max_len": 6},
    full={"tuned": spend(10, 1408, 32)},
    quick={"tuned": spend(2, 100, 25)},
    settings={name: (SELECT, {"estimator": name}) for name in ESTIMATORS},
)
RECONSTRUCT_ESTIMATORS = Play(
    "reconstruct_estimators",
    {"n_kinds": 6, "max_count": 9, "max_len": 8},
    full={"tuned": spend(2, 3000, 100)},
    quick={"tuned": spend(2, 100, 25, n_kinds=3)},
    settings={name: (RECONSTRUCT, {"estimator": name}) for name in ESTIMATORS},
)
SMALL_LANGUAGES = Play(
    "small_languages",
    _35,
    full={"tuned": spend(10, 600, 10), "thesis": spend(3, 2500, 50)},
    quick={"tuned": spend(2, 200, 10), "thesis": spend(2, 20, 5)},
    settings={
        f"{word}, length {length}": (game, {"max_len": length})
        for word, game in {"reconstruct": RECONSTRUCT, "select": SELECT}.items()
        for length in (4, 2)
    },
)
LARGE_RECONSTRUCT_LANGUAGES = Play(
    "large_reconstruct_languages",
    {**_9999, "max_len": 8},
    full={"tuned": spend(10, 2520, 63)},
    quick={"tuned": spend(2, 100, 25)},
    settings={"reconstruct": (RECONSTRUCT, {})},
)
LARGE_SELECT_LANGUAGES = Play(
    "large_select_languages",
    {**_9999, "max_len": 8},
    full={"tuned": spend(10, 1408, 32)},
    quick={"tuned": spend(2, 100, 25)},
    settings={"select": (SELECT, {})},
)

_LARGE_LANGUAGES: dict[str, str | Emergent] = {
    "emergent, reconstruct": Emergent(LARGE_RECONSTRUCT_LANGUAGES, "reconstruct"),
    "emergent, select": Emergent(LARGE_SELECT_LANGUAGES, "select"),
    "compositional": "compositional",
    "holistic": "holistic",
}
RECONSTRUCT_TRANSFER = Teaching(
    "reconstruct_transfer",
    _9999,
    full={"tuned": spend(10, 600, 50)},
    quick={"tuned": spend(2, 60, 15)},
    learner="reconstruct",
    languages={**_LARGE_LANGUAGES, "seq2seq": "objects"},
)
SELECT_TRANSFER = Teaching(
    "select_transfer",
    _9999 | _AS_IN_THE_FIGURES,
    full={"tuned": spend(10, 160, 10)},
    quick={"tuned": spend(2, 40, 10)},
    learner="select",
    languages=_LARGE_LANGUAGES,
)


def _small_languages(game: str) -> dict[str, str | Emergent]:
    return {
        "emergent (4)": Emergent(SMALL_LANGUAGES, f"{game}, length 4"),
        "emergent (2)": Emergent(SMALL_LANGUAGES, f"{game}, length 2"),
        "compositional (4)": "compositional-named",
        "compositional (2)": "compositional",
        "holistic (4)": "holistic-named",
        "holistic (2)": "holistic",
    }


_QUICK_LESSONS = {"tuned": spend(2, 40, 2), "thesis": spend(2, 12, 3)}
RECONSTRUCT_RECEIVERS = Teaching(
    "reconstruct_receivers",
    _35,
    full={"tuned": spend(10, 80, 1), "thesis": spend(3, 240, 4)},
    quick=_QUICK_LESSONS,
    learner="reconstruct",
    languages={**_small_languages("reconstruct"), "seq2seq": "objects"},
    criterion=0.5,
)
SELECT_RECEIVERS = Teaching(
    "select_receivers",
    _35 | _AS_IN_THE_FIGURES,
    full={"tuned": spend(10, 80, 1), "thesis": spend(3, 160, 2)},
    quick=_QUICK_LESSONS,
    learner="select",
    languages=_small_languages("select"),
)
SENDERS = Teaching(
    "senders",
    _35,
    full={"tuned": spend(10, 80, 1), "thesis": spend(3, 400, 4)},
    quick=_QUICK_LESSONS,
    languages={**_small_languages("select"), "set2seq": "objects"},
    criterion=0.5,
)

LINEAR_RECEIVERS = Teaching(
    "linear_receivers",
    _80 | _AS_IN_THE_FIGURES,
    full={"tuned": spend(10, 60, 1), "thesis": spend(3, 160, 2)},
    quick=_QUICK_LESSONS,
    learner="select",
    languages={f"topsim {rho:g}": f"topsim={rho}" for rho in (1, 0.85, 0.62, 0.21)},
)
LINEAR_SENDERS = Teaching(
    "linear_senders",
    _80,
    full={"tuned": spend(10, 60, 1), "thesis": spend(3, 400, 4)},
    quick=_QUICK_LESSONS,
    languages={f"topsim {rho:g}": f"topsim={rho}" for rho in (1, 0.725, 0.45, 0.2)},
)

SET_CHAINS = Chains(
    "set_chains",
    {**_35, "max_len": 4},
    full={"tuned": spend(10, 300, 10, n_generations=10)},
    quick={"tuned": spend(2, 50, 10, n_generations=4)},
    game=RECONSTRUCT,
)
LINEAR_CHAINS = Chains(
    "linear_chains",
    {**_80, "vocab_size": 9, "max_len": 2},
    full={"tuned": spend(10, 300, 10, n_generations=50)},
    quick={"tuned": spend(2, 100, 10, n_generations=8)},
)

EXPERIMENTS = (
    SELECT_ESTIMATORS,
    RECONSTRUCT_ESTIMATORS,
    SMALL_LANGUAGES,
    LARGE_RECONSTRUCT_LANGUAGES,
    LARGE_SELECT_LANGUAGES,
    RECONSTRUCT_TRANSFER,
    SELECT_TRANSFER,
    RECONSTRUCT_RECEIVERS,
    SELECT_RECEIVERS,
    SENDERS,
    LINEAR_RECEIVERS,
    LINEAR_SENDERS,
    SET_CHAINS,
    LINEAR_CHAINS,
)
