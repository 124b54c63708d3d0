"""Everything that describes a run. Each field is a flag, and is saved in config.json."""

from argparse import SUPPRESS
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from math import inf
from typing import Any, NamedTuple

from egg_numerals.meanings import PRIORS, SPLITS, MeaningSpace, Split, carry_over, split_space

MAX_LEN, MAX_VOCAB_SIZE, MAX_POPULATION = 200, 10_000, 32
BUILT_IN_HEADS = ("sequence", "count", "magnitude")
RECURRENT_CELLS, ADDING_CELLS = ("lstm", "gru", "rnn"), ("additive", "bag")
_CELLS = (*RECURRENT_CELLS, "transformer", *ADDING_CELLS)


class Condition(NamedTuple):
    """When an option has any effect. With no `holds`, the game's `task_flags` decide."""

    words: str
    holds: Callable[[Options], bool] | None = None


_SELECT = Condition("Set-Select")
_RECONSTRUCT = Condition("Set-Reconstruct")
_OUR_GAMES = Condition("Set-Select and Set-Reconstruct")
_DECODER = Condition("Set-Reconstruct with --head sequence")
_CHANNEL = Condition("an --estimator other than none", lambda o: o.has_channel)
_GUMBEL = Condition("--estimator gumbel", lambda o: o.estimator == "gumbel")
_SCORE = Condition("--estimator reinforce or scst", lambda o: o.estimator in ("reinforce", "scst"))
_OBJECTS = Condition("--representation set", lambda o: o.representation == "set" and not o.encoder)
_HANDS_ON = Condition(
    "an LSTM sender with the thesis's set encoder",
    lambda o: o.has_channel and o.cell == "lstm" and o.has_attention and not o.encoder,
)
_RECURRENT_SENDER = Condition(
    "a channel with a recurrent --cell", lambda o: o.has_channel and o.cell in RECURRENT_CELLS
)
_RECURRENT_GUMBEL = Condition(
    "--estimator gumbel with a recurrent --cell",
    lambda o: o.estimator == "gumbel" and o.cell in RECURRENT_CELLS,
)
_RECURRENT_READER = Condition(
    "a channel that a recurrent cell reads", lambda o: o.has_channel and o.reader in RECURRENT_CELLS
)
_POPULATION = Condition("--population above 1", lambda o: o.population > 1)
_OUR_ENCODERS = Condition("runs without --encoder", lambda o: not o.encoder)
_IMAGE = Condition("--representation image", lambda o: o.representation == "image")
_VARIABLE = Condition("--variable_length", lambda o: o.variable_length)
_HELD_OUT = Condition("a --split other than none", lambda o: o.split != "none")
_UNCONTROLLED = Condition("runs that are no control", lambda o: not o.is_control)
_STOP = Condition(
    "--stop_acc above 0, and no control", lambda o: o.stop_acc > 0 and not o.is_control
)
_ADAM_OR_SOAP = Condition("Adam and SOAP", lambda o: o.optimizer not in ("sgd", "adagrad"))
_CHAIN = Condition("--n_generations above 1", lambda o: o.n_generations > 1)
_NEW_SENDERS = Condition(
    "a chain with new senders", lambda o: o.n_generations > 1 and o.reset != "receiver"
)
_NEW_RECEIVERS = Condition(
    "a chain with new receivers", lambda o: o.n_generations > 1 and o.reset != "sender"
)
_TRANSMISSION = Condition(
    "a chain with new senders, and no control",
    lambda o: o.n_generations > 1 and o.reset != "receiver" and not o.is_control,
)
_SNAPSHOTS = Condition("--checkpoint_freq above 0", lambda o: o.checkpoint_freq > 0)
_TENSORBOARD = Condition("--tensorboard", lambda o: o.tensorboard)
_DISTRIBUTED = Condition("distributed training, which these games do not do", lambda o: False)


def option(
    default: Any,
    help: str,
    *,
    choices: tuple[str, ...] | None = None,
    within: tuple[float, float] = (0, inf),
    needs: Condition | None = None,
    automatic: bool = False,
    incidental: bool = False,
    code: bool = False,
) -> Any:
    """Describe a flag.

    An `automatic` default is chosen by the preset. An `incidental` option says where and on what a
    run works, not what it computes, so it may change when the run resumes. A `code` option names
    something to import. Stored runs are found by the defaults here, so those never change.
    """
    return field(default=default, metadata=dict(locals()))


def _choice(choices: str, help: str, needs: Condition | None = None) -> Any:
    """Describe a flag that the presets choose for. The first choice is the field's default."""
    names = tuple(choices.split())
    return option(names[0], help, choices=names, needs=needs, automatic=True)


_TINY = 1e-12
_SEEDS = 0, 2**32 - 1


@dataclass(frozen=True)
class Options:
    """The resolved options of a run. `defaults.resolve` makes them from the given flags."""

    game: str

    n_kinds: int = option(4, "kinds of object", within=(1, inf))
    max_count: int = option(9, "counts run from 0 to this", within=(1, inf))
    split: str = option("random", "which meanings are held out", choices=SPLITS)
    split_seed: int = option(0, "decides the split", within=_SEEDS, needs=_HELD_OUT, automatic=True)
    prior: str = option("uniform", "how often each count occurs in training", choices=PRIORS)
    representation: str = option(
        "set", "how agents see a set", choices=("set", "linear", "image"), needs=_OUR_ENCODERS
    )
    pooling: str = option(
        "attention",
        "how objects become a vector: by the thesis's encoder, or as a plain sum",
        choices=("attention", "sum"),
        needs=_OBJECTS,
    )
    constant_area: bool = option(False, "give every picture the same ink", needs=_IMAGE)

    estimator: str = option(
        "gumbel",
        "how the sender learns; none is the baseline with no channel",
        choices=("gumbel", "reinforce", "scst", "none"),
    )
    vocab_size: int = option(10, "number of symbols", within=(2, MAX_VOCAB_SIZE), needs=_CHANNEL)
    max_len: int = option(
        6, "symbols per message", within=(1, MAX_LEN), needs=_CHANNEL, automatic=True
    )
    variable_length: bool = option(False, "let symbol 0 end a message", needs=_CHANNEL)
    length_cost: float = option(
        0.0, "loss per symbol sent, phased in by half-time", needs=_VARIABLE
    )
    noise: float = option(
        0.0, "chance that a symbol is redrawn on the way", within=(0, 1), needs=_CHANNEL
    )
    temperature: float = option(
        2.0, "of the Gumbel-softmax", within=(_TINY, inf), needs=_GUMBEL, automatic=True
    )
    entropy_bonus: float = option(
        0.0, "reward per nat of a symbol's entropy", needs=_CHANNEL, automatic=True
    )
    diversity_bonus: float = option(
        0.0,
        "reward for sets that share a message turning to rarer symbols",
        needs=_CHANNEL,
        automatic=True,
    )
    bonus_until: float = option(
        0.0,
        "share of the epochs by which both bonuses have fallen to 0; 0 keeps them",
        within=(0, 1),
        needs=_CHANNEL,
        automatic=True,
    )
    score_weights: str = _choice(
        "scaled raw",
        "raw weights are not scaled to unit size, and REINFORCE's get no baseline",
        _SCORE,
    )

    n_distractors: int = option(
        14, "distractors at evaluation", within=(1, 1000), needs=_SELECT, automatic=True
    )
    train_distractors: int = option(
        0,
        "distractors in training; 0 means the rest of the batch",
        within=(0, 1000),
        needs=_SELECT,
        automatic=True,
    )
    near_distractors: int = option(
        0,
        "neighbours of each target that join the batch as distractors in training",
        within=(0, 16),
        needs=Condition("Set-Select with --train_distractors 0"),
        automatic=True,
    )
    head: str = option(
        "sequence",
        "answer object by object (sequence), with one count per kind (count), with a point on a "
        "line for each (magnitude) or, in any game, by a module of your own, as in "
        "'mine.Head(encoder, hidden_size)'",
        needs=_RECONSTRUCT,
        code=True,
    )
    decoder_input: str = _choice("target own", "what the decoder is fed in training", _DECODER)
    graded_loss: bool = option(
        False, "let a wrong count cost in proportion to its relative error", needs=_OUR_GAMES
    )

    preset: str = option(
        "tuned", "thesis gives the author's sizes and settings", choices=("tuned", "thesis")
    )
    cell: str = option(
        "lstm", "what writes the message, and what reads it", choices=_CELLS, needs=_CHANNEL
    )
    receiver_cell: str = option(
        "same", "what reads the message, if not --cell", choices=("same", *_CELLS), needs=_CHANNEL
    )
    population: int = option(
        1, "senders, and as many receivers, paired at random", within=(1, MAX_POPULATION)
    )
    partitioned: bool = option(
        False, "let each receiver learn only from its own sender", needs=_POPULATION
    )
    hidden_size: int = option(64, "size of each LSTM", within=(2, 4096), automatic=True)
    embed_dim: int = option(16, "size of each embedding", within=(1, 4096), automatic=True)
    norm: str = _choice("layer none", "normalisation of what encoders give and heads take")
    init: str = _choice("tuned author torch", "starting weights")
    sender_cell_state: str = _choice(
        "zero encoder", "where the cell state of the sender's LSTM comes from", _HANDS_ON
    )
    sender_first_input: str = _choice(
        "fixed learned", "first input of the sender's LSTM", _RECURRENT_SENDER
    )
    sender_embedding: str = _choice(
        "affine linear", "the sender embeds its symbols with a bias, or without", _RECURRENT_GUMBEL
    )
    reader_first_state: str = _choice(
        "zero learned", "first state of the LSTM that reads the message", _RECURRENT_READER
    )
    reader_activation: str = _choice(
        "none relu", "on the receiver's symbol embeddings", _RECURRENT_READER
    )
    decoder_cell_state: str = _choice(
        "linear reader zero",
        "the decoder's first cell state: a linear map of what was heard, the reader's, or zero",
        _DECODER,
    )
    decoder_first_input: str = _choice(
        "end learned", "the decoder's first input: the end token, or a vector of its own", _DECODER
    )
    spare_tokens: int = option(
        0,
        "tokens of the decoder that are never right, as the author's padding and start tokens are",
        within=(0, 100),
        needs=_DECODER,
        automatic=True,
    )

    random_seed: int = option(
        0, "decides the weights and every draw", within=_SEEDS, automatic=True
    )
    n_epochs: int = option(1, "epochs of play, per generation", within=(1, inf), automatic=True)
    batches_per_epoch: int = option(0, "length of an epoch", within=(1, 20_000), automatic=True)
    batch_size: int = option(128, "rounds per batch", within=(1, 16_384), automatic=True)
    update_freq: int = option(1, "batches per weight update", within=(1, 10_000))
    validation_freq: int = option(1, "epochs between validations; 0 for none")
    optimizer: str = option(
        "adam",
        "soap_receiver leaves the sender to Adam",
        choices=("adam", "soap", "soap_receiver", "sgd", "adagrad"),
        automatic=True,
    )
    lr: float = option(1e-3, "learning rate of the receiver", within=(_TINY, 1e30), automatic=True)
    encoder_rate: float = option(1.0, "rate of the sender's encoder, times --lr", automatic=True)
    generator_rate: float = option(
        1.0, "rate of the sender's LSTM, times --lr", needs=_CHANNEL, automatic=True
    )
    output_rate: float = option(
        1.0, "rate of the sender's output layer, times --lr", needs=_CHANNEL, automatic=True
    )
    head_rate: float = option(1.0, "rate of the receiver's head, times --lr", automatic=True)
    adam_beta2: float = option(
        0.98, "decay of Adam's and SOAP's second moments", within=(0, 1 - 1e-9), automatic=True
    )
    weight_decay: float = option(
        0.0,
        "each step shrinks the weights by this times their rate, as in AdamW",
        needs=_ADAM_OR_SOAP,
        automatic=True,
    )
    lr_decay: float = option(
        0.0,
        "last share of the epochs, over which the rates fall to 0",
        within=(0, 1),
        automatic=True,
    )
    grad_norm: float = option(0.0, "clip the gradient to this norm; 0 for never", automatic=True)
    stop_acc: float = option(
        0.0,
        "stop playing at this accuracy; 0 for never",
        within=(0, 1),
        needs=_UNCONTROLLED,
        automatic=True,
    )
    stop_on: str = _choice(
        "validation train", "the accuracy that --stop_acc watches; train is a moving average", _STOP
    )
    patience: int = option(
        1,
        "stop only once it has held this many times in a row",
        within=(1, inf),
        needs=_STOP,
        automatic=True,
    )
    fp16: bool = option(False, "train in mixed precision, on CUDA")
    bf16: bool = option(False, "train in bfloat16, which is faster where the processor has it")
    load_from_checkpoint: str = option("", "go on from this checkpoint file or run folder")
    grow_from: str = option(
        "", "start from the weights of this run, which may have a smaller space or the other game"
    )
    # Set by those two: the splits that these agents were trained under before.
    earlier_splits: tuple[str, ...] = option((), SUPPRESS)

    encoder: str = option(
        "", "a module in place of --representation, as in 'mine.DeepSets(n_kinds)'", code=True
    )
    loss: str = option("", "a function with EGG's six arguments, as in mine.loss", code=True)
    metric: tuple[str, ...] = option(
        (),
        "a function from a Language to a number or a dict; repeatable",
        needs=_CHANNEL,
        code=True,
    )
    callback: tuple[str, ...] = option(
        (),
        "an EGG callback, as in 'egg.core.TemperatureUpdater(sender, decay=0.9)'; repeatable",
        code=True,
    )

    n_generations: int = option(1, "above 1, iterated learning", within=(1, 9999))
    bottleneck: float = option(
        0.5,
        "share of the training meanings that is passed on",
        within=(_TINY, 1),
        needs=_NEW_SENDERS,
        automatic=True,
    )
    transmission: str = option(
        "greedy", "how messages are passed on", choices=("greedy", "sample"), needs=_TRANSMISSION
    )
    reset: str = option(
        "both", "which agents are new", choices=("both", "sender", "receiver"), needs=_CHAIN
    )
    learn_epochs: int = option(
        1, "passes of a new sender over its lesson", needs=_NEW_SENDERS, automatic=True
    )
    learn_batch_size: int = option(
        128, "batch size of the lesson", within=(1, 16_384), needs=_NEW_SENDERS, automatic=True
    )
    learn_input: str = _choice(
        "target own", "a sender that is taught is fed the right symbols, or its own", _NEW_SENDERS
    )
    warmup_messages: str = _choice(
        "sample greedy", "the messages that a new receiver warms up on", _NEW_RECEIVERS
    )
    warmup_epochs: int = option(
        1, "epochs of a new receiver against a frozen sender", needs=_NEW_RECEIVERS, automatic=True
    )
    control: bool = option(
        False, "one pair plays for all the steps that the chain may take", needs=_CHAIN
    )
    control_of: str = option(
        "", "the same, for the steps that the chain in this run folder took", needs=_CHAIN
    )

    run_dir: str = option("", "the run folder (default: a new one under runs/)", incidental=True)
    checkpoint_dir: str = option("", "where numbered checkpoints go", incidental=True)
    checkpoint_freq: int = option(0, "epochs between numbered checkpoints", incidental=True)
    keep_checkpoints: int = option(
        5, "how many numbered checkpoints stay", within=(1, inf), needs=_SNAPSHOTS, incidental=True
    )
    preemptable: bool = option(
        False, "use a folder that the same command finds again", incidental=True
    )
    tensorboard: bool = option(False, "log to TensorBoard", incidental=True)
    tensorboard_dir: str = option(
        "", "where its logs go (default: the run folder)", needs=_TENSORBOARD, incidental=True
    )
    threads: int = option(1, "CPU threads", within=(1, 1024), incidental=True)
    no_cuda: bool = option(False, "stay on the CPU", incidental=True)
    distributed_port: int = option(
        18363, "one of EGG's common flags", needs=_DISTRIBUTED, incidental=True
    )

    @property
    def space(self) -> MeaningSpace:
        return MeaningSpace(self.n_kinds, self.max_count)

    @cached_property
    def rows(self) -> Split:
        """The training, validation and test rows of `space`."""
        split = split_space(self.space, self.split, self.split_seed)
        if self.split != "none":
            # The first has the last word, unless a later one has trained on everything.
            latest_first = [earlier.split() for earlier in reversed(self.earlier_splits)]
            for n_kinds, max_count, name, seed in sorted(latest_first, key=lambda s: "none" in s):
                space = MeaningSpace(int(n_kinds), int(max_count))
                split = carry_over(split_space(space, name, int(seed)), space, split, self.space)
        return split

    @property
    def has_channel(self) -> bool:
        return self.estimator != "none"

    @property
    def has_attention(self) -> bool:
        return self.representation == "set" and self.pooling == "attention"

    @property
    def reader(self) -> str:
        return self.cell if self.receiver_cell == "same" else self.receiver_cell

    @property
    def has_cell_state(self) -> bool:
        """Whether what the head hears comes from an LSTM, or with no channel from the encoder."""
        return self.reader == "lstm" or not self.has_channel

    @property
    def n_possible_messages(self) -> int:
        lengths = range(self.max_len + 1) if self.variable_length else [self.max_len]
        return sum((self.vocab_size - self.variable_length) ** length for length in lengths)

    @property
    def has_own_head(self) -> bool:
        return self.head not in BUILT_IN_HEADS

    @property
    def is_control(self) -> bool:
        return self.n_generations > 1 and bool(self.control or self.control_of)
