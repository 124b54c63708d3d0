"""The settings behind `--preset`, for the options that were asked for.

Besides options, a preset or a game may give the `BUDGETS`: numbers of steps, which become epochs,
and the fewest and the most batches in an epoch.
"""

from collections.abc import Callable
from typing import Any

from egg_numerals.config.options import ADDING_CELLS, Options

Settings = dict[str, Any]

BUDGETS = ("steps", "learn_steps", "warmup_steps", "epoch_bounds")
SMALL_SPACE, _USUAL_SPACE, LARGE_SPACE = 300, 10_000, 50_000
_ENOUGH_TO_STOP_ON = 30


def thesis(asked: Options) -> Settings:
    """The author's model, sizes and training."""
    is_chain = asked.n_generations > 1
    # The thesis gives no length for plain play, so that one is our choice.
    play = {"n_epochs": 250, "stop_acc": 0.96, **FAST_SENDER} if is_chain else {"steps": 20_000}
    return {
        "hidden_size": 256,
        "embed_dim": 256,
        "norm": "none",
        "init": "author",
        "sender_cell_state": "encoder",
        "sender_first_input": "learned",
        "sender_embedding": "linear",
        "reader_first_state": "learned",
        "reader_activation": "relu",
        "decoder_cell_state": "reader" if asked.has_cell_state else "zero",
        "decoder_first_input": "learned",
        "decoder_input": "own",
        "spare_tokens": 2,  # Without them, most seeds of Set-Reconstruct collapse.
        "temperature": 1.0,
        "score_weights": "raw",
        "batch_size": min(128, len(asked.rows.train)),
        "epoch_bounds": (1, 500),
        "lr": 1e-4,
        "adam_beta2": 0.999,
        "grad_norm": 50.0,
        "train_distractors": min(4, len(asked.rows.train) - 1),
        "stop_on": "train",
        "bottleneck": 1.0,
        "learn_epochs": 20,
        "learn_batch_size": 1,
        "learn_input": "own",
        "warmup_epochs": 20,
        "warmup_messages": "greedy",
        **play,
    }


# The author steps his decoders with a second Adam, at five times the rate of the first.
FAST_RATE = 6.0
FAST_SENDER = {"generator_rate": FAST_RATE, "output_rate": FAST_RATE}


def tuned(asked: Options, **base: Any) -> Settings:
    """Settings chosen on validation accuracy. A game's `base` holds for 9,999 meanings."""
    settings: Settings = {
        "hidden_size": 64,
        "embed_dim": 16,
        "batch_size": 256,
        "epoch_bounds": (10, 100),
        "lr": 6e-3,
        "encoder_rate": 0.5,
        "generator_rate": 0.5,
        "output_rate": 5.0,
        "temperature": 2.0,
        "entropy_bonus": 0.2,
        "diversity_bonus": 10.0,
        "sender_cell_state": "encoder",
        "decoder_cell_state": "reader" if asked.has_cell_state else "linear",
        "lr_decay": 0.7,
        "steps": 1400,
        **base,
    }
    rules = _for_the_space, _for_the_estimator, _for_the_representation, _for_shared_words
    for adjust in (*rules, _for_worths, _for_a_chain):
        settings |= adjust(asked, settings)
    return settings


def _for_the_space(asked: Options, settings: Settings) -> Settings:
    size = asked.space.size
    if size <= SMALL_SPACE:
        return {
            "steps": 900 * max(size / 35, 1) ** 0.4,
            # Only sets that meet in a batch are seen to share a message.
            "batch_size": min(max(2 * size, 64), 300),
            # Without it the weights grow until Gumbel's gradient misleads, and long play decays.
            "weight_decay": 0.1,
        }
    steps = max(settings["steps"] * (size / _USUAL_SPACE) ** 0.25, 600)
    least_hidden = 96 if size > LARGE_SPACE else 0
    return {"steps": steps, "hidden_size": max(settings["hidden_size"], least_hidden)}


def _for_shared_words(asked: Options, settings: Settings) -> Settings:
    """Where meanings should share messages, the task must decide which, and not the bonuses."""
    if asked.n_possible_messages >= asked.space.size and not asked.graded_loss:
        return {}
    # The diversity bonus evens out the use of words, which only suits an even need.
    bonuses = {"diversity_bonus": 3.0 * (asked.prior == "uniform"), "bonus_until": 0.4}
    return bonuses | ({"entropy_bonus": 0.05} if asked.graded_loss else {})


def _for_the_estimator(asked: Options, settings: Settings) -> Settings:
    if asked.estimator not in ("reinforce", "scst"):
        return {}
    # A noisier gradient wants a slower sender, more rounds and more exploration.
    return {
        "encoder_rate": 0.2,
        "generator_rate": 0.2,
        "output_rate": 1.0,
        "entropy_bonus": 0.5,
        "batch_size": max(settings["batch_size"], 128),
    }


def count_excess(asked: Options) -> float:
    """Counts multiply a set encoder's weights, so its rate must fall by this much."""
    return max(asked.max_count / 9, 1) if asked.has_attention else 1


def _for_the_representation(asked: Options, settings: Settings) -> Settings:
    if asked.representation == "image":
        return {"optimizer": "soap", "batch_size": 48, "steps": 1.6 * settings["steps"]}
    if (excess := count_excess(asked)) > 1:
        longer = min(excess**0.5, 4)
        return {
            "optimizer": "soap",
            "encoder_rate": settings["encoder_rate"] / excess,
            "steps": settings["steps"] * longer,
            "weight_decay": settings.get("weight_decay", 0) / longer,
            # Gumbel's gradient keeps merging neighbouring counts, the more so the sharper it is.
            "diversity_bonus": settings["diversity_bonus"] * longer,
            "temperature": min(settings["temperature"] * longer, 8),
        }
    return {}


def _for_worths(asked: Options, settings: Settings) -> Settings:
    """A sender that subtracts has few weights, which must end up precise."""
    if asked.cell not in ADDING_CELLS or not asked.has_channel:
        return {}
    return {
        "optimizer": "adam",
        "steps": max(settings["steps"], 6000),
        "batch_size": 64,
        "lr": 7e-3,
        "lr_decay": 0.7,
        "encoder_rate": 1 / count_excess(asked),
        "generator_rate": 1.0,
        "output_rate": 4.0,
        "temperature": 2.5,
        **dict.fromkeys(["entropy_bonus", "diversity_bonus", "weight_decay", "grad_norm"], 0.0),
    }


def _for_a_chain(asked: Options, settings: Settings) -> Settings:
    if asked.n_generations == 1:
        return {}
    size = asked.space.size
    lesson_steps = 30 * max(size / 80, 1) ** 0.5
    chain: Settings = {
        "steps": settings["steps"] / 2,
        "learn_steps": lesson_steps,
        "warmup_steps": lesson_steps,
        "bottleneck": 0.4,
        # It would scatter what a lesson has made regular.
        "diversity_bonus": 0.0,
        # A handful of meanings are all right long before the language is learnt.
        "stop_acc": 1.0 if len(asked.rows.validation) >= _ENOUGH_TO_STOP_ON else 0.0,
        "patience": 5,
    }
    if asked.representation == "linear":
        chain |= {"hidden_size": 96, "lr": 4e-3}
    return chain


def for_a_pupil(asked: Options, agent: str, is_baseline: bool) -> Settings:
    """What differs for a lone "sender" or "receiver" that is taught a language."""
    if asked.preset == "tuned":
        # A curve should show the language, not a schedule, and should catch a quick learner.
        epochs = {"batches_per_epoch": 2} if asked.space.size < SMALL_SPACE else {}
        return {"vocab_size": 2, "lr_decay": 0.0, **epochs}
    if not is_baseline:
        return {"vocab_size": 10}  # The author's pupils have 10 symbols, whichever they use.
    if agent == "sender":  # His set2seq, with its end, padding and start tokens.
        return {"vocab_size": asked.n_kinds + 3, **FAST_SENDER}
    return {"vocab_size": 2, "head_rate": FAST_RATE, "reader_activation": "none"}  # His seq2seq.


PRESETS: dict[str, Callable[[Options], Settings]] = {"tuned": tuned, "thesis": thesis}
