"""Time topsim beside EGG's and emlangkit's, and the thesis's four scores at full size.

Run it on an otherwise idle machine: python benchmarks/topsim.py
"""

import argparse
import resource
import sys
import time
from collections.abc import Callable
from importlib import import_module
from statistics import median
from typing import Any

import numpy as np

from egg_numerals.languages import Language
from egg_numerals.meanings import MeaningSpace
from egg_numerals.metrics import thesis_topsims, topsim

MESSAGE_LENGTH, VOCAB_SIZE = 8, 10

# Name: (module, how to get Hamming+edit topsim from it).
PEERS: dict[str, tuple[str, Callable[[Any, Language], float]]] = {
    "EGG": (
        "egg.core",
        lambda core, language: core.TopographicSimilarity.compute_topsim(
            language.meanings, language.messages
        ),
    ),
    "emlangkit": (
        "emlangkit.metrics",
        lambda metrics, language: metrics.compute_topographic_similarity(
            language.messages, language.meanings
        )[0],
    ),
}


def half_structured_language(rng: np.random.Generator) -> Language:
    """Give each of 9,999 meanings its four counts, and then random symbols."""
    counts = MeaningSpace(n_kinds=4, max_count=9).counts
    noise = rng.integers(VOCAB_SIZE, size=(len(counts), MESSAGE_LENGTH - counts.shape[1]))
    return Language(counts, np.hstack([counts, noise]))


def timed(repeats: int, function: Callable[..., Any], *arguments: Any) -> tuple[float, Any]:
    """Return the median seconds of a call, and its result."""
    seconds = []
    for _ in range(repeats):
        start = time.perf_counter()
        result = function(*arguments)
        seconds.append(time.perf_counter() - start)
    return median(seconds), result


def peak_megabytes() -> float:
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return peak / 1e6 if sys.platform == "darwin" else peak * 1024 / 1e6


def compare_with_peers(language: Language, repeats: int) -> None:
    print(f"Hamming+edit topsim of {len(language):,} meanings, messages of {MESSAGE_LENGTH}")
    ours, value = timed(5 * repeats, topsim, language.meanings, language.messages)
    print(f"  {'egg_numerals':<13}{ours:9.4f} s  {value:.9f}")
    for name, (module_name, peer_topsim) in PEERS.items():
        try:
            module = import_module(module_name)
        except ImportError:
            print(f"  {name:<13}not installed, so not compared")
            continue
        seconds, theirs = timed(repeats, peer_topsim, module, language)
        print(f"  {name:<13}{seconds:9.4f} s  {theirs:.9f}  {seconds / ours:,.0f} times as long")
        if abs(theirs - value) > 1e-9:
            sys.exit(f"{name} gives another score, so the times do not compare")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--n_meanings", type=int, default=2_000, help="in the comparison")
    parser.add_argument("--repeats", type=int, default=3, help="each time is their median")
    args = parser.parse_args()
    rng = np.random.default_rng(0)
    language = half_structured_language(rng)

    # This goes first, before the peers' imports and pairs raise the process's peak memory.
    seconds, _ = timed(args.repeats, thesis_topsims, language)
    print(f"The thesis's four scores of {len(language):,} meanings, exact")
    print(f"  {seconds:.2f} s, and {peak_megabytes():.0f} MB at the peak for the whole process")

    sample = language.take(rng.permutation(len(language))[: args.n_meanings])
    compare_with_peers(sample, args.repeats)


if __name__ == "__main__":
    main()
