"""The owner's PIN."""

import hashlib
import hmac
import os
import re
import threading
import time
from collections.abc import Callable
from concurrent.futures import wait

from handsay.errors import InputError, RefusedError, TooSoonError
from handsay.store.state import StateTable

FREE_TRIES = 5
FIRST_WAIT_SECONDS = 30.0
LONGEST_WAIT_SECONDS = 3600.0
SCRYPT_ROUNDS = 2**15
"""It takes just over 32 MB, which glibc always gives back. Less would be kept, for each thread."""


class OwnerPin:
    """It is read from the store each time, so a reset from the command line applies at once."""

    def __init__(self, table: StateTable, clock: Callable[[], float] = time.monotonic) -> None:
        self._table, self._clock = table, clock
        self._lock = threading.RLock()
        self._salt = ""
        self._failures = 0
        self._failed_at = clock()  # So pulling the plug does not cut a wait short.

    def is_set(self) -> bool:
        return self._table.get("pin") is not None

    def reset(self, pin: str | None) -> None:
        """With no check: for whoever can write to the data folder."""
        stored = None
        if pin is not None:
            if not re.fullmatch("[0-9]{4,12}", pin):
                raise InputError("A PIN has 4 to 12 digits.")
            salt = os.urandom(16).hex()
            stored = {"salt": salt, "hash": _hashed(pin, salt)}
        self._table.put("pin", stored).result()

    def change(self, pin: str, present: str) -> None:
        with self._lock:
            if self.is_set():
                self.check(present)
            self.reset(pin)

    def check(self, pin: str) -> None:
        with self._lock:
            if (stored := self._table.get("pin")) is None:
                raise RefusedError("Choose the owner's PIN on the desk screen first.")
            if not pin:
                raise RefusedError("This needs the owner's PIN.")
            if stored["salt"] != self._salt:
                self._salt = stored["salt"]
                self._failures = (self._table.get("wrong pins") or {}).get(self._salt, 0)
            if self._failures >= FREE_TRIES:
                doubled = FIRST_WAIT_SECONDS * 2 ** min(self._failures - FREE_TRIES, 20)
                left = self._failed_at + min(doubled, LONGEST_WAIT_SECONDS) - self._clock()
                if left > 0:
                    raise TooSoonError(left)
            right = hmac.compare_digest(_hashed(pin, self._salt), stored["hash"])
            if self._failures or not right:
                self._failures, self._failed_at = 0 if right else self._failures + 1, self._clock()
                # If the disk is full, the count in memory still holds.
                wait([self._table.put("wrong pins", {self._salt: self._failures})])
            if not right:
                raise RefusedError("That PIN is wrong.")


def _hashed(pin: str, salt: str) -> str:
    salted = bytes.fromhex(salt)
    return hashlib.scrypt(pin.encode(), salt=salted, n=SCRYPT_ROUNDS, r=8, p=1, maxmem=2**26).hex()
