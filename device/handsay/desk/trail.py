"""The last moments of landmarks, from which a take or a corrected sign is cut."""

from collections import deque

from handsay.landmarks import Landmarks
from handsay.recordings.recording import Recording

KEPT_SECONDS = 20.0


class Trail:
    def __init__(self) -> None:
        self._frames: deque[tuple[float, Landmarks]] = deque()

    def add(self, now: float, landmarks: Landmarks) -> None:
        self._frames.append((now, landmarks))
        while self._frames[0][0] < now - KEPT_SECONDS:
            self._frames.popleft()

    def clip(self, start: float, end: float) -> Recording | None:
        """None if it is no longer all there."""
        frames = [landmarks for time, landmarks in self._frames if start <= time <= end]
        whole = frames and start >= self._frames[-1][0] - KEPT_SECONDS
        return Recording.collect(frames) if whole else None

    def clear(self) -> None:
        self._frames.clear()
