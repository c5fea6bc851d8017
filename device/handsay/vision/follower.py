"""Keeps hold of one hand from picture to picture."""

from handsay.camera.frame import Pixels
from handsay.vision.hand import Hand, HandNetwork
from handsay.vision.patch import Patch

# The network reads even a motionless hand this often, which bounds how long an error can last.
REREAD_SECONDS = 0.4
# Below this speed, in crop sides a second, a hand is likely to look the same in the next picture.
SLOW = 0.4
# The part of a crop that the hand fills.
PATCH_SHARE = 0.75
# A hand that fits its crop worse than this overlap is read again from a better one.
POOR_FIT = 0.45


class Follower:
    def __init__(self, network: HandNetwork, hand: Hand, time: float) -> None:
        self._network = network
        self.hand = self._read_hand = hand
        self._read_time = time
        self._patch: Patch | None = None

    def follow(self, pixels: Pixels, time: float) -> bool:
        """Brings `hand` up to date. False if it is lost."""
        elapsed = time - self._read_time
        fresh = self._patch if elapsed < REREAD_SECONDS else None
        if fresh and (slide := fresh.slide(pixels)) is not None:
            self.hand = self._read_hand.moved(*slide.tolist())
            return True
        hand = self._network.read_closely(pixels, self.hand.crop, POOR_FIT)
        if hand is None:
            return False
        slow = hand.distance(self._read_hand) < SLOW * min(elapsed, 0.1)
        crop = hand.crop.scaled(PATCH_SHARE)
        self._patch = Patch(pixels, crop, hand.points[:, :2]) if slow else None
        self.hand, self._read_hand, self._read_time = hand, hand, time
        return True
