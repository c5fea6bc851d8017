"""Runs one command, and turns whatever stops it into one line and an exit status."""

import importlib
import os
import signal
import sys
from collections.abc import Sequence
from io import TextIOWrapper

from handsay.errors import HandsayError
from handsay_cli.arguments.parser import parse
from handsay_cli.terminal import complain, show_warnings

LIBRARY_DEFAULTS = {
    # The arrays here are small: extra threads would only spin.
    "OPENBLAS_NUM_THREADS": "1",
    "OPENCV_FOR_THREADS_NUM": "1",
    # A failure is reported in our own words, once.
    "OPENCV_LOG_LEVEL": "SILENT",
    "LIBCAMERA_LOG_LEVELS": "*:FATAL",
}


def main(argv: Sequence[str] | None = None) -> int:
    arguments = parse(argv)
    for name, value in LIBRARY_DEFAULTS.items():
        os.environ.setdefault(name, value)
    if isinstance(sys.stdout, TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace", line_buffering=True)
    show_warnings()
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        # Imported only now, so that each command pays for its own libraries and --help for none.
        command = importlib.import_module(f"handsay_cli.commands.{arguments.command}")
        status: int = command.main(arguments)
    except HandsayError as error:
        complain(error)
        return 1
    except KeyboardInterrupt:
        return 128 + signal.SIGINT
    except OSError as error:
        # Python flushes standard output again on exit, which would fail again.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if isinstance(error, BrokenPipeError):
            return 128 + signal.SIGPIPE
        complain(f"{error.filename or 'Input or output'} failed: {error.strerror or error}.")
        return 1
    return status
