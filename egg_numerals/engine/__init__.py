"""The one seam between this package and EGG.

`core` is `egg.core` where EGG is installed, and the built-in engine where it is not. `NAME` says
which. Both are resolved on first use, so that reading a saved file does not start an engine.
"""

import os
from functools import cache
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING, Any

from egg_numerals.errors import InputError, RunError

if TYPE_CHECKING:
    from egg_numerals.engine import builtin as core

    NAME: str

__all__ = ["NAME", "core"]

_VARIABLE = "EGG_NUMERALS_ENGINE"


def _egg_is_installed() -> bool:
    """Look for `egg.core` without importing `egg`, which may be PyPI's unrelated package."""
    package = find_spec("egg")
    folders = (package and package.submodule_search_locations) or ()
    return any((Path(folder) / "core").is_dir() for folder in folders)


@cache
def _choose() -> tuple[str, ModuleType]:
    name = os.environ.get(_VARIABLE) or ("egg" if _egg_is_installed() else "builtin")
    if name == "builtin":
        return name, import_module("egg_numerals.engine.builtin")
    if name != "egg":
        raise InputError(f"{_VARIABLE}={name} names no engine: choose egg or builtin")
    if not _egg_is_installed():
        raise InputError(f"{_VARIABLE}=egg, but EGG is not installed: see the README")
    try:
        return name, import_module("egg.core")
    except Exception as error:
        raise RunError(
            f"EGG is installed but cannot be imported ({error!r}): "
            f"mend it, or set {_VARIABLE}=builtin"
        ) from error


def __getattr__(attribute: str) -> Any:
    if attribute not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {attribute!r}")
    name, module = _choose()
    return name if attribute == "NAME" else module
