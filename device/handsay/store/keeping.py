"""The daemon's database, which outlasts a damaged file and a disk that is full or read-only."""

import math
import os
import sqlite3
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path

from handsay.health import Health
from handsay.store.database import Database, Result, known_version
from handsay.store.failures import DamageError, RefusalError, StoreError, explained
from handsay.store.folder import (
    LOCK_NAME,
    new_place_aside,
    obstacle,
    sole_daemon,
    swap_database,
    undisturbed,
)
from handsay.store.pages import Pages
from handsay.store.salvage import is_sound, salvaged
from handsay.worker import working

TEND_SECONDS = 1.0
RETRY_SECONDS = 5.0
"""Between attempts on a disk that fails for no reason that can be seen beforehand."""
NOTICE_SECONDS = 60.0
"""A repair, or one failed write, shows as a fault for this long, so that someone sees it."""


class KeptDatabase(Database):
    """While the file cannot be made fit, reads come from a stand-in in memory and writes fail.

    All mending is done on the writer's thread.
    """

    def __init__(
        self, folder: Path, health: Health, clock: Callable[[], float] = time.monotonic
    ) -> None:
        self._health, self._clock = health, clock
        self._held: ExitStack | None = None
        self._switch = threading.RLock()
        self._stand_in: sqlite3.Connection | None = None
        self._needed_bytes = 0
        self._in_doubt = self._has_been_fit = False
        self._retry_at = self._trouble_until = self._notice_until = -math.inf
        self._trouble, self._notice = "", "Sound."
        try:
            super().__init__(folder)
        except BaseException:
            self._release()
            raise

    def __exit__(self, *_: object) -> None:
        super().__exit__()
        self._release()

    @contextmanager
    def reading(self) -> Iterator[sqlite3.Connection]:
        with self._switch:
            if self._stand_in:
                with explained(self.path):
                    yield self._stand_in
                return
        try:
            with self._connected() as connection:
                yield connection
        except StoreError:
            self._in_doubt = True
            raise

    def tend(self) -> None:
        """Call this often. While all is well it writes nothing."""
        self._writer.submit(self._tend).result()

    def _open(self) -> None:
        if self.exists_in(self.path.parent):
            with explained(self.path), self.path.open("rb") as file:
                known_version(Pages(file).version(), self.path)
        self._mend()
        self._report()

    def _tend(self) -> None:
        waiting = self._stand_in and not obstacle(self.path.parent, self._needed_bytes)
        if (self._in_doubt or waiting) and self._clock() >= self._retry_at:
            try:
                self._mend()
            except StoreError as error:
                self._note(error)
        self._report()

    def _commit(self, change: Callable[[sqlite3.Connection], Result]) -> Result:
        if self._stand_in:
            self._tend()
        if self._stand_in:
            raise StoreError(self._trouble)
        try:
            try:
                result = self._transact(change)
            except StoreError as error:
                if not (isinstance(error, DamageError) or self._has_vanished()):
                    raise StoreError(obstacle(self.path.parent) or str(error)) from error
                self._mend()
                if self._stand_in:
                    raise StoreError(self._trouble) from error
                result = self._transact(change)
            self._trouble_until = -math.inf
            return result
        except StoreError as error:
            self._note(error)
            raise
        finally:
            self._report()

    def _mend(self) -> None:
        """Makes the file fit to use, or else puts a stand-in in its place."""
        self._in_doubt = False
        try:
            self._claim()
            if self._is_damaged():
                self._repair()
            super()._open()
        except RefusalError:
            self._retry_at = self._clock() + RETRY_SECONDS
            raise
        except StoreError as error:
            reason = obstacle(self.path.parent, self._needed_bytes)
            self._retry_at = self._clock() + (0 if reason else RETRY_SECONDS)
            self._trouble = reason or str(error)
            if not self._stand_in:
                with explained(self.path):
                    self._use(salvaged(self.path)[0])
        else:
            self._has_been_fit, self._needed_bytes = True, 0
            self._use(None)

    def _claim(self) -> None:
        if self._held is None or not self.path.with_name(LOCK_NAME).exists():
            held = ExitStack()
            held.enter_context(sole_daemon(self.path.parent))
            if self._held:
                self._held.close()
            self._held = held

    def _has_vanished(self) -> bool:
        return self._has_been_fit and not self.exists_in(self.path.parent)

    def _is_damaged(self) -> bool:
        if not self.exists_in(self.path.parent):
            return self._has_been_fit
        with suppress(DamageError), self._connected() as connection:
            emptied = self._version(connection) == 0 and self._has_been_fit
            return emptied or not is_sound(connection)
        return True

    def _repair(self) -> None:
        folder, new = self.path.parent, self.path.with_suffix(".new")
        with undisturbed(folder):
            connection, rows = salvaged(self.path)
            with closing(connection):
                content = connection.serialize()
            self._needed_bytes = len(content)
            if reason := obstacle(folder, len(content)):
                raise StoreError(reason)
            try:
                new.touch(0o600)
                with new.open("wb") as file:
                    file.write(content)
                    file.flush()
                    os.fsync(file.fileno())
                aside = new_place_aside(folder, "damaged")
                swap_database(folder, new, aside)
            finally:
                new.unlink(missing_ok=True)
        self._notice_until = self._clock() + NOTICE_SECONDS
        self._notice = (
            f"The database was damaged, and some messages, signs or pairings may be missing. "
            f"Records saved: {rows:,}. What was left of it is in {aside.relative_to(folder)}."
        )

    def _use(self, stand_in: sqlite3.Connection | None) -> None:
        with self._switch:
            if self._stand_in:
                self._stand_in.close()
            self._stand_in = stand_in

    def _note(self, error: StoreError) -> None:
        self._trouble = str(error)
        if not obstacle(self.path.parent):  # Which is reported for as long as it lasts.
            self._trouble_until = self._clock() + NOTICE_SECONDS

    def _report(self) -> None:
        now = self._clock()
        reason = obstacle(self.path.parent, self._needed_bytes)
        if reason or self._stand_in or now < self._trouble_until:
            self._health.failing("database", f"Nothing new can be saved. {reason or self._trouble}")
        elif now < self._notice_until:
            self._health.failing("database", self._notice)
        else:
            self._health.working("database", self._notice)

    def _release(self) -> None:
        self._use(None)
        if self._held:
            self._held.close()


@contextmanager
def kept_open(folder: Path, health: Health) -> Iterator[Database]:
    """It refuses only data that is newer, in use by another daemon, or not its own to read."""

    def keep(stopping: threading.Event) -> None:
        while not stopping.wait(TEND_SECONDS):
            database.tend()

    with KeptDatabase(folder, health) as database, working("database", keep):
        yield database
