"""Plain, slow definitions to check the metrics against, and languages to check them on."""

from collections import Counter
from fractions import Fraction
from itertools import combinations, zip_longest
from math import log2
from pathlib import Path

import editdistance
import numpy as np
from scipy import stats
from scipy.spatial.distance import pdist

from egg_numerals.languages import Language, read_table
from egg_numerals.reproduction.published import PRINTED

THESIS = Path(__file__).parent / "data" / "thesis"


def thesis_language(name):
    return read_table((PRINTED if name.startswith("table") else THESIS) / f"{name}.csv")


def random_language(space, seed, length=4, vocab_size=10):
    rng = np.random.default_rng(seed)
    return Language(space.counts, rng.integers(vocab_size, size=(space.size, length)))


def noisy_language(space, seed, noise=0.3):
    """A digit for each count, of which a share are replaced at random."""
    rng = np.random.default_rng(seed)
    junk = rng.integers(space.max_count + 1, size=space.counts.shape)
    return Language(space.counts, np.where(rng.random(junk.shape) < noise, junk, space.counts))


def bleu(first, second, weights=("0.5", "0.5")):
    distance = Fraction(1)
    for n, weight in enumerate(weights, start=1):
        a, b = ({tuple(m[i : i + n]) for i in range(len(m) - n + 1)} for m in (first, second))
        overlap = Fraction(len(a & b), len(a | b)) if a | b else int(first == second)
        distance -= Fraction(weight) * overlap
    return float(distance)


MESSAGE_ORACLES = {
    "edit": editdistance.eval,
    "edit_by_mean_length": lambda a, b: 2 * editdistance.eval(a, b) / max(len(a) + len(b), 1),
    "edit_by_max_length": lambda a, b: editdistance.eval(a, b) / max(len(a), len(b), 1),
    "hamming": lambda a, b: sum(x != y for x, y in zip_longest(a, b)),
    "bleu": bleu,
}


def meaning_pairs(meanings, name):
    meanings = np.asarray(meanings, dtype=float)
    distances = pdist(meanings, {"manhattan": "cityblock"}.get(name, name))
    return (distances * meanings.shape[1] if name == "hamming" else distances).round(11)


def message_pairs(messages, name):
    return np.array([MESSAGE_ORACLES[name](*pair) for pair in combinations(messages, 2)], float)


def topsim(meanings, messages, meaning="hamming", message="edit", correlation="spearman"):
    x, y = meaning_pairs(meanings, meaning), message_pairs(messages, message)
    if np.ptp(x) == 0 or np.ptp(y) == 0:
        return np.nan
    return {"spearman": stats.spearmanr, "pearson": stats.pearsonr}[correlation](x, y).statistic


def entropy(items):
    counts = Counter(items)
    return -sum(n / counts.total() * log2(n / counts.total()) for n in counts.values())
