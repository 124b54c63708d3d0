"""Measures of a language, as plain functions."""

from egg_numerals.metrics.abbreviation import abbreviation_test
from egg_numerals.metrics.agreements import agreement
from egg_numerals.metrics.concepts import same_concept_test, same_concept_tests
from egg_numerals.metrics.cost import (
    Cost,
    communicative_cost,
    cost_of,
    cost_scores,
    frontier,
    least_cost,
)
from egg_numerals.metrics.disentanglement import (
    bosdis,
    disentanglement_scores,
    mutual_exclusivity,
    orthogonality,
    posdis,
)
from egg_numerals.metrics.distances import meaning_distance_matrix, message_distance_matrix
from egg_numerals.metrics.information import (
    ambiguity,
    distinct_share,
    entropy,
    information_scores,
    message_entropy,
    mutual_information,
)
from egg_numerals.metrics.message_distances import Bleu, edit_distance
from egg_numerals.metrics.reconstruction import tre, tre_scores
from egg_numerals.metrics.score import Score, Undefined
from egg_numerals.metrics.search import language_with_topsim
from egg_numerals.metrics.segmentation import boundaries, segmentation_scores, segmented
from egg_numerals.metrics.significance import Significance, mantel_test, mantel_tests
from egg_numerals.metrics.topographic import thesis_topsims, topsim, topsim_score, topsim_scores

__all__ = [
    "Bleu",
    "Cost",
    "Score",
    "Significance",
    "Undefined",
    "abbreviation_test",
    "agreement",
    "ambiguity",
    "bosdis",
    "boundaries",
    "communicative_cost",
    "cost_of",
    "cost_scores",
    "disentanglement_scores",
    "distinct_share",
    "edit_distance",
    "entropy",
    "frontier",
    "information_scores",
    "language_with_topsim",
    "least_cost",
    "mantel_test",
    "mantel_tests",
    "meaning_distance_matrix",
    "message_distance_matrix",
    "message_entropy",
    "mutual_exclusivity",
    "mutual_information",
    "orthogonality",
    "posdis",
    "same_concept_test",
    "same_concept_tests",
    "segmentation_scores",
    "segmented",
    "thesis_topsims",
    "topsim",
    "topsim_score",
    "topsim_scores",
    "tre",
    "tre_scores",
]
