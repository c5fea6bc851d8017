"""Tells systemd that the daemon has started, and that its frame loop still turns."""

import math
import os
import socket
import time
from collections.abc import Callable
from contextlib import suppress

FEEDS_PER_TIMEOUT = 4
"""So that a lost message, or two, does not restart a healthy daemon."""


class Watchdog:
    """Does nothing unless systemd started this process."""

    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock = clock
        self._address = os.environ.get("NOTIFY_SOCKET", "")
        if self._address.startswith("@"):  # An abstract socket.
            self._address = "\0" + self._address[1:]
        timeout_seconds = int(os.environ.get("WATCHDOG_USEC", 0)) / 1e6
        self._interval = timeout_seconds / FEEDS_PER_TIMEOUT
        self._due = -math.inf if timeout_seconds else math.inf

    def ready(self) -> None:
        self._send(b"READY=1")

    def feed(self) -> None:
        """For each turn of the frame loop. From a thread of its own it would hide a hang."""
        if (now := self._clock()) >= self._due:
            self._due = now + self._interval
            self._send(b"WATCHDOG=1")

    def stopping(self) -> None:
        self._send(b"STOPPING=1")

    def _send(self, state: bytes) -> None:
        if self._address:
            # A manager that is busy or restarting must neither block nor stop the frame loop.
            with suppress(OSError), socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as link:
                link.sendto(state, socket.MSG_DONTWAIT, self._address)
