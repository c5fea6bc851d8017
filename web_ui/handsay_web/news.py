"""The stream of events that one caller may see."""

import time
from contextlib import nullcontext

from handsay.conversation.alert import Alerts
from handsay.conversation.message import Changed, Message
from handsay.errors import HandsayError
from handsay.health import Checkup
from handsay.store.devices import Role
from handsay_web.box import Box
from handsay_web.caller import Caller
from handsay_web.shapes import FOR_DESKS_ONLY, encoded
from handsay_web.streams import HEARTBEAT_SECONDS, Stream, framed

RECONNECT_MILLISECONDS = 1000


def event_stream(box: Box, caller: Caller, last_id: int | None) -> Stream:
    """Ends if its reader falls too far behind, who then reconnects and misses no message."""
    listening = box.audience.listening(caller.device) if caller.device else nullcontext()
    with box.events.subscribe() as subscription, listening:
        yield f"retry: {RECONNECT_MILLISECONDS}\n\n{_hello(box, caller)}"
        yield encoded(box.visits.current)
        replayed = 0
        try:
            for message in () if last_id is None else box.history.every(last_id):
                replayed = message.id
                yield _for(box, caller, message)
        except HandsayError:
            pass  # Old messages are out of reach, and alerts must still come.
        heartbeat = time.monotonic()
        while not subscription.closed:
            if time.monotonic() >= heartbeat:
                # A real event, because a page cannot see a comment.
                yield encoded(box.health.checkup())
                heartbeat = time.monotonic() + HEARTBEAT_SECONDS
            event = subscription.next(heartbeat - time.monotonic())
            if subscription.missed:
                return
            if isinstance(event, Checkup):
                heartbeat = time.monotonic()  # The one published may be old by now.
            elif not (isinstance(event, Message) and event.id <= replayed):
                yield _for(box, caller, event)


def _hello(box: Box, caller: Caller) -> str:
    settings = box.settings
    return framed(
        "hello",
        {
            "box": settings.box.name,
            "profile": settings.box.profile,
            "language": settings.reading.language,
            "role": caller.role,
            "name": caller.name,
            "phones": bool(settings.web.phone_port),
            "now": time.time(),
        },
    )


def _for(box: Box, caller: Caller, event: object) -> str:
    """Empty if the event is not for this caller."""
    desk, visit = caller.role is Role.DESK, box.visits.current
    match event:
        case Alerts():
            return encoded(Alerts(visit.alerts_in(event) if desk else event.raised))
        case Message(id=number) | Changed(message=Message(id=number)):
            return "" if desk and number <= visit.after_message else encoded(event)
    return "" if isinstance(event, FOR_DESKS_ONLY) and not desk else encoded(event)
