"""The steady/active state machine on hand speed."""

import math
from collections import deque

import numpy as np

from handsay.body.pose import Pose
from handsay.landmarks import FINGERTIPS, WRIST, Floats, palm_centre
from handsay.reading.tokens import MotionState

WINDOW_SECONDS = 0.2
"""Speed is distance over this long: enough to cancel jitter and one cycle of a 5 Hz tremor."""
MOVING_SPEED = 0.8
"""Face heights a second above which a steady hand becomes active."""
HOLDING_SPEED = 0.5
"""And below which it is steady again. The gap between the two stops flicker."""
LOWERED_FACES = 3.4
"""A palm this far below the face is down, however it moves. Signs reach about the waist."""
LOW_FACES = 2.2
"""A steady palm this far below the face is lying on a desk, a lap or a blanket."""
TIMED_POINTS = [WRIST, *FINGERTIPS]


def drop(hands: Floats) -> Floats:
    """How far below the face each palm is, in a way that a leaning body changes little."""
    centre = palm_centre(hands)
    x, y = centre[..., 0], centre[..., 1]
    below: Floats = np.minimum(np.hypot(np.maximum(np.abs(x) - 0.7, 0), y), y * 1.3)
    return below


class Motion:
    """Tells absent, resting, moving and holding apart, at any frame rate."""

    def __init__(self) -> None:
        self._state = MotionState.ABSENT
        self._trails: tuple[deque[tuple[float, Floats]], ...] = (deque(), deque())

    def follow(self, pose: Pose) -> MotionState:
        drops = drop(pose.hands).tolist()
        speeds = [self._speed(pose, slot) for slot in (0, 1)]
        in_view = [slot for slot in (0, 1) if not math.isnan(drops[slot])]
        # With no face to measure from, any hand that is shown counts as raised.
        raised = [slot for slot in in_view if drops[slot] < LOWERED_FACES or not pose.face_seen]
        if not raised:
            self._state = MotionState.RESTING if in_view else MotionState.ABSENT
        elif tracked := [slot for slot in raised if not pose.filled[slot]]:
            speed = max(speeds[slot] for slot in tracked)
            steady = self._state is not MotionState.MOVING
            if speed > (MOVING_SPEED if steady else HOLDING_SPEED):
                self._state = MotionState.MOVING
            elif pose.face_seen and min(drops[slot] for slot in raised) > LOW_FACES:
                self._state = MotionState.RESTING
            else:
                self._state = MotionState.HOLDING
        return self._state

    def _speed(self, pose: Pose, slot: int) -> float:
        trail, points = self._trails[slot], pose.hands[slot, TIMED_POINTS, :2]
        if math.isnan(points[0, 0]):
            trail.clear()
        if math.isnan(points[0, 0]) or pose.filled[slot]:
            return 0.0
        if trail and trail[-1][0] == pose.time:
            trail.pop()
        trail.append((pose.time, points))
        if len(trail) == 1:
            return MOVING_SPEED * 2  # A hand that has just appeared is on its way somewhere.
        then = max(pose.time - WINDOW_SECONDS, trail[0][0])
        while trail[1][0] <= then:
            trail.popleft()
        (early, before), (late, after) = trail[0], trail[1]
        start = before + (after - before) * ((then - early) / (late - early))
        return float(np.linalg.norm(points - start, axis=-1).mean()) / (pose.time - then)
