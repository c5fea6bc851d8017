"""Codes, and the devices that they let in."""

import hashlib
import secrets
import threading
import time
import unicodedata
from collections.abc import Callable
from pathlib import Path

from handsay.access.allowance import Allowance
from handsay.conversation.wording import clean_name
from handsay.errors import NotFoundError, RefusedError
from handsay.store.devices import Device, DeviceTable, Role

SYMBOLS = "23456789ABCDEFGHJKMNPQRSTVWXYZ"
"""None is easily taken for another."""
CODE_SECONDS = 600
BOOT_ID = Path("/proc/sys/kernel/random/boot_id")


class Pairing:
    """Devices are held in memory, so that a failing disk locks no phone out."""

    def __init__(self, table: DeviceTable, clock: Callable[[], float] = time.monotonic) -> None:
        self._table, self._clock = table, clock
        # A code is timed by the steady clock, which all processes share until the next boot.
        self._boot = BOOT_ID.read_text() if BOOT_ID.exists() else ""
        self._each_address = Allowance(10, 10 / 60, clock)
        self._everyone = Allowance(60, 1.0, clock)
        self._lock = threading.Lock()
        self.refresh()

    def devices(self) -> list[Device]:
        return list(self._devices.values())

    def device(self, secret: str) -> Device | None:
        return self._devices.get(_digest(secret))

    def is_paired(self, device: Device) -> bool:
        return device.id in self._ids

    def new_code(self, role: Role) -> str:
        code = "".join(secrets.choice(SYMBOLS) for _ in range(8))
        self._table.add_code(_digest(code), role, self._boot, self._clock())
        return f"{code[:4]}-{code[4:]}"

    def pair(self, typed_code: str, name: str, address: str) -> tuple[str, Role]:
        """Gives the new device's secret and role."""
        name = clean_name(name)
        self._each_address.spend(address)
        self._everyone.spend()
        code = "".join(filter(str.isalnum, unicodedata.normalize("NFKC", typed_code))).upper()
        secret, now = secrets.token_urlsafe(32), self._clock()
        made = now - CODE_SECONDS, now
        role = self._table.redeem(
            _digest(code), self._boot, made, name, time.time(), _digest(secret)
        )
        if role is None:
            raise RefusedError("That code is wrong, used or too old. Ask for a new one.")
        self._each_address.refund(address)
        self._everyone.refund()
        self.refresh()
        return secret, role

    def revoke(self, device_id: int) -> None:
        if device_id not in self._ids:
            raise NotFoundError("That device is not paired.")
        self._table.remove(device_id)
        self.refresh()

    def refresh(self) -> None:
        """Takes up what another command has changed."""
        with self._lock:
            self._devices = self._table.by_digest()
            self._ids = {device.id for device in self._devices.values()}


def _digest(secret: str) -> bytes:
    return hashlib.sha256(secret.encode()).digest()
