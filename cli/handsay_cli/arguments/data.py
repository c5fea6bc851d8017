"""The commands that move a box's data."""

from typing import Any


def add_commands(commands: Any) -> None:
    pass
