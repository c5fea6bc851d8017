"""The commands that run the box and let people in."""

from argparse import ArgumentParser
from typing import Any

from handsay_cli.arguments.shared import (
    add_command,
    add_reading_options,
    port_number,
)


def add_commands(commands: Any) -> None:
    _run(commands)
    _pair(commands)
    _pin(commands)


def _run(commands: Any) -> None:
    run = add_command(commands, "run", "watch a camera, and serve the desk and the phones")
    run.add_argument(
        "--source",
        metavar="picamera|webcam[:N]|demo|FILE",
        help="default: the Pi camera where picamera2 is installed, else the webcam",
    )
    run.add_argument(
        "--port",
        type=port_number,
        metavar="N",
        help="of the desk page (default 8080; 0 takes a free one)",
    )
    _phone_port(run)
    add_reading_options(run)


def _pair(commands: Any) -> None:
    pair = add_command(commands, "pair", "print a code that lets a phone in")
    what = pair.add_mutually_exclusive_group()
    what.add_argument("--desk", action="store_true", help="for a tablet that is to be the desk")
    what.add_argument("--list", action="store_true", help="print the paired devices instead")
    what.add_argument("--revoke", type=int, metavar="ID", help="shut out a listed device")
    _phone_port(pair)


def _pin(commands: Any) -> None:
    pin = add_command(commands, "pin", "set the owner's PIN, typed or from standard input")
    pin.add_argument("--clear", action="store_true", help="let the desk choose a new one")


def _phone_port(command: ArgumentParser) -> None:
    command.add_argument(
        "--phone-port", type=port_number, metavar="N", help="for phones (default 8443; 0 is off)"
    )
