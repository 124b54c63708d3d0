"""Command-line parsing that reports a bad flag as it does any other bad input."""

import argparse
from typing import NoReturn

from egg_numerals.errors import InputError, exit_on_failure


class ArgumentParser(argparse.ArgumentParser):
    """Answer a bad flag with one line and status 2, in place of the whole usage text."""

    def error(self, message: str) -> NoReturn:
        with exit_on_failure():
            raise InputError(f"{message} (see --help)")
