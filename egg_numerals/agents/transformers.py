"""EGG's Transformer sender and receiver, fitted to our games and to today's torch."""

from math import gcd
from typing import Any

from torch import Tensor, nn

from egg_numerals import engine
from egg_numerals.errors import InputError

_MOST_HEADS = 4


def make_transformer_sender(
    encoder: nn.Module, vocab_size: int, hidden_size: int, max_len: int
) -> Any:
    """Wrap an encoder in a one-layer Transformer that is `hidden_size` wide."""
    sender = _egg().TransformerSenderReinforce(
        encoder, vocab_size, max_len=max_len, **_sizes(hidden_size)
    )
    for layer in sender.transformer.layers:
        layer.encoder_attn.register_forward_pre_hook(_attend_to_encoding, with_kwargs=True)
    return sender


def make_transformer_receiver(
    head: nn.Module, vocab_size: int, hidden_size: int, max_len: int
) -> Any:
    """Wrap a head in a one-layer Transformer that sees the whole message at once."""
    receiver = _egg().TransformerReceiverDeterministic(
        head, vocab_size, max_len, causal=False, **_sizes(hidden_size)
    )
    receiver.encoder.register_forward_pre_hook(_as_integers)
    return receiver


def _egg() -> Any:
    if engine.NAME != "egg":
        raise InputError("--cell transformer needs real EGG, and the engine is the built-in one")
    return engine.core


def _sizes(width: int) -> dict[str, int]:
    heads = gcd(width, _MOST_HEADS)
    return {"embed_dim": width, "hidden_size": 2 * width, "num_heads": heads, "num_layers": 1}


def _attend_to_encoding(attention: nn.Module, _: tuple, keywords: dict) -> tuple[tuple, dict]:
    """EGG calls this layer as torch 1.1 had it: with `static_kv`, and keys with no time axis."""
    encoding = keywords["key"][None]
    return (keywords["query"], encoding, encoding), {}


def _as_integers(reader: nn.Module, inputs: tuple[Tensor, ...]) -> tuple[Tensor, ...]:
    message, *others = inputs
    return message.argmax(dim=-1) if message.ndim == 3 else message, *others
