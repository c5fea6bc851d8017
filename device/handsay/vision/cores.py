"""Reads two hands at once on a machine slow enough to gain by it. The result is the same."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from time import thread_time

from handsay.camera.frame import Pixels
from handsay.vision.follower import Follower
from handsay.vision.hand import HandNetwork

# Where a hand takes less CPU than this, one core keeps up with any camera, and handing over to a
# second only adds work.
SLOW_SECONDS = 0.005
# The weight of the latest read in the running mean, which follows a processor that heats up.
RECENT = 0.1


class Cores:
    def __init__(self, open_network: Callable[[], HandNetwork]) -> None:
        self.network = open_network()
        """For the calling thread."""
        self._open_network = open_network
        self._second: tuple[ThreadPoolExecutor, HandNetwork] | None = None
        self._read_seconds = 0.0

    def read(self, followers: Sequence[Follower], pixels: Pixels, time: float) -> list[bool]:
        """`Follower.read` for each."""
        if len(followers) < 2 or self._read_seconds < SLOW_SECONDS:
            return [self._read_here(follower, pixels, time) for follower in followers]
        self._second = self._second or (ThreadPoolExecutor(1, "hand"), self._open_network())
        thread, network = self._second
        other = thread.submit(followers[1].read, network, pixels, time)
        return [self._read_here(followers[0], pixels, time), other.result()]

    def _read_here(self, follower: Follower, pixels: Pixels, time: float) -> bool:
        start = thread_time()
        found = follower.read(self.network, pixels, time)
        self._read_seconds += RECENT * (thread_time() - start - self._read_seconds)
        return found
