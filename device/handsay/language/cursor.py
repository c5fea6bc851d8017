"""A clause's words, taken from either end."""

from collections.abc import Sequence

from handsay.language.lexicon import Role
from handsay.language.words import NOTHING, Word


class UnfamiliarError(Exception):
    """The words do not fit the structure that was tried."""


class Cursor:
    def __init__(self, words: Sequence[Word]) -> None:
        self.words = list(words)

    def __len__(self) -> int:
        return len(self.words)

    def __getitem__(self, at: int) -> Word:
        return self.words[at] if -len(self.words) <= at < len(self.words) else NOTHING

    def before(self, at: int) -> Word:
        return self.words[at - 1] if at else NOTHING

    def after(self, count: int) -> "Cursor":
        """A look ahead, which takes nothing from this one."""
        return Cursor(self.words[count:])

    def take(self, at: int = 0) -> Word:
        require(self.words)
        return self.words.pop(at)

    def take_all(self, *roles: Role) -> list[Word]:
        """The leading words that have any of the roles."""
        taken = []
        while self[0].can(*roles):
            taken.append(self.take())
        return taken


def require(condition: object) -> None:
    if not condition:
        raise UnfamiliarError
