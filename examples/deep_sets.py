"""An encoder and a metric of one's own, plugged into Set-Select.

From this folder, either of these:

    python deep_sets.py
    python -m egg_numerals.games.set_select --n_kinds 2 --max_len 4 \
        --encoder "deep_sets.DeepSets(n_kinds, hidden_size)" --metric deep_sets.symbols_used
"""

import numpy as np
from torch import nn

import egg_numerals


class DeepSets(nn.Module):
    """Sum the objects' embeddings, and pass the sum through a network (Zaheer et al., 2017)."""

    def __init__(self, n_kinds, hidden_size):
        super().__init__()
        self.embedding = nn.Linear(n_kinds, hidden_size)  # On counts, this is the sum.
        self.network = nn.Sequential(
            nn.Tanh(), nn.Linear(hidden_size, hidden_size), nn.LayerNorm(hidden_size)
        )

    def forward(self, counts, aux_input=None):
        return self.network(self.embedding(counts.float()))


def symbols_used(language):
    """How many symbols the language uses, in all and at its first position."""
    messages = language.messages
    return {"all": len(np.unique(messages)), "first": len(np.unique(messages[:, 0]))}


def main(**options):
    run = egg_numerals.play(
        "set_select", n_kinds=2, max_len=4, encoder=DeepSets, metric=symbols_used, **options
    )
    print(run.summary()["test_acc"], run.summary()["symbols_used"])
    print(messages := run.speak([[2, 3], [7, 0]]), run.listen(messages))


if __name__ == "__main__":
    main()
