"""Train with the defaults on tight channels, and report the share of meanings exactly right.

Flags that it does not know go to every run, so it also tries another recipe.
"""

import argparse
from concurrent.futures import ProcessPoolExecutor
from contextlib import redirect_stderr, redirect_stdout
from importlib import import_module
from io import StringIO
from multiprocessing import get_context
from statistics import fmean
from tempfile import TemporaryDirectory

SELECT, RECONSTRUCT = "set_select", "set_reconstruct"
FLAGS = "n_kinds", "max_count", "vocab_size", "max_len", "estimator"
# Each has 10 to 300 meanings, and at least twice as many messages.
TUNED_ON = (
    (RECONSTRUCT, 2, 5, 100, 1, "gumbel"),
    (RECONSTRUCT, 2, 9, 30, 2, "gumbel"),
    (RECONSTRUCT, 1, 120, 16, 2, "gumbel"),
    (RECONSTRUCT, 2, 4, 4, 3, "scst"),
    (RECONSTRUCT, 2, 15, 3, 6, "scst"),
    (RECONSTRUCT, 3, 4, 300, 1, "scst"),
    (SELECT, 3, 3, 3, 5, "gumbel"),
    (SELECT, 1, 40, 9, 2, "gumbel"),
    (SELECT, 1, 299, 25, 2, "gumbel"),
    (SELECT, 2, 16, 1000, 1, "gumbel"),
    (SELECT, 1, 10, 3, 3, "reinforce"),
    (SELECT, 2, 9, 200, 1, "reinforce"),
    (SELECT, 3, 5, 8, 3, "reinforce"),
)
NOT_TUNED_ON = (
    (RECONSTRUCT, 1, 20, 7, 2, "reinforce"),
    (RECONSTRUCT, 3, 3, 6, 3, "gumbel"),
    (RECONSTRUCT, 2, 7, 12, 2, "reinforce"),
    (SELECT, 2, 11, 5, 4, "scst"),
    (SELECT, 1, 15, 40, 1, "scst"),
    (SELECT, 3, 4, 16, 2, "gumbel"),
)


def exactly_right(game: str, flags: list[str]) -> float:
    main = import_module(f"egg_numerals.games.{game}").main
    with TemporaryDirectory() as folder, redirect_stdout(StringIO()), redirect_stderr(StringIO()):
        summary = main([*flags, "--split=none", "--no_cuda", f"--run_dir={folder}"]).summary()
    return summary.get("train_acc_all", summary["train_acc"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("--seeds", type=int, nargs="+", default=[100, 101])
    args, others = parser.parse_known_args()
    with ProcessPoolExecutor(mp_context=get_context("spawn")) as pool:
        runs = {}
        for setting in (*TUNED_ON, *NOT_TUNED_ON):
            game, *values = setting
            flags = [f"--{name}={value}" for name, value in zip(FLAGS, values, strict=True)]
            runs[setting] = [
                pool.submit(exactly_right, game, [*flags, f"--random_seed={seed}", *others])
                for seed in args.seeds
            ]
        print("game", *FLAGS)
        means = {}
        for setting, futures in runs.items():
            means[setting] = fmean(future.result() for future in futures)
            print(f"{means[setting]:6.1%} ", *setting, flush=True)
    for name, settings in {"All": means, "Not tuned on": NOT_TUNED_ON}.items():
        shares = [means[setting] for setting in settings]
        print(f"{name}: mean {fmean(shares):.1%}, worst {min(shares):.1%}")


if __name__ == "__main__":
    main()
