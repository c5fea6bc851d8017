"""The commands that examine the machine."""

from pathlib import Path
from typing import Any

from handsay_cli.arguments.shared import add_command


def add_commands(commands: Any) -> None:
    _bench(commands)


def _bench(commands: Any) -> None:
    bench = add_command(commands, "bench", "measure what each stage costs on this machine")
    bench.add_argument(
        "video", nargs="?", type=Path, metavar="VIDEO", help="default: the drawn signer"
    )
