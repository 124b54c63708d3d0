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
lazy from egg_numerals.training.checkpoints import Checkpoint

# What a checkpoint's weights were made for. A pair that grows keeps the first, and may change the
# second. The last two belong to one game, and to one optimiser.
_FIXED = """
    representation pooling estimator vocab_size cell receiver_cell population hidden_size embed_dim
    norm sender_cell_state sender_first_input sender_embedding reader_first_state reader_activation
""".split()  # noqa: SIM905
_FREE = "n_kinds max_count split split_seed constant_area max_len variable_length".split()  # noqa: SIM905
_OF_THE_HEAD = "head", "decoder_cell_state", "decoder_first_input", "spare_tokens"
_OF_THE_TRAINING = "optimizer", "head_rate", "noise", "partitioned", "graded_loss"

STARTING_FLAGS = "load_from_checkpoint", "grow_from"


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
    return _from_chain(game, given) | _from_checkpoint(game, given) | _from_smaller(game, given)


def digests(options: Options) -> dict[str, str]:
    """Return what tells each of a run's sources, if it is still there, from its replacement."""
    found = {}
    if options.control_of and (chain := RunFolder(Path(options.control_of))).is_started:
        steps = generation_steps(chain)[: options.n_generations]
        found["control_of"] = fingerprint([steps, chain.config()["callbacks"]])
    for name in STARTING_FLAGS:
        if (path := checkpoint_file(Path(source := getattr(options, name)))).is_file() and source:
            found[name] = hashlib.sha256(path.read_bytes()).hexdigest()[:10]
    return found


def check_unchanged(folder: RunFolder, options: Options) -> None:
    """Refuse a folder whose run was built on another chain or checkpoint than is there now."""
    config, now = folder.config(), digests(options)
    changed = {name for name in now if config.get("sources", now).get(name, now[name]) != now[name]}
    if not folder.is_finished:  # It goes on from its own checkpoint.
        changed -= set(STARTING_FLAGS)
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


def options_of(source: Path) -> tuple[Checkpoint, Flags]:
    """Read a checkpoint, or a run folder's, with as many of its run's options as are known."""
    checkpoint = Checkpoint.load(checkpoint_file(source))
    return checkpoint, RunFolder(source).config()[
        "options"
    ] if source.is_dir() else checkpoint.options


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
    checkpoint, then = options_of(Path(source))
    _check_parts_given(then, given, ("encoder", "head"), f"--load_from_checkpoint {source}")
    settings = _of_the_agents(then, *_of_the_game(game), *_OF_THE_TRAINING)
    if checkpoint.temperature is not None:
        settings["temperature"] = checkpoint.temperature
    return settings


def _from_smaller(game: type[GameDefinition], given: Flags) -> dict[str, Any]:
    if not (source := given.get("grow_from")):
        return {}
    flag, then = f"--grow_from {source}", options_of(Path(source))[1]
    if "game" not in then:
        raise InputError(f"{flag} does not record its options: give the run's folder")
    is_same_game = then["game"] == game.name
    _check_parts_given(then, given, ("encoder", *["head"] * is_same_game), flag)
    for name in (*_FIXED, "n_kinds", "max_count"):
        old = then.get(name, flags_of()[name].default)
        if name in given and (given[name] != old if name in _FIXED else given[name] < old):
            raise InputError(f"{flag} has --{name} {old}, which cannot become {given[name]}")
    return _of_the_agents(then, "preset", *(_of_the_game(game) if is_same_game else ()))


def _of_the_game(game: type[GameDefinition]) -> set[str]:
    return {*_OF_THE_HEAD, *flags_of(game.options_type).keys() - flags_of().keys()}


def _of_the_agents(then: Flags, *also: str) -> dict[str, Any]:
    """Take these options over, and remember the split, so that held-out meanings stay so."""
    settings = _only(then, {*_FIXED, *_FREE, *also} - code_in(then).keys())
    if "split" in then:
        splits = *then.get("earlier_splits", ()), split_in_words(then)
        settings["earlier_splits"] = tuple(dict.fromkeys(splits))
    return settings


def _check_parts_given(then: Flags, given: Flags, parts: Collection[str], source: str) -> None:
    for name in _only(code_in(then), parts).keys() - given.keys():
        raise InputError(f"{source} was trained with --{name} {then[name]}: give that too")


def _only(flags: Flags, names: Collection[str]) -> dict[str, Any]:
    return {name: value for name, value in flags.items() if name in names}
