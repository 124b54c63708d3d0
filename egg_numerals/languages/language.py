"""The value that games produce, generations hand on and metrics read."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from egg_numerals.errors import InputError
from egg_numerals.meanings import kind_names

PAD = -1


@dataclass(frozen=True, eq=False)
class Language:
    """Meanings [row, kind] and their messages [row, position], as symbol ids and then `PAD`.

    `symbols` spells each id (by default as its number), `kinds` names the columns (by default A,
    B, ...), and `splits` says for each row whether it was trained on or held out.
    """

    meanings: NDArray
    messages: NDArray[np.int64]
    symbols: tuple[str, ...] = ()
    kinds: tuple[str, ...] = ()
    splits: NDArray[np.str_] | None = None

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
        if not self.kinds:
            object.__setattr__(self, "kinds", kind_names(meanings.shape[1]))

    def __len__(self) -> int:
        return len(self.meanings)

    @property
    def lengths(self) -> NDArray[np.int64]:
        return (self.messages != PAD).sum(axis=1)

    def take(self, rows: NDArray) -> "Language":
        """Return the part of the language at `rows`, given as indices or as a mask."""
        splits = None if self.splits is None else self.splits[rows]
        return replace(
            self, meanings=self.meanings[rows], messages=self.messages[rows], splits=splits
        )

    def spelled(self, separator: str = " ") -> list[str]:
        """Return each message as text."""
        spelling = np.array([*self.symbols, ""], dtype=object)  # PAD indexes the last
        rows = zip(spelling[self.messages].tolist(), self.lengths.tolist(), strict=True)
        return [separator.join(symbols[:length]) for symbols, length in rows]

    def cut_at(self, end_symbol: object) -> "Language":
        """Return the language with each message stopped just before its first `end_symbol`."""
        if str(end_symbol) not in self.symbols:
            return self
        is_end = self.messages == self.symbols.index(str(end_symbol))
        has_ended = np.logical_or.accumulate(is_end, axis=1)
        messages = np.where(has_ended, PAD, self.messages)
        return replace(self, messages=messages[:, ~has_ended.all(axis=0)])
