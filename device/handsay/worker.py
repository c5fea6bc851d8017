"""A thread that lasts as long as a `with` block."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

JOIN_SECONDS = 2.0
"""A thread that is stuck in a driver is left behind, so that the process can still end."""


@contextmanager
def working(name: str, work: Callable[[threading.Event], None]) -> Iterator[None]:
    """Runs `work`, which must return soon after the event it is given is set."""
    stopping = threading.Event()
    thread = threading.Thread(target=work, args=(stopping,), name=name, daemon=True)
    thread.start()
    try:
        yield
    finally:
        stopping.set()
        thread.join(JOIN_SECONDS)
