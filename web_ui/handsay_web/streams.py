"""Server-sent events: their form, and how many streams there may be."""

import json
import threading
from collections import defaultdict
from collections.abc import Generator, Mapping
from contextlib import closing

from flask import Response, abort

from handsay.access.pairing import Pairing
from handsay.store.devices import Device

Stream = Generator[str, None, None]

MOST_STREAMS = 64
"""Each holds a thread. A desk page opens two."""
MOST_FOR_A_DEVICE = 4
HEARTBEAT_SECONDS = 1.0


class Streams:
    def __init__(self, pairing: Pairing) -> None:
        self._pairing = pairing
        self._places = threading.BoundedSemaphore(MOST_STREAMS)
        self._lock = threading.Lock()
        self._open: defaultdict[Device, list[Stream]] = defaultdict(list)

    def open(self, stream: Stream, device: Device | None) -> Response:
        if not self._places.acquire(blocking=False):
            abort(503, f"{MOST_STREAMS} streams are open already. Close a page and try again.")
        guarded = self._while_welcome(stream, device) if device else stream
        response = Response(guarded, mimetype="text/event-stream")
        response.call_on_close(self._places.release)
        return response

    def _while_welcome(self, stream: Stream, device: Device) -> Stream:
        """A phone that wakes leaves a dead stream behind, so its oldest is the one to go."""
        with self._lock:
            own = self._open[device]
            own.append(stream)
        try:
            with closing(stream):
                for chunk in stream:
                    if not (self._pairing.is_paired(device) and stream in own[-MOST_FOR_A_DEVICE:]):
                        return
                    yield chunk
        finally:
            with self._lock:
                own.remove(stream)
                if not own:
                    del self._open[device]


def framed(name: str, data: Mapping[str, object]) -> str:
    return f"event: {name}\ndata: {json.dumps(data, separators=(',', ':'))}\n\n"
