"""Events and messages as the API gives them."""

from collections import deque
from dataclasses import asdict
from typing import Any

from handsay.access.audience import Listeners
from handsay.conversation.alert import Alerts
from handsay.conversation.message import Changed, Draft, Erased, Message
from handsay.conversation.preferences import Preferences
from handsay.conversation.token_json import token_to_json
from handsay.conversation.visits import Visit
from handsay.desk.framing import Framing
from handsay.desk.lesson import Progress
from handsay.desk.switches import Controls
from handsay.health import Checkup
from handsay.lights import Lamp
from handsay_web.streams import framed

Json = dict[str, Any]

FOR_DESKS_ONLY = (Listeners, Framing, Progress, Lamp)
PLAIN_EVENTS: dict[type, str] = {
    Alerts: "alerts",
    Checkup: "health",
    Controls: "controls",
    Erased: "erased",
    Framing: "framing",
    Lamp: "lamp",
    Listeners: "audience",
    Preferences: "preferences",
}
_lately: deque[tuple[object, str]] = deque(maxlen=16)
"""Every stream sends the same events at about the same time, so each is encoded once."""


def message_to_json(message: Message) -> Json:
    fields = {**vars(message), "tokens": list(map(token_to_json, message.tokens))}
    del fields["key"]
    return fields


def encoded(event: object) -> str:
    """Empty if the event is not public."""
    for known, text in tuple(_lately):
        if known is event:
            return text
    if text := _encode(event):
        _lately.appendleft((event, text))
    return text


def _encode(event: Any) -> str:
    match event:
        case Message():
            return f"id: {event.id}\n{framed('message', message_to_json(event))}"
        case Changed():
            return framed("changed", message_to_json(event.message))
        case Draft():
            tokens, forming = ([*map(token_to_json, t)] for t in (event.tokens, event.forming))
            choice = vars(event.choice) if event.choice else None
            changed = {"tokens": tokens, "forming": forming, "choice": choice}
            return framed("draft", vars(event) | changed)
        case Progress():
            return framed("lesson", vars(event) | {"heard": [*map(token_to_json, event.heard)]})
        case Visit():
            return framed("visit", {"number": event.number})
    return framed(PLAIN_EVENTS[type(event)], asdict(event)) if type(event) in PLAIN_EVENTS else ""
