"""The command line as a whole."""

import os
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from pathlib import Path
from typing import NoReturn

from handsay_cli.arguments import checks, daemon, data, models, recordings, signs
from handsay_cli.terminal import complain


class Parser(ArgumentParser):
    def error(self, message: str) -> NoReturn:
        complain(f"{message}. See `{self.prog} --help`.")
        sys.exit(2)


def parse(argv: Sequence[str] | None) -> Namespace:
    parser = Parser(prog="handsay", description="Turns signing into text, offline.")
    parser.add_argument("--version", action="store_true", help="print the version and exit")
    parser.set_defaults(config=_path_in("HANDSAY_CONFIG"), data_dir=_path_in("HANDSAY_DATA_DIR"))
    commands = parser.add_subparsers(dest="command", title="commands", metavar="COMMAND")
    for group in (daemon, recordings, signs, models, checks, data):
        group.add_commands(commands)
    arguments, rest = parser.parse_known_args(argv)
    # argparse ends a list at the first option, but people put options anywhere.
    lists = [value for value in vars(arguments).values() if isinstance(value, list)]
    for word in rest:
        if word.startswith("-") or not lists:
            parser.error(f"unrecognised argument: {word}")
        lists[0].append(word)
    if arguments.version:
        from importlib.metadata import version

        print(f"handsay {version('handsay')}")
        parser.exit()
    if arguments.command is None:
        parser.print_help(sys.stderr)
        parser.exit(2)
    return arguments


def _path_in(variable: str) -> Path | None:
    return Path(os.environ[variable]) if os.environ.get(variable) else None
