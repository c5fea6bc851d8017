"""The commands that move a box's data."""

from pathlib import Path
from typing import Any

from handsay_cli.arguments.shared import add_command


def add_commands(commands: Any) -> None:
    for name, summary in (
        ("backup", "write the box's data to one file, even while it runs"),
        ("restore", "put a backup in place of the box's data, which is set aside"),
    ):
        add_command(commands, name, summary).add_argument("file", type=Path, metavar="FILE")
