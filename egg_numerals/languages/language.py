"""The value that games produce, generations hand on and metrics read."""

from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from egg_numerals.errors import InputError
from egg_numerals.languages.one_hot import decode_one_hot
from egg_numerals.meanings import kind_names

PAD = -1

_MAX_LISTED = 40


@dataclass(frozen=True, eq=False)
class Language:
    """Meanings [row, kind] and their messages [row, position], as symbol ids and then `PAD`.

    `symbols` spells each id (by default as its number), `kinds` names the columns (by default A,
    B, ...), and `splits` says for each row whether it was trained on or held out. Meanings that
    are one-hot blocks become one kind for each block, unless `kinds` names their columns.
    A language may have no kinds, and then has only the scores that need no meanings.
    """

    meanings: NDArray
    messages: NDArray[np.int64]
    symbols: tuple[str, ...] = ()
    kinds: tuple[str, ...] = ()
    splits: NDArray[np.str_] | None = None
    left_out: tuple[str, ...] = ()  # Columns of its file that are no part of it.
    notes: tuple[str, ...] = ()  # On how it was read.
    # For "meanings" and "messages": the array that stands for them here, and the user's own items.
    given: dict[str, tuple[NDArray, Any]] = field(default_factory=dict, repr=False)

    def __post_init__(self) -> None:
        meanings, messages = self.meanings, self.messages
        if meanings.ndim != 2 or messages.ndim != 2 or len(meanings) != len(messages):
            raise InputError(
                "expected meanings [row, kind] and messages [row, position], "
                f"got {list(meanings.shape)} and {list(messages.shape)}"
            )
        if not self.symbols:
            n_symbols = messages.max(initial=PAD) + 1
            object.__setattr__(self, "symbols", tuple(map(str, range(n_symbols))))
        if not self.kinds and (decoded := decode_one_hot(meanings)) is not None:
            given = {**self.given, "meanings": (decoded, self.items("meanings"))}
            vars(self).update(meanings=decoded, given=given)
        if not self.kinds:
            object.__setattr__(self, "kinds", kind_names(self.meanings.shape[1]))

    def __len__(self) -> int:
        return len(self.meanings)

    @property
    def lengths(self) -> NDArray[np.int64]:
        return (self.messages != PAD).sum(axis=1)

    def take(self, rows: NDArray) -> Language:
        """Return the part of the language at `rows`, given as indices or as a mask."""
        splits = None if self.splits is None else self.splits[rows]
        parts: Any = {"meanings": self.meanings[rows], "messages": self.messages[rows]}
        given = {side: (parts[side], self._given(side)[rows]) for side in self._given_sides()}
        return replace(self, **parts, splits=splits, given=given)

    def items(self, side: str) -> Any:
        """Return the "meanings" or the "messages" as they were given, for a user's function."""
        if side in self._given_sides():
            return self._given(side)
        if side == "meanings" or all(map(str.isdecimal, self.symbols)):
            return getattr(self, side)
        if all(len(symbol) == 1 for symbol in self.symbols):
            return self.spelled("")
        return [tuple(self.symbols[n] for n in row if n != PAD) for row in self.messages.tolist()]

    def _given_sides(self) -> list[str]:
        """Whoever replaces an array leaves the items that it stood for behind."""
        return [side for side, (array, _) in self.given.items() if array is getattr(self, side)]

    def _given(self, side: str) -> NDArray:
        return self.given[side][1]

    def spelled(self, separator: str = " ") -> list[str]:
        """Return each message as text."""
        if {len(symbol) for symbol in self.symbols} == {1} and len(separator) == 1:
            return self._spelled_in_letters(separator)
        spelling = np.array([*self.symbols, ""], dtype=object)  # PAD indexes the last
        rows = zip(spelling[self.messages].tolist(), self.lengths.tolist(), strict=True)
        return [separator.join(symbols[:length]) for symbols, length in rows]

    def _spelled_in_letters(self, separator: str) -> list[str]:
        """NumPy reads a row of characters as one text, up to the zeros that pad it."""
        letters = np.zeros((len(self), 2 * self.messages.shape[1] + 1), dtype="U1")
        letters[:, 0:-1:2] = np.array([*self.symbols, ""])[self.messages]
        letters[:, 1:-2:2] = np.where(self.messages[:, 1:] == PAD, "", separator)
        return letters.view(f"U{letters.shape[1]}")[:, 0].tolist()

    def cut_at(self, end_symbol: object) -> Language:
        """Return the language with each message stopped just before its first `end_symbol`."""
        is_end = self.messages == (*self.symbols, str(end_symbol)).index(str(end_symbol))
        if not is_end.any():
            used = [self.symbols[n] for n in np.unique(self.messages) if n != PAD]
            listed = ", ".join(used[:_MAX_LISTED]) + ", ..." * (len(used) > _MAX_LISTED)
            note = f"No message holds the end symbol {str(end_symbol)!r}. The symbols are {listed}."
            return replace(self, notes=(*self.notes, note))
        has_ended = np.logical_or.accumulate(is_end, axis=1)
        messages = np.where(has_ended, PAD, self.messages)
        return replace(self, messages=messages[:, ~has_ended.all(axis=0)])
