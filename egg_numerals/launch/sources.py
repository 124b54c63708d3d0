"""The earlier runs that a run builds on: the chain of a control, and a checkpoint to go on from."""

import hashlib
from collections.abc import Collection
from pathlib import Path
from typing import Any

from egg_numerals.config.definition import GameDefinition
from egg_numerals.config.flags import Flags, checked, defining, fingerprint, flags_of
from egg_numerals.config.options import BUILT_IN_HEADS, Options
from egg_numerals.errors import InputError
from egg_numerals.results import RunFolder

# What a checkpoint's weights, and its optimiser's state, were made for.
_OF_THE_AGENTS = """
    n_kinds max_count split split_seed representation constant_area estimator vocab_size max_len
    variable_length head hidden_size embed_dim norm sender_cell_state sender_first_input
    sender_embedding reader_first_state reader_activation decoder_cell_state decoder_first_input
    spare_tokens optimizer head_rate
""".split()  # noqa: SIM905


def stored_options(folder: RunFolder, kind: type[Options] = Options) -> Options:
    stored = dict(folder.config()["options"])
    try:
        return kind(stored.pop("game"), **checked(stored, kind))
    except InputError as error:
        raise InputError(f"{folder.path / 'config.json'} is damaged: {error}") from None


def code_in(options: Flags) -> dict[str, Any]:
    """Return the options that name something to import."""
    flags = flags_of()
    own = {n: v for n, v in options.items() if n in flags and flags[n].metadata["code"] and v}
    return {n: v for n, v in own.items() if not (n == "head" and v in BUILT_IN_HEADS)}


def inheritable(options: Options, but: Collection[str] = ()) -> dict[str, Any]:
    """Never code: only the user may name something to run."""
    stored = defining(vars(options), type(options))
    return {name: stored[name] for name in stored.keys() - {*code_in(stored), *but}}


def inherited(game: type[GameDefinition], given: Flags) -> dict[str, Any]:
    """Return the options that a new run takes from its sources, unless it is given others."""
    return _from_chain(game, given) | _from_checkpoint(game, given)


def digests(options: Options) -> dict[str, str]:
    """Return what tells each of a run's sources, if it is still there, from its replacement."""
    found = {}
    if options.control_of and (chain := RunFolder(Path(options.control_of))).is_started:
        steps = generation_steps(chain)[: options.n_generations]
        found["control_of"] = fingerprint([steps, chain.config()["callbacks"]])
    path = checkpoint_file(Path(options.load_from_checkpoint))
    if options.load_from_checkpoint and path.is_file():
        found["load_from_checkpoint"] = hashlib.sha256(path.read_bytes()).hexdigest()[:10]
    return found


def check_unchanged(folder: RunFolder, options: Options) -> None:
    """Refuse a folder whose run was built on another chain or checkpoint than is there now."""
    config, now = folder.config(), digests(options)
    changed = {name for name in now if config.get("sources", now).get(name, now[name]) != now[name]}
    if not folder.is_finished:  # It goes on from its own checkpoint.
        changed.discard("load_from_checkpoint")
    if "control_of" in now:
        chain = stored_options(RunFolder(Path(options.control_of)), type(options))
        taken = inheritable(chain, but=[*config["given"], "load_from_checkpoint"])
        if any(getattr(options, name) != value for name, value in taken.items()):
            changed.add("control_of")
    for name in changed:
        raise InputError(
            f"{folder.path} was made from what --{name} {getattr(options, name)} held before it "
            "was replaced: choose another folder"
        )


def generation_steps(chain: RunFolder) -> list[int]:
    return [record["steps"] for record in chain.records() if record["mode"] == "language"]


def checkpoint_file(path: Path) -> Path:
    return RunFolder(path).checkpoint_path if path.is_dir() else path


def split_in_words(options: Flags) -> str:
    return " ".join(str(options[name]) for name in ("n_kinds", "max_count", "split", "split_seed"))


def _from_chain(game: type[GameDefinition], given: Flags) -> dict[str, Any]:
    """A control is set up like its chain, and so has the same held-out meanings."""
    if not (source := given.get("control_of")):
        return {}
    folder = RunFolder(Path(source))
    stored = folder.config()["options"]
    if stored["game"] != game.name or stored["n_generations"] == 1:
        raise InputError(f"--control_of {source} holds no chain of {game.name}")
    _check_parts_given(stored, given, ("encoder", "head", "loss"), f"--control_of {source}")
    return inheritable(stored_options(folder, game.options_type), but=["load_from_checkpoint"])


def _from_checkpoint(game: type[GameDefinition], given: Flags) -> dict[str, Any]:
    if not (source := given.get("load_from_checkpoint")):
        return {}
    from egg_numerals.training.checkpoints import Checkpoint  # Needs torch.

    checkpoint = Checkpoint.load(checkpoint_file(Path(source)))
    then = checkpoint.options
    if Path(source).is_dir():
        then = RunFolder(Path(source)).config()["options"]
    _check_parts_given(then, given, ("encoder", "head"), f"--load_from_checkpoint {source}")
    games_own = flags_of(game.options_type).keys() - flags_of().keys()
    settings = _only(then, {*_OF_THE_AGENTS, *games_own} - code_in(then).keys())
    if checkpoint.temperature is not None:
        settings["temperature"] = checkpoint.temperature
    if "split" in then:
        splits = *then.get("earlier_splits", ()), split_in_words(then)
        settings["earlier_splits"] = tuple(dict.fromkeys(splits))
    return settings


def _check_parts_given(then: Flags, given: Flags, parts: Collection[str], source: str) -> None:
    for name in _only(code_in(then), parts).keys() - given.keys():
        raise InputError(f"{source} was trained with --{name} {then[name]}: give that too")


def _only(flags: Flags, names: Collection[str]) -> dict[str, Any]:
    return {name: value for name, value in flags.items() if name in names}
