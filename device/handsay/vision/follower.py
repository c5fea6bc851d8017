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
# A hand that fits its crop worse than this overlap is read again from a better one.
POOR_FIT = 0.55


class Follower:
    def __init__(self, network: HandNetwork, hand: Hand, time: float) -> None:
        self._network = network
        self.hand = self._read_hand = hand
        self._read_time = time
        self._patch: Patch | None = None

    def follow(self, pixels: Pixels, time: float, resting: bool) -> bool:
        """Brings `hand` up to date. False if it is lost."""
        elapsed = time - self._read_time
        tolerance = RESTING_TOLERANCE if resting else TOLERANCE
        fresh = self._patch if elapsed < REREAD_SECONDS else None
        if fresh and (slide := fresh.slide(pixels, tolerance)):
            self.hand = self._read_hand.moved(*slide)
            return True
        hand = self._network.read_closely(pixels, self.hand.crop, POOR_FIT)
        if hand is None:
            return False
        slow = hand.distance(self._read_hand) < SLOW * min(elapsed, 0.1)
        crop = hand.crop.scaled(PATCH_SHARE)
        self._patch = Patch(pixels, crop) if slow else None
        self.hand, self._read_hand, self._read_time = hand, hand, time
        return True
