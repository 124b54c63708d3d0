"""A user's own code: written as the call that makes it, or handed over in Python."""

import ast
import hashlib
import inspect
import pkgutil
import sys
from collections.abc import Callable, Mapping
from copy import deepcopy
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from traceback import walk_stack
from typing import Any

from egg_numerals.errors import InputError

# What an argument may name. Each is looked up only if it is asked for.
Names = Mapping[str, Callable[[], Any]]

_MAX_DEPTH = 6
_OBJECT = "<"  # Opens the description of something that no import brings back.


@dataclass(frozen=True)
class Call:
    """`target`, and the `arguments` that were written after it, if any were."""

    flag: str
    text: str
    target: Any
    arguments: ast.Call | None = None

    @property
    def name(self) -> str:
        target = getattr(self.target, "func", self.target)
        return getattr(target, "__name__", type(target).__name__).strip("<>")

    def error(self, cause: str) -> InputError:
        return InputError(f"--{self.flag} {self.text}: {cause}")

    def make(self, names: Names) -> Any:
        """Return a new part. With no arguments written, its parameters are filled in by name."""
        if _is_module(self.target):
            return deepcopy(self.target)
        if not callable(self.target):
            raise self.error("expected a class or a function")
        try:
            if self.arguments is None:
                return self.target(**{name: names[name]() for name in self._needed(names)})
            value = partial(self._value, names=names)
            keywords = {str(word.arg): value(word.value) for word in self.arguments.keywords}
            return self.target(*map(value, self.arguments.args), **keywords)
        except (TypeError, ValueError, AssertionError) as error:
            if str(error).startswith("--"):
                raise
            raise self.error(str(error) or "it refused these arguments") from None

    def function(self, names: Names) -> Callable:
        """Return the function that this names, or that it makes."""
        is_made = self.arguments or inspect.isclass(self.target) or _is_module(self.target)
        function = self.make(names) if is_made else self.target
        if not callable(function):
            raise self.error("expected a function")
        return function

    def _needed(self, names: Names) -> list[str]:
        parameters = inspect.signature(self.target).parameters.values()
        return [own.name for own in parameters if own.default is own.empty and own.name in names]

    def _value(self, node: ast.expr, names: Names) -> Any:
        if isinstance(node, ast.Name) and node.id in names:
            return names[node.id]()
        try:
            return ast.literal_eval(node)
        except ValueError, TypeError:
            raise self.error(
                f"{ast.unparse(node)} is neither a literal (put text in single quotes), nor the "
                "name of an option or of something that this part may be given"
            ) from None


def as_list(value: Any) -> list[Any]:
    return list(value) if isinstance(value, list | tuple) else [value]


def read_calls(flag: str, value: Any) -> list[Call]:
    """Import what a flag's value names. A text may hold several calls, with commas between."""
    calls = []
    for part in as_list(value):
        if not isinstance(part, str):
            calls.append(Call(flag, describe(part), part))
        elif part:
            calls += _parse(flag, part)
    return calls


def _parse(flag: str, text: str) -> list[Call]:
    if text.startswith(_OBJECT):
        raise InputError(f"the {flag} {text} was given in Python: pass it again, as {flag}=...")
    try:
        tree = ast.parse(text.strip(), mode="eval").body
    except SyntaxError as error:
        raise InputError(f"--{flag} {text}: {error.msg}") from None
    calls = []
    for node in tree.elts if isinstance(tree, ast.Tuple) else [tree]:
        arguments = node if isinstance(node, ast.Call) else None
        path, text = ast.unparse(arguments.func if arguments else node), ast.unparse(node)
        calls.append(Call(flag, text, import_named(path, f"--{flag} {text}"), arguments))
    return calls


def import_named(path: str, asker: str) -> Any:
    module, _, name = path.rpartition(".")
    # Importing the running script would run it again.
    if module == _script_name("__main__") and name in (script := _script("__main__")):
        return script[name]
    try:
        return pkgutil.resolve_name(path)
    except (ImportError, AttributeError, ValueError) as error:
        raise InputError(f"{asker}: cannot import {path} ({error})") from None


def import_path(thing: Any) -> str:
    """Name a class or a function as another process would import it, even one of a script's."""
    module = thing.__module__
    module = _script_name(module) if module in ("__main__", "__mp_main__") else module
    return f"{module}.{thing.__qualname__}"


def _script_name(module: str) -> str:
    script = _script(module)
    spec = script.get("__spec__")
    return spec.name if spec else Path(script.get("__file__", module)).stem


def _script(module: str) -> dict[str, Any]:
    """Return a script's globals. Under `cProfile -m`, `sys.modules` has only the profiler's."""
    running = (frame.f_globals for frame, _ in walk_stack(None))
    innermost = next((own for own in running if own.get("__name__") == module), {})
    return innermost if "__file__" in innermost else vars(sys.modules[module])


def describe(part: Any) -> str:
    """Return the text that stands for a part in config.json, and tells it from other parts."""
    if isinstance(part, str):
        return part
    named = getattr(part, "func", part)
    path = import_path(named if hasattr(named, "__qualname__") else type(named))
    if hasattr(part, "__qualname__") and "<" not in path and not inspect.ismethod(part):
        return path
    return f"{_OBJECT}{path} {hashlib.sha256(repr(_traits(part)).encode()).hexdigest()[:10]}>"


def _is_module(thing: Any) -> bool:
    return hasattr(thing, "state_dict") and not inspect.isclass(thing)


def _traits(part: Any, depth: int = 0) -> Any:
    """What tells two objects of one name apart, as far as it is the same in every process."""
    within = partial(_traits, depth=depth + 1)
    if part is None or isinstance(part, int | float | str | bytes):
        return part
    if depth > _MAX_DEPTH or inspect.ismodule(part) or hasattr(part, "materialize"):
        return None
    if inspect.isclass(part) or (
        depth and inspect.isroutine(part) and "<" not in part.__qualname__
    ):
        return getattr(part, "__module__", None), part.__qualname__
    if hasattr(part, "tolist"):
        return part.tolist()
    if isinstance(part, Mapping):
        return [(within(name), within(value)) for name, value in part.items()]
    if isinstance(part, list | tuple):
        return list(map(within, part))
    if isinstance(part, partial):
        return within((part.func, part.args, part.keywords))
    if inspect.iscode(part):
        return part.co_code, part.co_names, within(part.co_consts)
    if inspect.isfunction(part):
        outer = inspect.getclosurevars(part)
        return within((part.__code__, part.__defaults__, outer.globals, outer.nonlocals))
    # Of any other object only the settings count, since it may gather results as it runs.
    own = getattr(part, "__dict__", {}).items() if _is_module(part) or not depth else ()
    settings = {name: value for name, value in own if isinstance(value, int | float | str)}
    weights = (repr(part), within(part.state_dict())) if _is_module(part) else None
    return getattr(part, "__name__", type(part).__qualname__), settings, weights
