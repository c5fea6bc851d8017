"""A kiosk keeps a day of history, by a clock that cannot jump."""

import time
from collections import deque
from collections.abc import Callable

from handsay.conversation.history import History
from handsay.store.messages import MessageTable

DAY_SECONDS = 86_400.0
BELIEVABLE_SECONDS = 30 * DAY_SECONDS
"""A message that seems older than this at start-up may only have been stamped by a wrong clock."""
STEP_SECONDS = 600.0
"""Messages are erased in batches this far apart, to spare the disk."""


class Retention:
    def __init__(
        self,
        table: MessageTable,
        history: History,
        clock: Callable[[], float] = time.monotonic,
        wall_clock: Callable[[], float] = time.time,
    ) -> None:
        self._table, self._history, self._clock = table, history, clock
        self._started, self._started_by_wall = clock(), wall_clock()
        self._earlier = history.last_id
        """The last message from before this run."""
        self._marks = deque([(self._started, history.last_id)])
        """The last message's id at times in this run."""
        self._erased_upto = 0
        self._next = self._started

    def tick(self) -> None:
        if (now := self._clock()) < self._next:
            return
        self._next = now + STEP_SECONDS
        self._marks.append((now, self._history.last_id))
        while self._marks[1][0] <= now - DAY_SECONDS:
            self._marks.popleft()
        when, upto = self._marks[0]
        if when > now - DAY_SECONDS:
            yesterday = self._started_by_wall + (now - self._started) - DAY_SECONDS
            believable = self._started_by_wall - BELIEVABLE_SECONDS
            upto = self._table.newest_between(believable, yesterday, self._earlier)
        if upto > self._erased_upto:
            self._history.erase(upto, upto=True)
            self._erased_upto = upto
