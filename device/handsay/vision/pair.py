"""The signer's two hands, each in its own slot."""

import math
from collections.abc import Callable

from handsay.camera.frame import Pixels
from handsay.landmarks import Floats, absent
from handsay.vision.cores import Cores
from handsay.vision.crop import Crop
from handsay.vision.follower import Follower
from handsay.vision.hand import Hand

# Two readings this close, in crop sides, are of one hand.
SAME_HAND = 0.12


class Pair:
    """A forearm or a sleeve can pass for a hand, but seldom with `sure_presence`.

    Anything less keeps its slot only until a likelier hand is found.
    """

    def __init__(self, cores: Cores, sure_presence: float) -> None:
        self._cores, self._sure_presence = cores, sure_presence
        self.reset()

    def reset(self) -> None:
        self._last_places: list[Crop | None] = [None, None]
        self._slots: dict[int, Follower] = {}

    def let_go(self, which: Callable[[Hand], bool] = lambda hand: True) -> None:
        for slot, follower in list(self._slots.items()):
            if which(follower.hand):
                self._drop(slot, follower.hand)

    @property
    def hands(self) -> list[Hand]:
        return [follower.hand for follower in self._slots.values()]

    @property
    def crops(self) -> list[Crop]:
        return [hand.crop for hand in self.hands]

    @property
    def complete(self) -> bool:
        """Whether there is no hand left to look for."""
        return sum(hand.presence >= self._sure_presence for hand in self.hands) == 2

    def points(self) -> Floats:
        """As `Landmarks.hands`."""
        points = absent(2, 21, 3)
        for slot, follower in self._slots.items():
            points[slot] = follower.hand.points
        return points

    def follow(self, pixels: Pixels, time: float, rests: Callable[[Hand], bool]) -> list[Hand]:
        """Brings the hands up to date, and returns those now lost as they were last seen."""
        before = {slot: follower.hand for slot, follower in self._slots.items()}
        lowered = {slot: rests(hand) for slot, hand in before.items()}
        paired = len(before) == 2 and not any(lowered.values())
        due = [n for n in before if not self._slots[n].glide(pixels, time, lowered[n], paired)]
        found = self._cores.read([self._slots[slot] for slot in due], pixels, time)
        lost = [slot for slot, seen in zip(due, found, strict=True) if not seen]
        if len(before) == 2 and not lost and Hand.distance(*self.hands) < SAME_HAND:
            # Both crops have settled on one hand. The one that jumped to it has lost its own.
            lost = [max(before, key=lambda n: self._slots[n].hand.distance(before[n]))]
        for slot in lost:
            self._drop(slot, before[slot])
        return [before[slot] for slot in lost]

    def slot_for(self, hand: Hand) -> int | None:
        """Where a hand just found belongs. None if it is known already, or there is no room."""
        held = {slot: follower.hand for slot, follower in self._slots.items()}
        if fingers := [slot for slot, other in held.items() if other.is_part_of(hand)]:
            return fingers[0]
        if any(hand.distance(h) < SAME_HAND or hand.is_part_of(h) for h in held.values()):
            return None
        if len(held) == 2:
            weaker = min(held, key=lambda slot: held[slot].presence)
            return weaker if hand.presence > held[weaker].presence else None

        def distance(slot: int) -> float:
            last = self._last_places[slot]
            return math.hypot(last.x - hand.crop.x, last.y - hand.crop.y) if last else math.inf

        # A hand found again gets its own slot back.
        return min((slot for slot in (0, 1) if slot not in held), key=distance)

    def take(self, slot: int, hand: Hand, time: float) -> None:
        self._slots[slot] = Follower(hand, time)

    def _drop(self, slot: int, last_seen: Hand) -> None:
        del self._slots[slot]
        self._last_places[slot] = last_seen.crop
