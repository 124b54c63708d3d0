"""Measures and options in a reader's words, for tables, axes and legends."""

from collections.abc import Mapping
from typing import Any

SHARES = {
    "train_acc": "training accuracy",
    "test_acc": "held-out accuracy",
    "train_acc_clean": "training accuracy, with no noise",
    "test_acc_clean": "held-out accuracy, with no noise",
    "train_acc_by_need": "training accuracy, weighted by need",
    "test_acc_by_need": "held-out accuracy, weighted by need",
    "train_acc_all": "training accuracy, whole space",
    "test_acc_all": "held-out accuracy, whole space",
    "train_acc_all_clean": "training accuracy, whole space, with no noise",
    "test_acc_all_clean": "held-out accuracy, whole space, with no noise",
    "train_token_acc": "training accuracy, per token",
    "test_token_acc": "held-out accuracy, per token",
    "accuracy_ceiling": "best accuracy that the channel allows",
    "distinct_messages": "distinct messages",
    "saturation": "unseen counts named like the largest seen",
    "agreement.messages": "messages on which two senders agree",
    "agreement.symbols": "symbols on which two senders agree",
}
TOPSIMS = {
    f"topsim.{meaning}+{message}": f"topsim ({meaning.title()}, {words})"
    for meaning in ("hamming", "euclidean")
    for message, words in {"edit": "edit", "bleu": "BLEU"}.items()
}
# Every measure that the package itself puts into a summary.
MEASURES = {
    **SHARES,
    "train_count_error": "mean error of a count, in training",
    "test_count_error": "mean error of a count, held out",
    "n_scored.train": "training meanings scored",
    "n_scored.test": "held-out meanings scored",
    **TOPSIMS,
    "posdis": "posdis",
    "bosdis": "bosdis",
    "mutual_exclusivity": "mutual exclusivity",
    "orthogonality": "orthogonality",
    "tre": "tree reconstruction error",
    "tre_bag": "tree reconstruction error, bag of symbols",
    "message_entropy": "message entropy (bits)",
    "mutual_information": "mutual information (bits)",
    "ambiguity": "ambiguity (bits)",
    "n_words": "different messages",
    "communicative_cost": "communicative cost (bits)",
    "least_cost": "least cost for so many messages (bits)",
    "ideal_count_error": "mean error of an ideal listener",
    "mean_boundaries": "segment boundaries in a message",
    "n_segments": "different segments",
    "mean_length": "mean message length",
    "abbreviation.by_need.statistic": "rho of need and length",
    "abbreviation.by_need.p_value": "p of the law of abbreviation",
    "numerals.code": "numeral system",
    "numerals.base": "base",
    "numerals.lexicon_size": "symbols in use",
    "numerals.mean_length": "mean message length, inverse-square need",
    "log_probability": "log-probability of the language",
    **{
        f"topsim_bands.{band}": f"probability of topsim {band}"
        for band in ("below 0.2", "0.2-0.4", "0.4-0.6", "0.6-0.8", "0.8-1.0", "undefined")
    },
    "steps": "steps",
    "seconds": "seconds",
}

_OPTIONS = {
    "n_kinds": "kinds of object",
    "max_count": "largest count",
    "vocab_size": "vocabulary size",
    "max_len": "message length",
    "n_distractors": "distractors",
    "train_distractors": "distractors in training",
    "near_distractors": "near distractors",
    "embed_dim": "embedding size",
    "n_epochs": "epochs",
    "n_generations": "generations",
    "lr": "learning rate",
    "weight_decay": "weight decay",
    "lr_decay": "share of falling rate",
    "bottleneck": "share passed on",
    "learn_epochs": "epochs of the lesson",
    "population": "population size",
    "grow_from": "origin",
    "control": "training",
    "variable_length": "length",
    "partitioned": "receivers",
}
_VALUES: dict[tuple[str, Any], str] = {
    ("estimator", "gumbel"): "Gumbel",
    ("estimator", "reinforce"): "REINFORCE",
    ("estimator", "scst"): "SCST",
    ("estimator", "none"): "no channel",
    ("control", False): "iterated learning",
    ("control", True): "plain play",
    ("variable_length", False): "fixed length",
    ("variable_length", True): "variable length",
    ("partitioned", False): "not partitioned",
    ("partitioned", True): "partitioned",
    ("game", "set_select"): "Set-Select",
    ("game", "set_reconstruct"): "Set-Reconstruct",
    **{
        (flag, words.lower()): words
        for flag in ("cell", "receiver_cell")
        for words in ("LSTM", "GRU", "RNN", "Transformer")
    },
}


def measure_words(key: str) -> str:
    """A user's own measure keeps its name."""
    return MEASURES.get(key, key)


def option_words(name: str) -> str:
    return _OPTIONS.get(name, name.replace("_", " "))


def value_words(name: str, value: Any) -> str:
    """Name an option's value where the option itself is named already, as on an axis."""
    if isinstance(value, bool):
        return _VALUES.get((name, value), "yes" if value else "no")
    words = "inverse-square" if value == "inverse_square" else str(value) or "none"
    return _VALUES.get((name, value), words)


def setting_words(labels: Mapping[str, Any]) -> str:
    """Name some options' values, as in "Gumbel, message length 4"."""
    return ", ".join(_phrase(name, value) for name, value in labels.items())


def _phrase(name: str, value: Any) -> str:
    option, words = option_words(name), value_words(name, value)
    if (name, value) in _VALUES:
        return words
    if isinstance(value, bool) or value == "":
        return f"{'with' if value else 'without'} {option}"
    return f"{words} {option}" if isinstance(value, str) else f"{option} {words}"
