"""The settings behind `--preset`, for the options that were asked for.

Besides options, a preset may give `steps`, `learn_steps` and `warmup_steps`, which become epochs.
"""

from typing import Any

from egg_numerals.training.options import Options

Settings = dict[str, Any]

_SMALL_SPACE, _USUAL_SPACE, _LARGE_SPACE = 300, 10_000, 50_000
_ENOUGH_TO_STOP_ON = 30


def thesis(asked: Options, n_train: int) -> Settings:
    """The author's sizes and settings."""
    is_chain = asked.n_generations > 1
    decoder_rate = 6.0 if is_chain or asked.game == "set_reconstruct" else 1.0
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
        "decoder_cell_state": "reader",
        "decoder_first_input": "learned",
        "score_weights": "raw",
        "adam_beta2": 0.999,
        "epoch_bounds": (1, 500),
        "head_rate": 6.0 if asked.game == "set_reconstruct" and asked.estimator == "none" else 1.0,
        "learn_input": "own",
        "warmup_messages": "greedy",
        "batch_size": min(128, n_train),
        "lr": 1e-4,
        "generator_rate": decoder_rate,
        "output_rate": decoder_rate,
        "grad_norm": 50.0,
        "temperature": 1.0,
        "train_distractors": min(4, n_train - 1),
        "decoder_input": "own",
        # The thesis gives no length for plain play, so that one is our choice.
        **({"n_epochs": 250, "stop_acc": 0.96} if is_chain else {"steps": 20_000}),
        "stop_on": "train",
        "bottleneck": 1.0,
        "learn_epochs": 20,
        "learn_batch_size": 1,
        "warmup_epochs": 20,
    }


def tuned(asked: Options, n_train: int) -> Settings:
    """Settings chosen on validation accuracy, for speed and for distinct messages."""
    settings: Settings = {
        "epoch_bounds": (10, 100),
        "lr": 6e-3,
        "encoder_rate": 0.5,
        "generator_rate": 0.5,
        "output_rate": 5.0,
        **(_SELECT if asked.game == "set_select" else _RECONSTRUCT),
    }
    for adjust in (_for_the_space, _for_the_estimator, _for_the_representation, _for_a_chain):
        settings |= adjust(asked, settings)
    return settings


_SELECT = {
    "hidden_size": 48,
    "embed_dim": 16,
    "batch_size": 256,
    "entropy_bonus": 0.2,
    "lr_decay": 0.7,
    "steps": 1400,
}
# Under Adam, the decoder spends thousands of steps getting all kinds right but one.
_RECONSTRUCT = {
    "optimizer": "soap",
    "hidden_size": 64,
    "embed_dim": 32,
    "batch_size": 128,
    "entropy_bonus": 0.3,
    "grad_norm": 1.0,
    "lr_decay": 0.5,
    "steps": 2500,
}


def _for_the_space(asked: Options, settings: Settings) -> Settings:
    size = asked.space.size
    scaled: Settings = {"steps": max(settings["steps"] * (size / _USUAL_SPACE) ** 0.25, 600)}
    if size <= _SMALL_SPACE:
        scaled |= {"steps": 600, "batch_size": min(max(size, 64), 128)}
    if size <= _SMALL_SPACE and asked.game == "set_select":
        scaled["entropy_bonus"] = 0.1
    if size > _LARGE_SPACE:
        scaled["hidden_size"] = 96
    if size > _LARGE_SPACE and asked.game == "set_reconstruct":
        # Here the channel is the limit, and under SOAP a sender stalls with symbols unused.
        scaled |= {"optimizer": "soap_receiver", "batch_size": 256, "lr": 4e-3, "temperature": 2.5}
    return scaled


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


def _for_the_representation(asked: Options, settings: Settings) -> Settings:
    if asked.representation == "image":
        return {"optimizer": "soap", "batch_size": 48, "steps": 1.6 * settings["steps"]}
    if asked.representation == "set" and asked.max_count > 9:
        # Counts multiply the encoder's weights, and so each change to them.
        excess = asked.max_count / 9
        return {
            "optimizer": "soap",
            "encoder_rate": settings["encoder_rate"] / excess,
            "steps": settings["steps"] * min(excess**0.5, 4),
        }
    return {}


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
        # A handful of meanings are all right long before the language is learnt.
        "stop_acc": 1.0 if len(asked.rows.validation) >= _ENOUGH_TO_STOP_ON else 0.0,
        "patience": 5,
    }
    if size <= _SMALL_SPACE:
        chain["lr_decay"] = 0.0
    if asked.representation == "linear":
        chain |= {"hidden_size": 96, "lr": 4e-3}
    return chain


PRESETS = {"tuned": tuned, "thesis": thesis}
