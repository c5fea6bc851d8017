"""Options that several commands take."""

from argparse import SUPPRESS, ArgumentParser, ArgumentTypeError
from pathlib import Path
from typing import Any

from handsay.reading.tokens import Mode

ANY_INPUT = "a video, a photo or a recording (.npz)"


def add_command(commands: Any, name: str, summary: str) -> ArgumentParser:
    description = f"{summary[0].upper()}{summary[1:]}."
    command: ArgumentParser = commands.add_parser(name, help=summary, description=description)
    # With no default of their own, these survive being given before an action of `signs`.
    shared = command.add_argument_group("for every command", argument_default=SUPPRESS)
    shared.add_argument("--config", type=Path, metavar="FILE", help="settings (or HANDSAY_CONFIG)")
    shared.add_argument(
        "--data-dir",
        type=Path,
        metavar="DIR",
        help="where messages and taught signs are kept (or HANDSAY_DATA_DIR)",
    )
    return command


def add_reading_options(command: ArgumentParser) -> None:
    command.add_argument("--mode", choices=[mode.value for mode in Mode], help="default: auto")
    add_language_options(command)


def add_language_options(command: ArgumentParser) -> None:
    command.add_argument(
        "--language", metavar="ase|rsl", help="or any installed; default: ase (ASL)"
    )
    command.add_argument(
        "--vocabulary",
        metavar="everyday|all|taught|FILE",
        help="default: everyday. FILE has one gloss a line",
    )


def port_number(text: str) -> int:
    if not (text.isdecimal() and int(text) <= 65535):
        raise ArgumentTypeError(f"{text} is not a port from 0 to 65535")
    return int(text)
