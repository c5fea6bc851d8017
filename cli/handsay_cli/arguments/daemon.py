"""The commands that run the box and let people in."""

from argparse import ArgumentTypeError
from typing import Any

from handsay_cli.arguments.shared import (
    add_command,
    add_reading_options,
)


def add_commands(commands: Any) -> None:
    _run(commands)


def _run(commands: Any) -> None:
    run = add_command(commands, "run", "watch a camera and serve the desk page")
    run.add_argument(
        "--source",
        metavar="picamera|webcam[:N]|demo|FILE",
        help="default: the Pi camera where picamera2 is installed, else the webcam",
    )
    run.add_argument(
        "--port",
        type=_port,
        metavar="N",
        help="of the desk page (default 8080; 0 takes a free one)",
    )
    run.add_argument(
        "--phone-port", type=int, choices=[0], metavar="0", help="listen for no phones"
    )
    add_reading_options(run)


def _port(text: str) -> int:
    if not (text.isdecimal() and int(text) <= 65535):
        raise ArgumentTypeError(f"{text} is not a port from 0 to 65535")
    return int(text)
