"""The commands for taught signs and glosses."""

from pathlib import Path
from typing import Any

from handsay_cli.arguments.shared import ANY_INPUT, add_command, add_language_options


def add_commands(commands: Any) -> None:
    _teach(commands)
    _signs(commands)
    _compose(commands)


def _teach(commands: Any) -> None:
    teach = add_command(commands, "teach", "teach a sign from one to five examples")
    teach.add_argument("name", metavar="NAME", help="a word, a name, a phrase or a letter")
    teach.add_argument("clips", nargs="+", metavar="CLIP", help=f"one example: {ANY_INPUT}")
    add_language_options(teach)


def _signs(commands: Any) -> None:
    signs = add_command(commands, "signs", "list, remove, export or import taught signs")
    actions = signs.add_subparsers(dest="action", required=True, title="actions", metavar="ACTION")
    add_command(actions, "list", "print each taught sign and how many examples it has")
    add_command(actions, "remove", "forget signs").add_argument("names", nargs="+", metavar="NAME")
    for action, summary in (
        ("export", "write all taught signs to one file"),
        ("import", "add the signs in an exported file"),
    ):
        add_command(actions, action, summary).add_argument("file", type=Path, metavar="FILE")


def _compose(commands: Any) -> None:
    compose = add_command(commands, "compose", "turn glosses into an English sentence")
    compose.add_argument(
        "glosses", nargs="*", metavar="GLOSS", help="with none, each line of standard input"
    )
