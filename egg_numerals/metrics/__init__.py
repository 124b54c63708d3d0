"""Measures of a language, as plain functions."""

from egg_numerals.metrics.concepts import same_concept_test, same_concept_tests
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
from egg_numerals.metrics.score import Score, Undefined
from egg_numerals.metrics.search import language_with_topsim
from egg_numerals.metrics.significance import Significance, mantel_test, mantel_tests
from egg_numerals.metrics.topographic import thesis_topsims, topsim, topsim_score, topsim_scores

__all__ = [
    "Bleu",
    "Score",
    "Significance",
    "Undefined",
    "ambiguity",
    "bosdis",
    "disentanglement_scores",
    "distinct_share",
    "edit_distance",
    "entropy",
    "information_scores",
    "language_with_topsim",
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
    "thesis_topsims",
    "topsim",
    "topsim_score",
    "topsim_scores",
]
