"""Server-sent events."""

import json
import threading
import time
from collections.abc import Generator, Iterator

from flask import Response, abort

from handsay.conversation.history import History
from handsay.conversation.message import Message
from handsay.events import Events
from handsay.health import Checkup, Health
from handsay_web.shapes import Json, event_to_json

Stream = Generator[str, None, None]

MOST_STREAMS = 16
"""Each holds a server thread. A desk page opens two."""
HEARTBEAT_SECONDS = 1.0
RECONNECT_MILLISECONDS = 1000
REPLAY_PAGE = 200


class Streams:
    """Hands out a limited number of streams, so that threads are left for other requests."""

    def __init__(self) -> None:
        self._places = threading.BoundedSemaphore(MOST_STREAMS)

    def open(self, stream: Stream) -> Response:
        if not self._places.acquire(blocking=False):
            abort(503, f"{MOST_STREAMS} streams are open already. Close a page and try again.")
        response = Response(stream, mimetype="text/event-stream")
        response.call_on_close(self._places.release)
        return response


def framed(name: str, data: Json) -> str:
    return f"event: {name}\ndata: {json.dumps(data, separators=(',', ':'))}\n\n"


def event_stream(events: Events, history: History, health: Health, last_id: int | None) -> Stream:
    """Ends if its reader falls too far behind, who then reconnects and misses no message."""
    with events.subscribe() as subscription:
        yield f"retry: {RECONNECT_MILLISECONDS}\n\n"
        replayed = set()
        for message in _messages_after(history, last_id):
            replayed.add((message.id, message.saved))
            yield from _sent(message)
        heartbeat = time.monotonic()
        while not subscription.closed:
            if time.monotonic() >= heartbeat:
                # A real event, because a page cannot see a comment.
                yield from _sent(health.checkup())
                heartbeat = time.monotonic() + HEARTBEAT_SECONDS
            event = subscription.next(heartbeat - time.monotonic())
            if subscription.missed:
                return
            if isinstance(event, Checkup):
                heartbeat = time.monotonic()  # The one published may be old by now.
            elif not (isinstance(event, Message) and (event.id, event.saved) in replayed):
                yield from _sent(event)


def _messages_after(history: History, last_id: int | None) -> Iterator[Message]:
    while last_id is not None and (page := history.page(REPLAY_PAGE, after=last_id)):
        yield from page
        last_id = page[-1].id


def _sent(event: object) -> Iterator[str]:
    if public := event_to_json(event):
        yield (f"id: {event.id}\n" if isinstance(event, Message) else "") + framed(*public)
