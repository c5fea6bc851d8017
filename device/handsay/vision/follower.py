"""Keeps hold of one hand from picture to picture."""

from handsay.camera.frame import Pixels
from handsay.vision.hand import Hand, HandNetwork
from handsay.vision.patch import Patch, Tolerance

# The network reads even a motionless hand this often, which bounds how long an error can last.
REREAD_SECONDS = 0.4
# One picture's time at 24 frames a second or more. Over that long, errors have no time to grow.
BRIEF_SECONDS = 0.05
# Above this speed, in crop sides a second, a hand is too blurred for flow to be worth trying.
FAST = 3.0
# Flow stands in for the network in a hand that holds its shape, and more freely in a lowered one.
HOLDING, LOWERED = Tolerance(0.06, 0.012), Tolerance(0.3, 0.05)
# And for one picture in either of two raised hands. A hand alone may be spelling, which is finer.
PAIRED = Tolerance(0.22, 0.035)
# A hand that fits its crop worse than this overlap is read again from a better one. At a low frame
# rate the next picture is too far off to wait for, so the bar is higher.
POOR_FIT, STALE_FIT = 0.55, 0.72


class Follower:
    def __init__(self, hand: Hand, time: float) -> None:
        self.hand = self._read_hand = hand
        self._time = self._read_time = time
        self._patch: Patch | None = None

    def glide(self, pixels: Pixels, time: float, lowered: bool, paired: bool) -> bool:
        """Brings `hand` up to date by flow, if that will do. Otherwise it needs a `read`."""
        age = time - self._read_time
        if self._patch is None or age >= REREAD_SECONDS:
            return False
        tolerance = LOWERED if lowered else PAIRED if paired and age < BRIEF_SECONDS else HOLDING
        moves = self._patch.moves(pixels, tolerance)
        if moves is not None:
            self.hand, self._time = self._read_hand.moved(moves), time
        return moves is not None

    def read(self, network: HandNetwork, pixels: Pixels, time: float) -> bool:
        """Brings `hand` up to date. False if it is lost."""
        elapsed = time - self._time
        min_fit = STALE_FIT if elapsed > BRIEF_SECONDS else POOR_FIT
        hand = network.read_closely(pixels, self.hand.crop, min_fit)
        if hand is None:
            return False
        fast = hand.distance(self.hand) > FAST * min(elapsed, BRIEF_SECONDS)
        self._patch = None if fast else Patch(pixels, hand.crop, hand.points[:, :2])
        self.hand = self._read_hand = hand
        self._time = self._read_time = time
        return True
