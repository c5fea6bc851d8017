"""Keeps movement out of a message until something in it shows that the person is signing."""

from collections import deque
from collections.abc import Sequence

from handsay.reading.signs.phrases import Evidence, Item, repeats
from handsay.reading.tokens import UNREAD, Token

WITHHELD = 12
"""How many unconvincing items are kept, in case later ones show that they were signing."""
ATTEMPT_ITEMS, ATTEMPT_SECONDS = 2, 6.0
"""Up to this much, and then rest, is an attempt at a sign. Talking with the hands goes on."""
DOUBT_A_SECOND = 0.2
"""The clarity that gesturing gathers by chance. Signing gathers more, however fast it is."""


class Screening:
    """One message's finished items. They show once one is sure, or their clarity adds up."""

    def __init__(self, convincing: float) -> None:
        self.last: Item | None = None
        self._withheld: deque[Item] = deque(maxlen=WITHHELD)
        self._convincing = convincing
        self._belief = 0.0

    def admit(self, items: Sequence[Item]) -> list[Token]:
        """The tokens that can be shown, now that `items` are finished."""
        if not items:
            return []
        self._belief = self._belief_after(items)
        self._withheld += self._fresh(items)
        self.last = items[-1]
        return self._release() if self._belief >= self._convincing else []

    def admit_attempt(self) -> list[Token]:
        """The hands have come to rest. A doubtful sign on its own is better shown than lost."""
        items = self._withheld
        if not any(item.evidence for item in items) or len(items) > ATTEMPT_ITEMS:
            return []
        brief = items[-1].token.end - items[0].token.start <= ATTEMPT_SECONDS
        return self._release() if brief else []

    def draft(self, unfinished: Sequence[Item]) -> list[Item]:
        if self._belief_after(unfinished) >= self._convincing:
            return [*self._withheld, *self._fresh(unfinished)]
        return []

    def _belief_after(self, items: Sequence[Item]) -> float:
        belief = self._belief
        for item in items:
            if belief >= self._convincing or item.evidence is Evidence.CONVINCING:
                return self._convincing
            seconds = item.token.end - item.token.start
            belief = max(belief + item.clarity - DOUBT_A_SECOND * seconds, 0)
        return belief

    def _fresh(self, items: Sequence[Item]) -> list[Item]:
        """Less a repeat of the last finished sign. A run of unread quick signs is one gap."""
        if items and self.last and repeats(self.last, items[0]):
            items = items[1:]
        return [
            item
            for before, item in zip([self.last, *items], items, strict=False)
            if not (before and before.token.label == item.token.label == UNREAD and item.quick)
        ]

    def _release(self) -> list[Token]:
        tokens = [item.token for item in self._withheld]
        self._withheld.clear()
        return tokens
