"""A new game with all the services of ours: the receiver hears two sets, and gives their sum.

From this folder:

    python sum_game.py --random_seed 0
    python -m egg_numerals study GRID.json --game sum_game
"""

import sys

import torch

from egg_numerals import GameDefinition, agents, run_command


class Sum(GameDefinition):
    n_messages = 2

    def defaults(self):
        return {"n_kinds": 2, "max_count": 4, "max_len": 3, "batch_size": 128, "steps": 1500}

    def head(self, make_encoder):
        o = self.options
        return agents.CountHead(o.n_kinds, 2 * o.max_count, o.hidden_size)

    def loss(self):
        return agents.count_loss

    def rounds(self, pool, is_training):
        def collate(counts):
            # In training, `pool` holds no held-out set.
            others = pool[torch.randint(len(pool), (len(counts), 1))]
            # The sender describes each set on its own, and the receiver hears one after the other.
            return counts, counts + others[:, 0], None, {agents.OTHER_SETS: others}

        return collate

    def task(self):
        return "sum of two sets"


def main(params):
    return run_command(Sum, params)


if __name__ == "__main__":
    main(sys.argv[1:])
