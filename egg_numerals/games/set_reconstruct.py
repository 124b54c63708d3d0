"""Set-Reconstruct: the sender describes a set, and the receiver rebuilds it."""

import sys
from collections.abc import Callable, Sequence

from egg_numerals.launch import command
from egg_numerals.results import RunFolder


def main(params: Sequence[str], callbacks: Sequence[Callable] = ()) -> RunFolder:
    return command.main("set_reconstruct", __doc__, params, callbacks)


if __name__ == "__main__":
    main(sys.argv[1:])
