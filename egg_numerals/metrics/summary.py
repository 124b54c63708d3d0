"""The measures that every run records, under the keys that `analyze` gives them."""

from typing import Any

from egg_numerals.languages import Language
from egg_numerals.metrics.abbreviation import abbreviation_test
from egg_numerals.metrics.cost import cost_scores
from egg_numerals.metrics.disentanglement import disentanglement_scores
from egg_numerals.metrics.information import information_scores
from egg_numerals.metrics.needs import DEFAULT_PRIOR
from egg_numerals.metrics.numerals import Reading, economy, lexicon_size, read_numerals
from egg_numerals.metrics.reconstruction import tre_scores
from egg_numerals.metrics.score import Score, score_notes
from egg_numerals.metrics.segmentation import segmentation_scores

# Each takes seconds on a larger language, and is then left to `analyze`.
MAX_QUICK = 100_000
_WHILE_QUICK = disentanglement_scores, tre_scores, segmentation_scores, cost_scores


def summary_measures(language: Language) -> dict[str, Any]:
    """Measure a language of counts. Why a value is None is under `undefined`."""
    scores: dict[str, Score] = information_scores(language)
    for measure in _WHILE_QUICK if len(language) <= MAX_QUICK else ():
        scores |= measure(language)
    reading = read_numerals(language)
    numerals = {"code": reading.code, "base": reading.base, **numeral_costs(language, reading)}
    measures = {name: score.value for name, score in scores.items()} | {"numerals": numerals}
    if language.lengths.min() < language.lengths.max():
        zipf = abbreviation_test(language)
        measures["abbreviation"] = {
            "by_need": {"statistic": zipf.statistic, "p_value": zipf.p_value}
        }
    return measures | {"undefined": score_notes(scores)["undefined"]}


def numeral_costs(
    language: Language, reading: Reading, prior: str = DEFAULT_PRIOR
) -> dict[str, Any]:
    mean_length = economy(language, prior).mean_length if reading.code else None
    return {"lexicon_size": lexicon_size(language), "mean_length": mean_length}
