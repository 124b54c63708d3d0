"""What earlier formats of a run left unsaid, filled in as they are read."""

from collections.abc import Mapping
from typing import Any

# In format 1 these were no options. Each had one value, or followed from the preset.
_FORMAT_1 = {
    "sender_cell_state": "zero",
    "sender_embedding": "affine",
    "reader_first_state": "zero",
    "reader_activation": "none",
    "decoder_cell_state": "linear",
    "decoder_first_input": "end",
    "spare_tokens": 0,
    "diversity_bonus": 0.0,
    "bonus_until": 0.0,
    "head_rate": 1.0,
    "learn_input": "target",
    "warmup_messages": "sample",
}
_BY_PRESET: dict[str, tuple[Any, Any]] = {  # Under `tuned`, and under `thesis`.
    "norm": ("layer", "none"),
    "init": ("tuned", "torch"),
    "sender_first_input": ("fixed", "learned"),
    "score_weights": ("scaled", "raw"),
    "adam_beta2": (0.98, 0.999),
}


def migrated(config: dict[str, Any]) -> dict[str, Any]:
    """Return a config.json of any format as the present one has it, but for `format` itself."""
    if config["format"] > 1:
        return config
    options = config["options"]
    selects = options["game"] == "set_select"
    return {
        "task": f"{options['n_distractors']} distractors" if selects else "whole set",
        "callbacks": [],
        **config,
        "options": _format_1_choices(options.get("preset") == "thesis") | options,
        "format_1_options": config.get("format_1_options", list(options)),
    }


def format_1_agents(weights: Mapping[str, Any]) -> dict[str, Any]:
    """Return the options that a lone checkpoint of format 1 shows through its `weights`."""
    choices = _format_1_choices(is_thesis=not any(".norm." in name for name in weights))
    if (reader := weights.get("receiver.encoder.cell.weight_ih_l0")) is not None:
        choices |= {"hidden_size": len(reader) // 4, "embed_dim": reader.shape[1]}
    return choices


def _format_1_choices(is_thesis: bool) -> dict[str, Any]:
    return _FORMAT_1 | {name: values[is_thesis] for name, values in _BY_PRESET.items()}
