"""What the broker has yet to be told. It outlasts connections, and any thread may use it."""

import json
import threading
import time
from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from handsay.broker.discovery import discovery
from handsay.broker.topics import ONLINE, Topics
from handsay.conversation.alert import Alert, Alerts, Tier
from handsay.conversation.message import SIGNER, Changed, Erased, Message

STALE_SECONDS = 600
"""News that could not be delivered for this long is dropped. An open alert is told afresh."""
MOST_MESSAGES = 200
"""Waiting for the broker. Beyond this the oldest go."""
REPEAT_SECONDS = 30
"""An open emergency is told again this often, since one notification can be slept through."""


@dataclass(frozen=True, eq=False)
class Post:
    topic: str
    about: int
    """The id of its message or alert, or else 0. A newer post about the same thing replaces it."""
    payload: str
    retained: bool
    """Never so for one that holds anybody's words."""
    made: float


class Outbox:
    def __init__(self, topics: Topics, clock: Callable[[], float] = time.monotonic) -> None:
        self._topics, self._clock = topics, clock
        self._lock = threading.Lock()
        self._posts: dict[tuple[str, int], Post] = {}
        self._open: dict[int, Alert] = {}
        self._told_at: dict[int, float] = {}
        self._retracted: deque[int] = deque(maxlen=MOST_MESSAGES)
        self._state: dict[str, Any] = {}

    def note(self, event: object) -> None:
        with self._lock:
            if isinstance(event, Message):
                self._message(event)
            elif isinstance(event, Changed) and event.message.retracted:
                if event.message.id not in self._retracted:
                    self._retracted.append(event.message.id)
                    self._message(event.message)
            elif isinstance(event, Erased):
                for topic, about in self._messages():
                    if event.id in (None, about) or (event.upto and about < (event.id or 0)):
                        del self._posts[topic, about]
            elif isinstance(event, Alerts):
                self._alerts(event.raised)

    def introduce(self) -> None:
        """For a broker or a Home Assistant that may know nothing of this box."""
        with self._lock:
            for topic, configuration in discovery(self._topics).items():
                self._put(topic, 0, json.dumps(configuration), retained=True)
            self._put(self._topics.own("availability"), 0, ONLINE, retained=True)
            self._state = {}
            for alert in self._open.values():
                self._alert(alert)

    def refuse(self, leaf: str, error: str) -> None:
        with self._lock:
            self._tell("refused", 0, {"topic": self._topics.own(leaf), "error": error})

    def due(self, failing: Sequence[str]) -> list[Post]:
        """All that is not yet delivered, given the names of the box's failing parts."""
        with self._lock:
            now, tiers = self._clock(), [alert.tier for alert in self._open.values()]
            for alert in self._open.values():
                if alert.tier is Tier.EMERGENCY and now - self._told_at[alert.id] >= REPEAT_SECONDS:
                    self._alert(alert)
            state = {
                "emergencies": tiers.count(Tier.EMERGENCY),
                "requests": tiers.count(Tier.REQUEST),
                "failing": list(failing),
            }
            if state != self._state:
                self._state = state
                self._tell("state", 0, state, retained=True)
            self._drop_stale()
            return list(self._posts.values())

    def delivered(self, post: Post) -> None:
        with self._lock:
            if self._posts.get((post.topic, post.about)) is post:
                del self._posts[post.topic, post.about]

    def _message(self, message: Message) -> None:
        kind = "message" if message.sender == SIGNER else "reply"
        fields = {
            "event_type": "retracted" if message.retracted else kind,
            "id": message.id,
            "name": message.name,
            "text": message.text,
            "time": message.time,
            "doubts": [
                {
                    "label": token.label,
                    "alternatives": [other.label for other in token.alternatives],
                }
                for token in message.tokens
                if not token.sure
            ],
        }
        self._tell("message", message.id, fields)
        for key in self._messages()[:-MOST_MESSAGES]:
            del self._posts[key]

    def _messages(self) -> list[tuple[str, int]]:
        topic = self._topics.own("message")
        return [key for key in self._posts if key[0] == topic]

    def _alerts(self, alerts: Sequence[Alert]) -> None:
        before, self._open = self._open, {alert.id: alert for alert in alerts if not alert.ended}
        for alert in alerts:
            # A doubtful sign that the signer denied was never open, and is nobody else's business.
            if alert.id in before and _news(alert) == _news(before[alert.id]):
                continue
            if alert.id in before or not alert.ended:
                self._alert(alert)
        self._told_at = {number: self._told_at[number] for number in self._open}
        self._drop_stale()

    def _alert(self, alert: Alert) -> None:
        self._told_at[alert.id] = self._clock()
        self._tell("alert", alert.id, _news(alert))

    def _drop_stale(self) -> None:
        oldest = self._clock() - STALE_SECONDS
        self._posts = {key: post for key, post in self._posts.items() if post.made > oldest}

    def _tell(self, leaf: str, about: int, fields: dict[str, Any], retained: bool = False) -> None:
        payload = json.dumps({"box": self._topics.box, **fields})
        self._put(self._topics.own(leaf), about, payload, retained)

    def _put(self, topic: str, about: int, payload: str, retained: bool) -> None:
        self._posts.pop((topic, about), None)
        self._posts[topic, about] = Post(topic, about, payload, retained, self._clock())


def _news(alert: Alert) -> dict[str, Any]:
    told = ("id", "tier", "label", "possible", "count", "time", "acknowledged_by")
    kind = alert.state if alert.ended else alert.tier
    return {"event_type": kind, **{field: getattr(alert, field) for field in told}}
