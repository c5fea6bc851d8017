"""The alerts that are standing, and what raises and ends them."""

import threading
import time
from collections.abc import Callable, Collection
from dataclasses import asdict, replace

from handsay.conversation.alert import CALL, Alert, Alerts, AlertState, Tier
from handsay.errors import NotFoundError
from handsay.events import Events
from handsay.store.state import Kept, StateTable

ASKING_SECONDS = 10.0
ENDED_SECONDS = 120.0
"""An alert that has ended is shown for this long, to say who is coming."""
MOST_ALERTS = 50
"""Past this many, the oldest that is not a standing emergency makes room."""


class Alarm:
    """Safe on any thread. Nothing in it waits, except `published`."""

    def __init__(
        self,
        table: StateTable,
        events: Events,
        clock: Callable[[], float] = time.monotonic,
        wall_clock: Callable[[], float] = time.time,
    ) -> None:
        self._events, self._clock, self._wall_clock = events, clock, wall_clock
        self._lock = threading.RLock()
        self._kept = Kept(table, "alerts", clock)
        stored = self._kept.value or {"last_id": 0, "alerts": []}
        self.last_id: int = stored["last_id"]
        self._alerts: dict[int, Alert] = {}
        self._due: dict[int, float] = {}
        """When a question runs out, or an alert that has ended is dropped."""
        self._joins_after = 0
        for fields in stored["alerts"]:
            enums = {"tier": Tier(fields["tier"]), "state": AlertState.OPEN}
            self._alerts[fields["id"]] = Alert(**fields | enums)
        events.publish(self.standing(), standing=True)

    def standing(self) -> Alerts:
        with self._lock:
            return Alerts(tuple(self._alerts.values()))

    def call(self) -> None:
        self.raise_(Tier.EMERGENCY, CALL)

    def raise_(self, tier: Tier, label: str, sure: bool = True) -> None:
        """A repeat joins the alert that stands, and confirms it if it was doubtful."""
        with self._lock:
            same = [a for a in self._unended() if (a.tier, a.label) == (tier, label)]
            if same and same[-1].id > self._joins_after:
                alert = replace(same[-1], count=same[-1].count + 1)
            else:
                self.last_id += 1
                asking = AlertState.ASKING
                alert = Alert(self.last_id, tier, label, asking, self._wall_clock(), possible=True)
                self._due[alert.id] = self._clock() + ASKING_SECONDS
            self._put(_confirmed(alert) if sure else alert)

    def answer(self, alert_id: int, yes: bool) -> None:
        with self._lock:
            if not (alert := self._find(alert_id)).ended:
                self._put(_confirmed(alert) if yes else replace(alert, state=AlertState.CANCELLED))

    def questions(self) -> list[Alert]:
        return [alert for alert in self.standing().alerts if alert.state is AlertState.ASKING]

    def answer_questions(self, yes: bool) -> None:
        with self._lock:
            for alert in self.questions():
                self.answer(alert.id, yes)

    def withdraw(self, labels: Collection[str]) -> None:
        """The signs were taken back. An emergency that has gone out needs an explicit answer."""
        with self._lock:
            for alert in self._unended():
                minor = alert.tier is Tier.REQUEST or alert.state is AlertState.ASKING
                if alert.label in labels and minor and alert.id > self._joins_after:
                    if alert.count > 1:
                        self._put(replace(alert, count=alert.count - 1))
                    else:
                        self.answer(alert.id, yes=False)

    def acknowledge(self, alert_id: int | None, name: str) -> None:
        """One alert, or all that are open."""
        with self._lock:
            for alert in self._unended() if alert_id is None else [self._find(alert_id)]:
                if alert.state is AlertState.OPEN:
                    self._put(replace(alert, state=AlertState.ACKNOWLEDGED, acknowledged_by=name))

    def start_afresh(self) -> None:
        """For a new visitor: they can neither answer nor join what the last one raised."""
        with self._lock:
            for alert in self.questions():
                self._put(replace(alert, state=AlertState.OPEN))
            self._joins_after = self.last_id

    def tick(self) -> None:
        """Call this often."""
        with self._lock:
            for key in [key for key, due in self._due.items() if due <= self._clock()]:
                if self._alerts[key].ended:
                    self._drop(key)
                    self._announce()
                else:
                    self._put(replace(self._alerts[key], state=AlertState.OPEN))
        self._kept.tick()

    def published(self) -> None:
        """Waits until the last change is."""
        self._kept.wait()

    def _unended(self) -> list[Alert]:
        return [alert for alert in self._alerts.values() if not alert.ended]

    def _find(self, alert_id: int) -> Alert:
        if alert_id not in self._alerts:
            raise NotFoundError("That alert is over.")
        return self._alerts[alert_id]

    def _put(self, alert: Alert) -> None:
        before, self._alerts[alert.id] = self._alerts.get(alert.id), alert
        if alert.ended and before and before.state is AlertState.ASKING:
            self._drop(alert.id)  # Caregivers never knew of it.
        elif alert.ended:
            self._due[alert.id] = self._clock() + ENDED_SECONDS
        elif alert.state is AlertState.OPEN:
            self._due.pop(alert.id, None)
        if len(self._alerts) > MOST_ALERTS:
            least = min(
                self._alerts.values(), key=lambda a: (not a.ended, a.tier is Tier.EMERGENCY)
            )
            self._drop(least.id)
        self._announce()

    def _drop(self, key: int) -> None:
        del self._alerts[key]
        self._due.pop(key, None)

    def _announce(self) -> None:
        alerts = self.standing().alerts

        def publish(saved: bool) -> None:
            marked = tuple(replace(alert, saved=saved) for alert in alerts)
            self._events.publish(Alerts(marked), standing=True)

        unended = [asdict(alert) for alert in self._unended()]
        self._kept.set({"last_id": self.last_id, "alerts": unended}, publish)


def _confirmed(alert: Alert) -> Alert:
    return replace(alert, state=AlertState.OPEN, possible=False)
