"""Measures of a language, as plain functions."""

from egg_numerals.metrics.distances import meaning_distance_matrix, message_distance_matrix
from egg_numerals.metrics.information import (
    ambiguity,
    distinct_share,
    entropy,
    message_entropy,
    mutual_information,
)
from egg_numerals.metrics.message_distances import Bleu, edit_distance
from egg_numerals.metrics.score import Score, Undefined
from egg_numerals.metrics.search import language_with_topsim
from egg_numerals.metrics.significance import Significance, mantel_test
from egg_numerals.metrics.topographic import thesis_topsims, topsim, topsim_score, topsim_scores

__all__ = [
    "Bleu",
    "Score",
    "Significance",
    "Undefined",
    "ambiguity",
    "distinct_share",
    "edit_distance",
    "entropy",
    "language_with_topsim",
    "mantel_test",
    "meaning_distance_matrix",
    "message_distance_matrix",
    "message_entropy",
    "mutual_information",
    "thesis_topsims",
    "topsim",
    "topsim_score",
    "topsim_scores",
]
