"""The commands that move a box's data."""

from pathlib import Path
from typing import Any

from handsay_cli.arguments.shared import add_command


def add_commands(commands: Any) -> None:
    for name, summary in (
        ("backup", "write the box's data to one file, even while it runs"),
        ("restore", "replace the box's data with a backup's"),
    ):
        add_command(commands, name, summary).add_argument("file", type=Path, metavar="FILE")
