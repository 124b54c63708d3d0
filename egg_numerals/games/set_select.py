"""Set-Select: the sender describes a set, and the receiver picks it from among others."""

import sys
from collections.abc import Callable, Sequence

from egg_numerals.launch import command
from egg_numerals.results import RunFolder


def main(params: Sequence[str], callbacks: Sequence[Callable] = ()) -> RunFolder:
    return command.main("set_select", __doc__, params, callbacks)


if __name__ == "__main__":
    main(sys.argv[1:])
