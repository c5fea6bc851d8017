"""`handsay pin`"""

import getpass
import sys
from argparse import Namespace

from handsay.access.pin import OwnerPin
from handsay.errors import InputError
from handsay.store.database import Database
from handsay.store.state import StateTable
from handsay_cli.options import data_dir_from


def main(arguments: Namespace) -> int:
    """The PIN is no argument, which would stay in the shell's history."""
    pin = None if arguments.clear else _typed()
    with Database(data_dir_from(arguments)) as database:
        OwnerPin(StateTable(database)).reset(pin)
    print("The desk will ask for a new PIN." if pin is None else "The PIN is set.")
    return 0


def _typed() -> str:
    if not sys.stdin.isatty():
        return sys.stdin.readline(100).strip()
    if (pin := getpass.getpass("New PIN: ")) != getpass.getpass("Again: "):
        raise InputError("The two differ, so the PIN is unchanged.")
    return pin
