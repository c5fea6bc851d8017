"""The options of `handsay-train own`."""

import os
from pathlib import Path
from typing import Any


def add_command(commands: Any) -> None:
    summary = "train a pack from a folder of your own videos or photos"
    own = commands.add_parser("own", help=summary, description=f"{summary.capitalize()}.")
    own.add_argument("kind", choices=["signs", "alphabet"])
    own.add_argument("folder", type=Path, help="holds LABEL/FILE, or LABEL/PERSON/FILE")
    own.add_argument(
        "--language", help="a present one to add to, or a new code such as bfi (default: settings)"
    )
    own.add_argument("--out", type=Path, metavar="FILE", help="default: KIND-LANGUAGE.pack")
    own.add_argument("--version", metavar="TEXT", help="default: the date and time")
    own.add_argument(
        "--words", type=Path, metavar="FILE", help="for an alphabet: text in its written language"
    )
    for option, kind, variable in (
        ("--config", "FILE", "HANDSAY_CONFIG"),
        ("--data-dir", "DIR", "HANDSAY_DATA_DIR"),
    ):
        default = os.environ.get(variable) or None
        own.add_argument(option, type=Path, metavar=kind, default=default, help=f"or {variable}")
