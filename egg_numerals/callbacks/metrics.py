"""The metrics as callbacks for any EGG game. Each prints one JSON line per evaluation."""

import json
from collections.abc import Mapping
from typing import Any

from egg_numerals import agents, metrics
from egg_numerals.engine import core
from egg_numerals.errors import InputError
from egg_numerals.languages import Language, from_interaction
from egg_numerals.languages.interactions import MeaningSource
from egg_numerals.meanings.priors import check_prior
from egg_numerals.metrics import Score
from egg_numerals.metrics.distances import Distance, check_choices
from egg_numerals.metrics.numerals import DEFAULT_PRIOR, read_numerals
from egg_numerals.metrics.score import score_notes
from egg_numerals.metrics.segmentation import THRESHOLD

Record = dict[str, Any]


class LanguageCallback(core.Callback):
    """Measure the language in the validation logs, or with `on_train` in the training logs too.

    `meanings` names a field of the Interaction or a key of its `aux_input`, or is a function of it.
    `variable_length` says whether 0 ends a message; None asks the game, and then the Interaction.
    Subclasses define `measure`. `latest` holds the last record.
    """

    def __init__(
        self,
        *,
        meanings: MeaningSource = "sender_input",
        variable_length: bool | None = None,
        on_train: bool = False,
        every: int = 1,
    ) -> None:
        if every < 1:
            raise InputError(f"a callback runs every 1 or more epochs, got every={every}")
        self.meanings, self.variable_length = meanings, variable_length
        self.on_train, self.every = on_train, every
        self.latest: Record = {}

    def measure(self, language: Language) -> Record:
        raise NotImplementedError

    def on_epoch_end(self, loss: float, logs: core.Interaction, epoch: int) -> None:
        # With no validation data, keeping to it would silently measure nothing.
        if self.on_train or self._of_trainer("validation_data", default=True) is None:
            self._report(logs, "train", epoch)

    def on_validation_end(self, loss: float, logs: core.Interaction, epoch: int) -> None:
        self._report(logs, "test", epoch)

    def _report(self, logs: core.Interaction, mode: str, epoch: int) -> None:
        if epoch % self.every:
            return
        if logs.message is None:  # as in a baseline with no channel
            record: Record = {"undefined": {type(self).__name__: "the game logs no messages"}}
        else:
            record = self.measure(self._language(logs, is_validation=mode == "test"))
        self.latest = {**record, "mode": mode, "epoch": epoch}
        print(json.dumps(self.latest), flush=True)

    def _language(self, logs: core.Interaction, is_validation: bool) -> Language:
        game = self._of_trainer("game")
        space = game.small_space if isinstance(game, agents.Game) else None
        # A handful of validation meanings would look perfectly regular, by chance.
        if space is not None and is_validation and self.meanings == "sender_input":
            return agents.language_of(game, space, variable_length=self.variable_length)
        return from_interaction(logs, self.meanings, self._is_variable())

    def _is_variable(self) -> bool | None:
        if self.variable_length is not None:
            return self.variable_length
        return getattr(self._of_trainer("game"), "variable_length", None)

    def _of_trainer(self, attribute: str, default: object = None) -> Any:
        return getattr(getattr(self, "trainer", None), attribute, default)


class _DistanceCallback(LanguageCallback):
    def __init__(
        self,
        meaning_distance: Distance = "hamming",
        message_distance: Distance = "edit",
        correlation: str = "spearman",
        **options: Any,
    ) -> None:
        super().__init__(**options)
        self.choices: Any = meaning_distance, message_distance, correlation
        check_choices(*self.choices)  # now, rather than after the first epoch


class Topsim(_DistanceCallback):
    """Topographic similarity. A repeated (meaning, message) counts once, unless `keep_repeats`."""

    def __init__(self, *choices: Any, keep_repeats: bool = False, **options: Any) -> None:
        super().__init__(*choices, **options)
        self.keep_repeats = keep_repeats

    def measure(self, language: Language) -> Record:
        *distances, correlation = self.choices
        named: Any = {"topsim": distances}
        return _record(
            metrics.topsim_scores(language, named, correlation, keep_repeats=self.keep_repeats)
        )


class MantelTest(_DistanceCallback):
    """The p-value of the topographic similarity."""

    def measure(self, language: Language) -> Record:
        return {"mantel": vars(metrics.mantel_test(language, *self.choices))}


class SameConceptTest(LanguageCallback):
    """Section 4.2.3's test, under BLEU-1, BLEU-2 and BLEU-3."""

    def measure(self, language: Language) -> Record:
        tests = metrics.same_concept_tests(language)
        return {"same_concepts": {name: vars(test) for name, test in tests.items()}}


class Information(LanguageCallback):
    """Message entropy, mutual information, ambiguity and the share of distinct messages."""

    def measure(self, language: Language) -> Record:
        return _record(metrics.information_scores(language))


class Disentanglement(LanguageCallback):
    """Posdis, bosdis, mutual exclusivity and orthogonality."""

    def measure(self, language: Language) -> Record:
        return _record(metrics.disentanglement_scores(language))


class TreeReconstruction(LanguageCallback):
    """Tree reconstruction error, by position and for a bag of symbols."""

    def measure(self, language: Language) -> Record:
        return _record(metrics.tre_scores(language))


class Segmentation(LanguageCallback):
    """The boundaries and segments that branching entropy finds."""

    def __init__(self, threshold: float = THRESHOLD, **options: Any) -> None:
        super().__init__(**options)
        self.threshold = threshold

    def measure(self, language: Language) -> Record:
        return _record(metrics.segmentation_scores(language, self.threshold))


class _NeedCallback(LanguageCallback):
    def __init__(self, prior: Any = DEFAULT_PRIOR, **options: Any) -> None:
        super().__init__(**options)
        self.prior = prior
        if prior is not None:
            check_prior(prior)  # now, rather than after the first epoch


class CommunicativeCost(_NeedCallback):
    """The cost under a need prior, the least that so many words allow, and the count's error."""

    def measure(self, language: Language) -> Record:
        return _record(metrics.cost_scores(language, self.prior))


class Abbreviation(_NeedCallback):
    """Zipf's law of abbreviation, by need or, with `prior=None`, by how often meanings occur."""

    def measure(self, language: Language) -> Record:
        return {"abbreviation": vars(metrics.abbreviation_test(language, self.prior))}


class Numerals(LanguageCallback):
    """The sort of numeral system that the language is, and its base."""

    def measure(self, language: Language) -> Record:
        reading = read_numerals(language)
        return {"numerals": {"code": reading.code, "base": reading.base}}


def _record(scores: Mapping[str, Score]) -> Record:
    notes = {key: note for key, note in score_notes(scores).items() if note}
    return {name: score.value for name, score in scores.items()} | notes
