"""`--callback`: any EGG callback, written as the call that makes it."""

import ast
import pkgutil
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from egg_numerals.errors import InputError
from egg_numerals.training.phase import CallbackFactory

# The names that an argument may be, each a function of the game and the generation.
Names = Mapping[str, Callable[[Any, int], Any]]


def callback_factories(text: str, names: Names) -> list[CallbackFactory]:
    """Read `package.Callback`, `package.Callback(arguments)`, or several with commas between."""
    try:
        tree = ast.parse(text.strip(), mode="eval").body
    except SyntaxError as error:
        raise InputError(f"--callback {text}: {error.msg}") from None
    return [
        _factory(call, names) for call in (tree.elts if isinstance(tree, ast.Tuple) else [tree])
    ]


def _factory(node: ast.expr, names: Names) -> CallbackFactory:
    call = node if isinstance(node, ast.Call) else ast.Call(node, [], [])
    flag, path = f"--callback {ast.unparse(node)}", ast.unparse(call.func)
    try:
        make = pkgutil.resolve_name(path)
    except (ImportError, AttributeError, ValueError) as error:
        raise InputError(f"{flag}: cannot import {path} ({error})") from None
    argument = partial(_argument, names=names, flag=flag)
    positional = [argument(value) for value in call.args]
    keywords = {str(keyword.arg): argument(keyword.value) for keyword in call.keywords}

    def factory(game: Any, generation: int) -> Any:
        try:
            callback = make(
                *(value(game, generation) for value in positional),
                **{name: value(game, generation) for name, value in keywords.items()},
            )
        except (TypeError, ValueError, AssertionError) as error:
            raise InputError(f"{flag}: {str(error) or 'it refused these arguments'}") from None
        if isinstance(callback, type) or not hasattr(callback, "on_train_begin"):
            raise InputError(f"{flag}: that is not an EGG callback")
        return callback

    return factory


def _argument(node: ast.expr, names: Names, flag: str) -> Callable[[Any, int], Any]:
    if isinstance(node, ast.Name) and node.id in names:
        return names[node.id]
    try:
        ast.literal_eval(node)
    except (ValueError, TypeError):
        raise InputError(
            f"{flag}: {ast.unparse(node)} is neither a literal (put text in single quotes) "
            f"nor one of {', '.join(names)}"
        ) from None
    # Evaluated each time, so that no two callbacks share a list.
    return lambda game, generation: ast.literal_eval(node)
