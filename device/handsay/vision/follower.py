"""Keeps hold of one hand from picture to picture."""

from handsay.camera.frame import Pixels
from handsay.vision.hand import Hand, HandNetwork
from handsay.vision.patch import Patch

# The network reads even a motionless hand this often, which bounds how long an error can last.
REREAD_SECONDS = 0.4
# Below this speed, in crop sides a second, a hand is likely to look the same in the next picture.
SLOW = 0.8
# How much a hand may change its look and keep its points (see `Patch.slide`). More skips more work,
# and lets the points lag behind a change of shape, which matters less in a lowered hand.
TOLERANCE, RESTING_TOLERANCE = 0.25, 0.7
# The part of a crop that the hand fills.
PATCH_SHARE = 0.75
# A hand that fits its crop worse than this overlap is read again from a better one. Below 20 frames
# a second the next picture is too far off to wait for, so the bar is higher.
POOR_FIT, STALE_FIT, STALE_SECONDS = 0.55, 0.72, 0.05


class Follower:
    def __init__(self, hand: Hand, time: float) -> None:
        self.hand = self._read_hand = hand
        self._time = self._read_time = time
        self._patch: Patch | None = None

    def slide(self, pixels: Pixels, time: float, resting: bool) -> bool:
        """Brings `hand` up to date if it has only slid. Otherwise it needs a `read`."""
        fresh = self._patch if time - self._read_time < REREAD_SECONDS else None
        slide = fresh and fresh.slide(pixels, RESTING_TOLERANCE if resting else TOLERANCE)
        if slide:
            self.hand, self._time = self._read_hand.moved(*slide), time
        return bool(slide)

    def read(self, network: HandNetwork, pixels: Pixels, time: float) -> bool:
        """Brings `hand` up to date. False if it is lost."""
        min_fit = STALE_FIT if time - self._time > STALE_SECONDS else POOR_FIT
        hand = network.read_closely(pixels, self.hand.crop, min_fit)
        if hand is None:
            return False
        slow = hand.distance(self._read_hand) < SLOW * min(time - self._read_time, 0.1)
        self._patch = Patch(pixels, hand.crop.scaled(PATCH_SHARE)) if slow else None
        self.hand = self._read_hand = hand
        self._time = self._read_time = time
        return True
