"""Who is paired and who is listening, so that the signer knows who will read."""

import threading
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from handsay.access.pairing import Pairing
from handsay.access.pin import OwnerPin
from handsay.events import Events
from handsay.store.devices import Device, Role


@dataclass(frozen=True)
class Listeners:
    """Standing."""

    paired: tuple[str, ...]
    listening: tuple[str, ...]
    has_pin: bool
    addresses: tuple[str, ...]


class Audience:
    def __init__(self, pairing: Pairing, pin: OwnerPin, events: Events) -> None:
        self._pairing, self._pin, self._events = pairing, pin, events
        self._lock = threading.Lock()
        self._streams: Counter[int] = Counter()
        self._has_pin = pin.is_set()
        self.addresses: tuple[str, ...] = ()
        self.current: Listeners | None = None
        self._publish()

    @contextmanager
    def listening(self, device: Device) -> Iterator[None]:
        self._publish(Counter({device.id: 1}))
        try:
            yield
        finally:
            self._publish(Counter({device.id: -1}))

    def refresh(self) -> None:
        self._pairing.refresh()
        self._has_pin = self._pin.is_set()
        self._publish()

    def _publish(self, change: Counter[int] | None = None) -> None:
        with self._lock:
            self._streams += change or Counter()
            phones = [device for device in self._pairing.devices() if device.role is Role.PHONE]
            paired = tuple(dict.fromkeys(phone.name for phone in phones))
            here = tuple(dict.fromkeys(phone.name for phone in phones if self._streams[phone.id]))
            if (now := Listeners(paired, here, self._has_pin, self.addresses)) != self.current:
                self.current = now
                self._events.publish(now, standing=True)
