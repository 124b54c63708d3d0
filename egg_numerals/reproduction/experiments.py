"""What is run: the settings of chapter 4, and what we spend on each.

The seeds are fixed here, before any run, and are never extended.
"""

from itertools import product

from egg_numerals.config.presets import FAST_SENDER
from egg_numerals.reproduction.procedures import (
    RECONSTRUCT,
    SELECT,
    Chains,
    Emergent,
    Play,
    Teaching,
    spend,
)
from egg_numerals.reproduction.published import PRINTED, TABLES

ESTIMATORS = ("gumbel", "reinforce", "scst", "none")
SHARES_PASSED_ON, LESSON_STEPS = (1.0, 0.7, 0.4), (10, 30, 100, 300)

_35 = {"n_kinds": 2, "max_count": 5, "split": "none"}
_80 = {"representation": "linear", "n_kinds": 2, "max_count": 8, "split": "none"}
_9999 = {"n_kinds": 4, "max_count": 9}
_MILLION = {"n_kinds": 6, "max_count": 9, "max_len": 8}
_AS_HE_SCORED = {"n_distractors": 4}
_HIS_LATER_SETTINGS = {"temperature": 2.0, "train_distractors": 14}

_QUICK_PLAY = {"thesis": spend(2, 8, 2), "tuned": spend(2, 100, 25)}
_QUICK_LESSONS = {"thesis": spend(2, 8, 2), "tuned": spend(2, 40, 4)}

SELECT_ESTIMATORS = Play(
    "select_estimators",
    {**_9999, "max_len": 6, **_AS_HE_SCORED},
    full={"thesis": spend(3, 3000, 100), "tuned": spend(3, 704, 32)},
    quick=_QUICK_PLAY,
    settings={name: (SELECT, {"estimator": name}) for name in ESTIMATORS},
)
SELECT_IN_FULL = Play(
    "select_in_full",
    SELECT_ESTIMATORS.flags,
    full={"thesis": spend(1, 20_000, 250), "tuned": spend(1, 1408, 32)},
    quick={"thesis": spend(1, 16, 4), "tuned": spend(1, 200, 50)},
    settings={"gumbel": (SELECT, {})},
)
RECONSTRUCT_ESTIMATORS = Play(
    "reconstruct_estimators",
    _MILLION,
    full={"tuned": spend(3, 10_000, 250)},
    quick={"tuned": spend(2, 100, 25, n_kinds=3)},
    settings={name: (RECONSTRUCT, {"estimator": name}) for name in ESTIMATORS},
)
RECONSTRUCT_IN_FULL = Play(
    "reconstruct_in_full",
    _MILLION,
    full={"tuned": spend(1, 35_400, 100)},
    quick={"tuned": spend(1, 200, 50, n_kinds=3)},
    settings={"gumbel": (RECONSTRUCT, {})},
)

SMALL_LANGUAGES = Play(
    "small_languages",
    _35,
    full={"thesis": spend(30, 4000, 200), "tuned": spend(30, 900, 10)},
    quick=_QUICK_PLAY,
    settings={
        "reconstruct, length 4": (RECONSTRUCT, {"max_len": 4}),
        "select, length 4": (SELECT, {"max_len": 4, **_AS_HE_SCORED}),
        "select, length 2": (SELECT, {"max_len": 2, **_AS_HE_SCORED}),
    },
    # Under the preset such a pair levels off near 90%, far short of the pair behind Table 4.4.
    departures={("thesis", "select, length 2"): _HIS_LATER_SETTINGS | FAST_SENDER},
)
# Under the preset such a pair says nothing of the last kind, and so gets one set in ten right.
_FOR_ALL_KINDS = {
    "temperature": 4.0,
    "lr": 5e-4,
    "generator_rate": 1.0,
    "output_rate": 1.0,
    "lr_decay": 0.6,
}
LARGE_RECONSTRUCT_LANGUAGES = Play(
    "large_reconstruct_languages",
    {**_9999, "max_len": 8},
    full={
        "thesis": spend(3, 24_000, 250, stop_acc=0.98, patience=2, **_FOR_ALL_KINDS),
        "tuned": spend(5, 2520, 63),
    },
    quick=_QUICK_PLAY,
    settings={"reconstruct": (RECONSTRUCT, {})},
)
LARGE_SELECT_LANGUAGES = Play(
    "large_select_languages",
    {**_9999, "max_len": 8, **_AS_HE_SCORED},
    # Against 4 distractors, a hundred messages would already give 98%.
    full={"thesis": spend(3, 20_000, 250, stop_acc=0.999, patience=2), "tuned": spend(5, 1408, 32)},
    quick=_QUICK_PLAY,
    settings={"select": (SELECT, {})},
)
LANGUAGE_GAMES = SMALL_LANGUAGES, LARGE_RECONSTRUCT_LANGUAGES, LARGE_SELECT_LANGUAGES

Languages = dict[str, str | Emergent]

_LARGE_LANGUAGES: Languages = {
    "emergent, reconstruct": Emergent(LARGE_RECONSTRUCT_LANGUAGES, "reconstruct"),
    "emergent, select": Emergent(LARGE_SELECT_LANGUAGES, "select"),
    "compositional": "compositional",
    "holistic": "holistic",
}
RECONSTRUCT_TRANSFER = Teaching(
    "reconstruct_transfer",
    _9999,
    full={"thesis": spend(3, 10_000, 250), "tuned": spend(5, 600, 15)},
    quick=_QUICK_LESSONS,
    learner="reconstruct",
    languages={**_LARGE_LANGUAGES, "seq2seq": "objects"},
    criterion=0.5,
)
SELECT_TRANSFER = Teaching(
    "select_transfer",
    _9999 | _AS_HE_SCORED,
    full={"thesis": spend(3, 640, 8), "tuned": spend(5, 80, 1)},
    quick=_QUICK_LESSONS,
    learner="select",
    languages=_LARGE_LANGUAGES,
)


def _invented(*settings: str) -> Languages:
    """Our own pairs' languages from these settings, and those that the thesis prints for them."""
    lengths = {setting: setting[-1] for setting in settings}
    return {
        **{f"emergent ({n})": Emergent(SMALL_LANGUAGES, own) for own, n in lengths.items()},
        **{f"printed ({n})": str(PRINTED / f"{TABLES[own]}.csv") for own, n in lengths.items()},
    }


_COMPOSITIONAL = {"compositional (4)": "compositional-named", "compositional (2)": "compositional"}
_HOLISTIC = {"holistic (4)": "holistic-named", "holistic (2)": "holistic"}
_HEARD_IN_SELECT = _invented("select, length 4", "select, length 2") | _COMPOSITIONAL
_SPOKEN = _invented("reconstruct, length 4", "select, length 2") | _COMPOSITIONAL

RECONSTRUCT_RECEIVERS = Teaching(
    "reconstruct_receivers",
    _35,
    full={"thesis": spend(30, 320, 4), "tuned": spend(30, 60, 1)},
    quick=_QUICK_LESSONS,
    learner="reconstruct",
    languages={
        **_invented("reconstruct, length 4"),
        **(_COMPOSITIONAL | _HOLISTIC),
        "seq2seq": "objects",
    },
    criterion=0.5,
)
SELECT_RECEIVERS = Teaching(
    "select_receivers",
    _35 | _AS_HE_SCORED,
    full={"thesis": spend(30, 120, 2), "tuned": spend(30, 60, 1)},
    quick=_QUICK_LESSONS,
    learner="select",
    languages=_HEARD_IN_SELECT | _HOLISTIC,
)
SENDERS = Teaching(
    "senders",
    _35,
    full={"thesis": spend(30, 800, 10), "tuned": spend(30, 120, 2)},
    quick=_QUICK_LESSONS,
    languages={**_SPOKEN, **_HOLISTIC, "set2seq": "objects"},
    criterion=0.5,
)
# A loss flattens long after the accuracy has.
SETTLED_RECEIVERS = Teaching(
    "settled_receivers",
    SELECT_RECEIVERS.flags,
    full={"thesis": spend(10, 1600, 40), "tuned": spend(10, 1000, 25)},
    quick=_QUICK_LESSONS,
    learner="select",
    languages=_HEARD_IN_SELECT,
)
SETTLED_SENDERS = Teaching(
    "settled_senders",
    _35,
    full={"thesis": spend(10, 4000, 100), "tuned": spend(10, 1000, 25)},
    quick=_QUICK_LESSONS,
    languages=_SPOKEN,
)

LINEAR_RECEIVERS = Teaching(
    "linear_receivers",
    _80 | _AS_HE_SCORED,
    full={"thesis": spend(10, 160, 2), "tuned": spend(10, 60, 1)},
    quick=_QUICK_LESSONS,
    learner="select",
    languages={f"topsim {rho:g}": f"topsim={rho}" for rho in (1, 0.85, 0.62, 0.21)},
)
LINEAR_SENDERS = Teaching(
    "linear_senders",
    _80,
    full={"thesis": spend(10, 800, 10), "tuned": spend(10, 60, 1)},
    quick=_QUICK_LESSONS,
    languages={f"topsim {rho:g}": f"topsim={rho}" for rho in (1, 0.725, 0.45, 0.2)},
)

_QUICK_CHAINS = {
    "thesis": spend(2, 4, 1, n_generations=4, learn_epochs=1, warmup_epochs=2),
    "tuned": spend(2, 50, 10, n_generations=4),
}
# The thesis's generations end by its stopping rule. At its code's cap of 250 steps, ours would not.
_TO_HIS_STOP = {"steps": 2500, "evaluate_every": 1, "validation_freq": 500}
_LINEAR_CHAIN = {**_80, "vocab_size": 9, "max_len": 2}

SET_CHAINS = Chains(
    "set_chains",
    {**_35, "max_len": 4},
    full={
        "thesis": spend(12, **_TO_HIS_STOP, n_generations=20),
        "tuned": spend(12, 450, 10, n_generations=20),
    },
    quick=_QUICK_CHAINS,
    game=RECONSTRUCT,
)
LINEAR_CHAINS = Chains(
    "linear_chains",
    {**_LINEAR_CHAIN, "callback": "egg_numerals.reproduction.language_pool.PoolShares"},
    full={
        "thesis": spend(6, **_TO_HIS_STOP, **_AS_HE_SCORED, n_generations=80),
        "tuned": spend(10, 630, 10, n_generations=80),
    },
    quick=_QUICK_CHAINS,
    controlled=["tuned"],  # The thesis has no control here.
)
LESSONS = Play(
    "lessons",
    _LINEAR_CHAIN,
    full={"tuned": spend(10, 630, 10, n_generations=30)},
    quick={"tuned": spend(2, 20, 10, n_generations=4)},
    settings={
        **{
            f"{share:.0%}, {steps} steps": (SELECT, {"bottleneck": share, "learn_epochs": steps})
            for share, steps in product(SHARES_PASSED_ON, LESSON_STEPS)
        },
        "plain play": (SELECT, {"control": True}),
    },
)

EXPERIMENTS = (
    SELECT_ESTIMATORS,
    SELECT_IN_FULL,
    RECONSTRUCT_ESTIMATORS,
    RECONSTRUCT_IN_FULL,
    SMALL_LANGUAGES,
    LARGE_RECONSTRUCT_LANGUAGES,
    LARGE_SELECT_LANGUAGES,
    RECONSTRUCT_TRANSFER,
    SELECT_TRANSFER,
    RECONSTRUCT_RECEIVERS,
    SELECT_RECEIVERS,
    SENDERS,
    SETTLED_RECEIVERS,
    SETTLED_SENDERS,
    LINEAR_RECEIVERS,
    LINEAR_SENDERS,
    SET_CHAINS,
    LINEAR_CHAINS,
    LESSONS,
)
