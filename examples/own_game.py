"""A new EGG game, from this package's components and EGG's stock classes: which kind has most?

It needs real EGG, and takes EGG's flags:

    python examples/own_game.py --n_epochs 10 --lr 0.005 --max_len 2
"""

import sys

import torch
from egg import core
from torch import nn

from egg_numerals.agents import SetEncoder
from egg_numerals.callbacks import Topsim
from egg_numerals.data import RandomBatches, each_once
from egg_numerals.meanings import MeaningSpace, split_space

N_KINDS, EMBED, HIDDEN = 3, 16, 32


class Guess(nn.Linear):
    def forward(self, heard, receiver_input, aux_input):
        return super().forward(heard)


def collate(counts):
    return counts, counts.argmax(dim=1), None, {}


def loss(sender_input, message, receiver_input, logits, labels, aux_input):
    is_right = logits.argmax(dim=1) == labels
    return nn.functional.cross_entropy(logits, labels, reduction="none"), {"acc": is_right.float()}


def main(params):
    options = core.init(params=params)
    space = MeaningSpace(N_KINDS, max_count=6)
    meanings, split = torch.from_numpy(space.counts), split_space(space, "random", seed=0)

    encoder = SetEncoder(N_KINDS, EMBED, HIDDEN)
    sizes = options.vocab_size, EMBED, HIDDEN
    sender = core.RnnSenderGS(encoder, *sizes, options.max_len, temperature=1.0, cell="gru")
    receiver = core.RnnReceiverGS(Guess(HIDDEN, N_KINDS), *sizes, cell="gru")
    game = core.SenderReceiverRnnGS(sender, receiver, loss)

    trainer = core.Trainer(
        game,
        core.build_optimizer(game.parameters()),
        RandomBatches(meanings[split.train], collate, options.batch_size, n_batches=20),
        validation_data=each_once(meanings[split.validation], collate, options.batch_size),
        callbacks=[Topsim("euclidean"), core.ConsoleLogger(as_json=True)],
    )
    trainer.train(options.n_epochs)


if __name__ == "__main__":
    main(sys.argv[1:])
