"""Keeps movement out of a message until something in it shows that the person is signing."""

from collections import deque
from collections.abc import Sequence

from handsay.reading.signs.phrases import Evidence, Item, repeats
from handsay.reading.tokens import Token

WITHHELD = 8
"""How many unconvincing items are kept, in case a convincing one shows that they were signing."""
ATTEMPT_ITEMS, ATTEMPT_SECONDS = 2, 6.0
"""Up to this much, and then rest, is an attempt at a sign. Talking with the hands goes on."""


class Screening:
    """One message's finished items."""

    def __init__(self) -> None:
        self.last: Item | None = None
        self._withheld: deque[Item] = deque(maxlen=WITHHELD)
        self._convinced = False

    def admit(self, items: Sequence[Item]) -> list[Token]:
        """The tokens that can be shown, now that `items` are finished."""
        tokens = []
        for item in items:
            self._withheld += self._fresh([item])
            self.last = item
            self._convinced |= item.evidence is Evidence.CONVINCING
            if self._convinced:
                tokens += self._release()
        return tokens

    def admit_attempt(self) -> list[Token]:
        """The hands have come to rest. A doubtful sign on its own is better shown than lost."""
        items = self._withheld
        if not any(item.evidence for item in items) or len(items) > ATTEMPT_ITEMS:
            return []
        brief = items[-1].token.end - items[0].token.start <= ATTEMPT_SECONDS
        return self._release() if brief else []

    def draft(self, unfinished: Sequence[Item]) -> list[Item]:
        if self._convinced or any(item.evidence is Evidence.CONVINCING for item in unfinished):
            return [*self._withheld, *self._fresh(unfinished)]
        return []

    def _fresh(self, items: Sequence[Item]) -> Sequence[Item]:
        return items[1:] if items and self.last and repeats(self.last, items[0]) else items

    def _release(self) -> list[Token]:
        tokens = [item.token for item in self._withheld]
        self._withheld.clear()
        return tokens
