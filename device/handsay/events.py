"""Carries news from any thread to any other, and never makes the sender wait."""

import threading
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

BACKLOG = 1000
"""Events kept for a slow subscriber: half a minute of the busiest signing."""


class Subscription:
    def __init__(self, standing: Iterable[object]) -> None:
        self._waiting = deque(standing, BACKLOG)
        self._arrival = threading.Condition()
        self.missed = False
        """The subscriber fell so far behind that events were dropped."""
        self.closed = False

    def next(self, timeout_seconds: float | None) -> object | None:
        """The oldest event, or None if none came in time or the events have closed."""
        with self._arrival:
            self._arrival.wait_for(lambda: self._waiting or self.closed, timeout_seconds)
            return self._waiting.popleft() if self._waiting else None

    def deliver(self, event: object) -> None:
        with self._arrival:
            self.missed |= len(self._waiting) == BACKLOG
            self._waiting.append(event)
            self._arrival.notify()

    def close(self) -> None:
        with self._arrival:
            self.closed = True
            self._arrival.notify()


class Events:
    """An event is a frozen dataclass, and its type says what happened."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._subscriptions: set[Subscription] = set()
        self._standing: dict[type, object] = {}
        self._closed = False

    def publish(self, event: object, *, standing: bool = False) -> None:
        """A standing event describes a state, so later subscribers get the newest of its type."""
        with self._lock:
            if standing:
                self._standing[type(event)] = event
            for subscription in self._subscriptions:
                subscription.deliver(event)

    @contextmanager
    def subscribe(self) -> Iterator[Subscription]:
        with self._lock:
            subscription = Subscription(self._standing.values())
            subscription.closed = self._closed
            self._subscriptions.add(subscription)
        try:
            yield subscription
        finally:
            with self._lock:
                self._subscriptions.remove(subscription)

    def close(self) -> None:
        with self._lock:
            self._closed = True
            for subscription in self._subscriptions:
                subscription.close()
