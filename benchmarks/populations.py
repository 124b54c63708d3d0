"""Time a population's step beside a pair's, under the defaults for 9,999 meanings."""

from statistics import median

from benchmarks.training import options_for, ours

N_STEPS, N_TURNS = 20, 3
SIDES = {
    "a pair": {},
    "--population 8": {"population": 8},
    "--population 8 --partitioned": {"population": 8, "partitioned": True},
}


def main() -> None:
    for game in "set_select", "set_reconstruct":
        turns = {side: [] for side in SIDES}
        for _ in range(N_TURNS):
            for side, flags in SIDES.items():
                lengths = {"n_epochs": 4, "batches_per_epoch": N_STEPS, "validation_freq": 0}
                seconds, _ = ours(options_for(game, **lengths, **flags))
                turns[side].append(sum(seconds[2:]) / 2 / N_STEPS)  # The first half warms up.
        for side, seconds in turns.items():
            print(f"{game:<16}{side:<30}{1000 * median(seconds):6.1f} ms", flush=True)


if __name__ == "__main__":
    main()
