"""A kiosk's visits. At home there is one, which never ends."""

import math
import secrets
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace

from handsay.conversation.alarm import Alarm
from handsay.conversation.alert import CALL, Alert, Alerts, Tier
from handsay.conversation.history import History
from handsay.errors import ConflictError
from handsay.events import Events
from handsay.settings import Profile

GONE_SECONDS = 4.0
"""Out of view for this long, a visitor has left. Any longer, and the next one steps in."""
UNTOUCHED_SECONDS = 30.0
"""For a visitor whom the camera does not see, and who only uses the screen."""
LATE_SECONDS = 300.0
"""This soon after a visitor who spoke has left, a reply that names no visit may be for them."""


@dataclass(frozen=True)
class Visit:
    """Standing. A desk is shown only the messages and alerts after these."""

    number: int = 0
    after_message: int = 0
    after_alert: int = 0

    def alerts_in(self, alerts: Alerts) -> tuple[Alert, ...]:
        """An earlier emergency still sounds here, so it is shown, without its words."""
        return tuple(
            alert if alert.id > self.after_alert else replace(alert, label=CALL)
            for alert in alerts.alerts
            if alert.id > self.after_alert or alert.tier is Tier.EMERGENCY
        )


class Visits:
    def __init__(
        self,
        profile: Profile,
        history: History,
        alarm: Alarm,
        events: Events,
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        self._history, self._alarm, self._events, self._clock = history, alarm, events, clock
        self._lock = threading.RLock()
        self.kiosk = profile is Profile.KIOSK
        self._seen_at: float | None = None
        self._touched_at: float | None = None
        self._left_at = -math.inf
        self.current = Visit()
        events.publish(self.current, standing=True)
        if self.kiosk:
            # A restart ends a visit too, so its number must not come again.
            self.current = Visit(secrets.randbelow(2**40))
            self.end()

    def touched(self) -> None:
        self._touched_at = self._clock()

    def has_left(self, in_view: bool, camera_on: bool) -> bool:
        """For each frame."""
        now = self._clock()
        if in_view:
            self._seen_at = now
        elif self._seen_at is not None and not camera_on:  # Unseen is not gone.
            self._seen_at, self._touched_at = None, now
        seen, touched = self._seen_at, self._touched_at
        if seen is not None and (touched is None or touched < seen + 1.0):
            left = now - seen > GONE_SECONDS
        else:
            left = touched is not None and now - touched > UNTOUCHED_SECONDS
        return self.kiosk and left

    def end(self) -> None:
        with self._lock:
            self._seen_at = self._touched_at = None
            if self._has_spoken():
                self._left_at = self._clock()
            self._alarm.start_afresh()
            number = self.current.number + 1
            self.current = Visit(number, self._history.last_id, self._alarm.last_id)
            self._events.publish(self.current, standing=True)

    @contextmanager
    def answerable(self, number: int | None) -> Iterator[None]:
        """A late reply must not reach the next visitor."""
        with self._lock:
            if self.kiosk and not (self._has_spoken() and number in (None, self.current.number)):
                raise ConflictError("That person has left, so the reply was not shown.")
            if self.kiosk and number is None and self._clock() - self._left_at < LATE_SECONDS:
                raise ConflictError("Someone has only just left. Reply from a paired phone.")
            yield

    def _has_spoken(self) -> bool:
        visit = self.current
        return (
            self._history.last_id > visit.after_message or self._alarm.last_id > visit.after_alert
        )
