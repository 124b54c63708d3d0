"""Everything that describes a run. Each field is a flag, and is saved in config.json."""

from collections.abc import Callable
from dataclasses import dataclass, field
from math import inf
from typing import Any, NamedTuple

from egg_numerals.meanings import PRIORS, SPLITS, MeaningSpace, Split, split_space

GAMES = ("set_select", "set_reconstruct")
MAX_LEN, MAX_VOCAB_SIZE = 200, 10_000


class Condition(NamedTuple):
    """When an option has any effect."""

    words: str
    holds: Callable[["Options"], bool]


_SELECT = Condition("Set-Select", lambda o: o.game == "set_select")
_RECONSTRUCT = Condition("Set-Reconstruct", lambda o: o.game == "set_reconstruct")
_DECODER = Condition(
    "Set-Reconstruct with --head sequence", lambda o: _RECONSTRUCT.holds(o) and o.head == "sequence"
)
_CHANNEL = Condition("an --estimator other than none", lambda o: o.estimator != "none")
_GUMBEL = Condition("--estimator gumbel", lambda o: o.estimator == "gumbel")
_SCORE = Condition("--estimator reinforce or scst", lambda o: o.estimator in ("reinforce", "scst"))
_HANDS_ON = Condition(
    "a sender with --representation set", lambda o: _CHANNEL.holds(o) and o.representation == "set"
)
_IMAGE = Condition("--representation image", lambda o: o.representation == "image")
_VARIABLE = Condition("--variable_length", lambda o: o.variable_length)
_HELD_OUT = Condition("a --split other than none", lambda o: o.split != "none")
_UNCONTROLLED = Condition("runs that are no control", lambda o: not o.is_control)
_STOP = Condition(
    "--stop_acc above 0, and no control", lambda o: o.stop_acc > 0 and not o.is_control
)
_CHAIN = Condition("--n_generations above 1", lambda o: o.n_generations > 1)
_NEW_SENDERS = Condition(
    "a chain with new senders", lambda o: _CHAIN.holds(o) and o.reset != "receiver"
)
_NEW_RECEIVERS = Condition(
    "a chain with new receivers", lambda o: _CHAIN.holds(o) and o.reset != "sender"
)
_TRANSMISSION = Condition(
    "a chain with new senders, and no control", lambda o: _NEW_SENDERS.holds(o) and not o.is_control
)
_SNAPSHOTS = Condition("--checkpoint_freq above 0", lambda o: o.checkpoint_freq > 0)
_TENSORBOARD = Condition("--tensorboard", lambda o: o.tensorboard)
_DISTRIBUTED = Condition("distributed training, which these games do not do", lambda o: False)


def _option(
    default: Any,
    help: str,
    *,
    choices: tuple[str, ...] | None = None,
    within: tuple[float, float] = (0, inf),
    needs: Condition | None = None,
    scaled: bool = False,
    placement: bool = False,
) -> Any:
    """Describe a flag.

    A `scaled` default is replaced by `defaults.py`. A `placement` option says where and on what a
    run works, not what it computes, so it may change when the run resumes.
    """
    return field(default=default, metadata=dict(locals()))


def _choice(choices: str, help: str, needs: Condition | None = None) -> Any:
    """Describe a flag that the presets choose for. The first choice is the field's default."""
    names = tuple(choices.split())
    return _option(names[0], help, choices=names, needs=needs, scaled=True)


_TINY = 1e-12
_SEEDS = 0, 2**32 - 1


@dataclass(frozen=True)
class Options:
    """The resolved options of a run. `defaults.resolve` makes them from the given flags."""

    game: str

    n_kinds: int = _option(4, "kinds of object", within=(1, inf))
    max_count: int = _option(9, "counts run from 0 to this", within=(1, inf))
    split: str = _option("random", "which meanings are held out", choices=SPLITS)
    split_seed: int = _option(0, "decides the split", within=_SEEDS, needs=_HELD_OUT, scaled=True)
    prior: str = _option("uniform", "how often each count occurs in training", choices=PRIORS)
    representation: str = _option("set", "how agents see a set", choices=("set", "linear", "image"))
    constant_area: bool = _option(False, "give every picture the same ink", needs=_IMAGE)

    estimator: str = _option(
        "gumbel",
        "how the sender learns; none is the baseline with no channel",
        choices=("gumbel", "reinforce", "scst", "none"),
    )
    vocab_size: int = _option(10, "number of symbols", within=(2, MAX_VOCAB_SIZE), needs=_CHANNEL)
    max_len: int = _option(
        6, "symbols per message", within=(1, MAX_LEN), needs=_CHANNEL, scaled=True
    )
    variable_length: bool = _option(False, "let symbol 0 end a message", needs=_CHANNEL)
    length_cost: float = _option(
        0.0, "loss per symbol sent, phased in by half-time", needs=_VARIABLE
    )
    temperature: float = _option(
        2.0, "of the Gumbel-softmax", within=(_TINY, inf), needs=_GUMBEL, scaled=True
    )
    entropy_bonus: float = _option(
        0.0, "reward per nat of a symbol's entropy", needs=_CHANNEL, scaled=True
    )
    score_weights: str = _choice(
        "scaled raw",
        "raw weights are not scaled to unit size, and REINFORCE's get no baseline",
        _SCORE,
    )

    n_distractors: int = _option(
        14, "distractors at evaluation", within=(1, 1000), needs=_SELECT, scaled=True
    )
    train_distractors: int = _option(
        0,
        "distractors in training; 0 means the rest of the batch",
        within=(0, 1000),
        needs=_SELECT,
        scaled=True,
    )
    head: str = _option(
        "sequence",
        "answer object by object, or with one count per kind",
        choices=("sequence", "count"),
        needs=_RECONSTRUCT,
    )
    decoder_input: str = _option(
        "target",
        "what the decoder is fed in training",
        choices=("target", "own"),
        needs=_DECODER,
        scaled=True,
    )

    preset: str = _option(
        "tuned", "thesis gives the author's sizes and settings", choices=("tuned", "thesis")
    )
    hidden_size: int = _option(64, "size of each LSTM", within=(2, 4096), scaled=True)
    embed_dim: int = _option(16, "size of each embedding", within=(1, 4096), scaled=True)
    norm: str = _choice("layer none", "normalisation of what encoders give and heads take")
    init: str = _choice("tuned author torch", "starting weights")
    sender_cell_state: str = _choice(
        "zero encoder", "where the cell state of the sender's LSTM comes from", _HANDS_ON
    )
    sender_first_input: str = _choice("fixed learned", "first input of the sender's LSTM", _CHANNEL)
    sender_embedding: str = _choice(
        "affine linear", "the sender embeds its symbols with a bias, or without", _GUMBEL
    )
    reader_first_state: str = _choice(
        "zero learned", "first state of the LSTM that reads the message", _CHANNEL
    )
    reader_activation: str = _choice("none relu", "on the receiver's symbol embeddings", _CHANNEL)
    decoder_cell_state: str = _choice(
        "linear reader zero",
        "the decoder's first cell state: a linear map of what was heard, the reader's, or zero",
        _DECODER,
    )
    decoder_first_input: str = _choice(
        "end learned", "the decoder's first input: the end token, or a vector of its own", _DECODER
    )

    random_seed: int = _option(0, "decides the weights and every draw", within=_SEEDS, scaled=True)
    n_epochs: int = _option(1, "epochs of play, per generation", within=(1, inf), scaled=True)
    batches_per_epoch: int = _option(0, "length of an epoch", within=(1, 10_000), scaled=True)
    batch_size: int = _option(128, "rounds per batch", within=(1, 16_384), scaled=True)
    update_freq: int = _option(1, "batches per weight update", within=(1, 10_000))
    validation_freq: int = _option(1, "epochs between validations; 0 for none")
    optimizer: str = _option(
        "adam",
        "soap_receiver leaves the sender to Adam",
        choices=("adam", "soap", "soap_receiver", "sgd", "adagrad"),
        scaled=True,
    )
    lr: float = _option(1e-3, "learning rate of the receiver", within=(_TINY, 1e30), scaled=True)
    encoder_rate: float = _option(1.0, "rate of the sender's encoder, times --lr", scaled=True)
    generator_rate: float = _option(
        1.0, "rate of the sender's LSTM, times --lr", needs=_CHANNEL, scaled=True
    )
    output_rate: float = _option(
        1.0, "rate of the sender's output layer, times --lr", needs=_CHANNEL, scaled=True
    )
    head_rate: float = _option(1.0, "rate of the receiver's head, times --lr", scaled=True)
    adam_beta2: float = _option(
        0.98, "decay of Adam's and SOAP's second moments", within=(0, 1 - 1e-9), scaled=True
    )
    lr_decay: float = _option(
        0.0, "last share of the epochs, over which the rates fall to 0", within=(0, 1), scaled=True
    )
    grad_norm: float = _option(0.0, "clip the gradient to this norm; 0 for never", scaled=True)
    stop_acc: float = _option(
        0.0,
        "stop playing at this accuracy; 0 for never",
        within=(0, 1),
        needs=_UNCONTROLLED,
        scaled=True,
    )
    stop_on: str = _option(
        "validation",
        "the accuracy that --stop_acc watches; train is a moving average",
        choices=("validation", "train"),
        needs=_STOP,
        scaled=True,
    )
    patience: int = _option(
        1,
        "stop only once it has held this many times in a row",
        within=(1, inf),
        needs=_STOP,
        scaled=True,
    )
    fp16: bool = _option(False, "train in mixed precision, on CUDA")
    bf16: bool = _option(False, "train in bfloat16, which is faster where the processor has it")
    callback: tuple[str, ...] = _option(
        (), "an EGG callback, as in 'egg.core.TemperatureUpdater(sender, decay=0.9)'; repeatable"
    )
    load_from_checkpoint: str = _option("", "go on from this checkpoint file or run folder")

    n_generations: int = _option(1, "above 1, iterated learning", within=(1, 9999))
    bottleneck: float = _option(
        0.5,
        "share of the training meanings that is passed on",
        within=(_TINY, 1),
        needs=_NEW_SENDERS,
        scaled=True,
    )
    transmission: str = _option(
        "greedy", "how messages are passed on", choices=("greedy", "sample"), needs=_TRANSMISSION
    )
    reset: str = _option(
        "both", "which agents are new", choices=("both", "sender", "receiver"), needs=_CHAIN
    )
    learn_epochs: int = _option(
        1, "passes of a new sender over its lesson", needs=_NEW_SENDERS, scaled=True
    )
    learn_batch_size: int = _option(
        128, "batch size of the lesson", within=(1, 16_384), needs=_NEW_SENDERS, scaled=True
    )
    learn_input: str = _choice(
        "target own", "a sender that is taught is fed the right symbols, or its own", _NEW_SENDERS
    )
    warmup_messages: str = _choice(
        "sample greedy", "the messages that a new receiver warms up on", _NEW_RECEIVERS
    )
    warmup_epochs: int = _option(
        1, "epochs of a new receiver against a frozen sender", needs=_NEW_RECEIVERS, scaled=True
    )
    control: bool = _option(
        False, "one pair plays for all the steps that the chain may take", needs=_CHAIN
    )
    control_of: str = _option(
        "", "the same, for the steps that the chain in this run folder took", needs=_CHAIN
    )

    run_dir: str = _option("", "the run folder (default: a new one under runs/)", placement=True)
    checkpoint_dir: str = _option("", "where numbered checkpoints go", placement=True)
    checkpoint_freq: int = _option(0, "epochs between numbered checkpoints", placement=True)
    keep_checkpoints: int = _option(
        5, "how many numbered checkpoints stay", within=(1, inf), needs=_SNAPSHOTS, placement=True
    )
    preemptable: bool = _option(
        False, "use a folder that the same command finds again", placement=True
    )
    tensorboard: bool = _option(False, "log to TensorBoard", placement=True)
    tensorboard_dir: str = _option(
        "", "where its logs go (default: the run folder)", needs=_TENSORBOARD, placement=True
    )
    threads: int = _option(1, "CPU threads", within=(1, 1024), placement=True)
    no_cuda: bool = _option(False, "stay on the CPU", placement=True)
    distributed_port: int = _option(
        18363, "one of EGG's common flags", needs=_DISTRIBUTED, placement=True
    )

    @property
    def space(self) -> MeaningSpace:
        return MeaningSpace(self.n_kinds, self.max_count)

    @property
    def rows(self) -> Split:
        """The training, validation and test rows of `space`."""
        return split_space(self.space, self.split, self.split_seed)

    @property
    def is_control(self) -> bool:
        return self.n_generations > 1 and bool(self.control or self.control_of)
