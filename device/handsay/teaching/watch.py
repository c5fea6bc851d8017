"""Lets a running daemon take up what another command has taught or removed."""

import threading
from collections.abc import Callable, Sequence

from handsay.errors import HandsayError
from handsay.health import Health
from handsay.reading.example import Example
from handsay.reading.reader import Reader
from handsay.store.examples import ExampleTable

POLL_SECONDS = 0.25
RETRY_SECONDS = 5.0


class TaughtWatch:
    def __init__(
        self,
        table: ExampleTable,
        open_reader: Callable[[Sequence[Example]], Reader],
        health: Health,
    ) -> None:
        self._table = table
        self._open_reader = open_reader
        self._health = health
        self._revision: tuple[int, int] | None = None

    def current_reader(self) -> Reader:
        # The revision comes first: a change between the two reads is then seen again, not missed.
        revision = self._table.revision()
        examples = self._table.all()
        reader = self._open_reader(examples)
        self._revision = revision
        signs = len({example.name for example in examples})
        self._health.working("reader", f"Taught signs: {signs}.")
        return reader

    def watch(self, deliver: Callable[[Reader], None], stopping: threading.Event) -> None:
        """Builds a new reader after each change, on the calling thread."""
        pause = POLL_SECONDS
        while not stopping.wait(pause):
            try:
                if self._table.revision() != self._revision:
                    deliver(self.current_reader())
                pause = POLL_SECONDS
            except HandsayError as error:
                self._health.failing("reader", f"Newly taught signs are not in use. {error}")
                self._revision, pause = None, RETRY_SECONDS
