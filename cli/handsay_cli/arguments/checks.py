"""The commands that examine the machine."""

from pathlib import Path
from typing import Any

from handsay_cli.arguments.shared import add_command, port_number


def add_commands(commands: Any) -> None:
    _doctor(commands)
    _bench(commands)


def _doctor(commands: Any) -> None:
    doctor = add_command(commands, "doctor", "check this box, and say how to fix each fault")
    doctor.add_argument("--json", action="store_true", help="print one JSON object")
    like_run = doctor.add_argument_group("as given to run")
    like_run.add_argument("--source", metavar="picamera|webcam[:N]|demo|FILE")
    for option in "--port", "--phone-port":
        like_run.add_argument(option, type=port_number, metavar="N")


def _bench(commands: Any) -> None:
    bench = add_command(commands, "bench", "measure what each stage costs on this machine")
    bench.add_argument(
        "video", nargs="?", type=Path, metavar="VIDEO", help="default: the drawn signer"
    )
