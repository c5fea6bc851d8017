"""Finds the urgent signs in a message, while it is still being signed."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from handsay.conversation.alert import CALL, Tier
from handsay.conversation.preferences import Action, Preferences
from handsay.reading.signs.vocabulary import plain
from handsay.reading.tokens import Kind, Token

DENIALS_AFTER = frozenset(["NO", "NOT", "NONE", "NOTHING", "NOT YET"])
DENIALS_BEFORE = DENIALS_AFTER | {
    *("NEVER", "WITHOUT", "DON'T WANT", "DON'T NEED"),
    *("DON'T", "DONT", "DOESN'T", "DOESNT", "DIDN'T", "ISN'T"),
}
NEGATIVES = frozenset(["NO", "NOT", "CANNOT", "CAN'T", "CANT"])
BRIDGES = frozenset("NEED WANT HAVE FEEL MORE ANY A AN THE IN VERY".split())  # noqa: SIM905
"""A denial reaches across these: NOT NEED HELP."""
DENIAL_SECONDS = 1.5
"""After a longer gap, NO was the answer to something else."""
STEADY_SECONDS = 0.3
"""A sign must stand in the draft this long, since half a sign can look like another."""
FOLLOW_SECONDS = 1.5
"""While the hands stay up, an urgent sign waits this long at most for a NO to follow it."""
ASKING_CONFIDENCE = 0.2
"""A doubtful sign with at least this chance of being urgent is worth a question."""


@dataclass(frozen=True)
class Urgent:
    tier: Tier
    label: str
    sure: bool
    start: float
    end: float

    def overlaps(self, other: "Urgent | Token") -> bool:
        return self.start < other.end and other.start < self.end


class UrgentSigns:
    """The owner's lists, ready to be matched."""

    def __init__(self, preferences: Preferences) -> None:
        calls = [sign for sign, action in preferences.bindings.items() if action is Action.CALL]
        self._entries = {
            **{plain(sign): (Tier.REQUEST, sign) for sign in preferences.request_signs},
            **{plain(sign): (Tier.EMERGENCY, sign) for sign in preferences.emergency_signs},
            **{plain(sign): (Tier.EMERGENCY, CALL) for sign in calls},
        }
        self._most_words = max((len(entry.split()) for entry in self._entries), default=0)

    def in_tokens(self, tokens: Sequence[Token]) -> Iterator[tuple[Urgent, int]]:
        """Each that is not denied, and the index of its last token."""
        labels = [plain(token.label) for token in tokens]
        for first, token in enumerate(tokens):
            for last in range(first, min(first + self._most_words, len(tokens))):
                if entry := self._entries.get(" ".join(labels[first : last + 1])):
                    yield from self._unless_denied(entry, tokens, labels, first, last)
            for other in () if token.sure else token.alternatives:
                entry = self._entries.get(plain(other.label))
                if entry and other.confidence >= ASKING_CONFIDENCE:
                    yield from self._unless_denied(entry, tokens, labels, first, first)

    def in_text(self, text: str) -> Iterator[Urgent]:
        """Typed words count as sure signs. Punctuation ends a denial: "No, help!" is urgent."""
        for clause in re.split(r"[.,;:!?\n]", text):
            words = plain(clause).split()
            tokens = [Token(Kind.SPELLED, word, 0.0, 0.0, 1.0, sure=True) for word in words]
            yield from (urgent for urgent, _ in self.in_tokens(tokens))

    @staticmethod
    def _unless_denied(
        entry: tuple[Tier, str], tokens: Sequence[Token], labels: list[str], first: int, last: int
    ) -> Iterator[tuple[Urgent, int]]:
        (tier, label), own = entry, tokens[first : last + 1]
        if any(not token.sure and token.confidence < ASKING_CONFIDENCE for token in own):
            return
        # NO CANNOT BREATHE is the answer to "are you all right?", not a double negative.
        undeniable = label == CALL or not NEGATIVES.isdisjoint(plain(label).split())
        denials = [] if undeniable else _denials(tokens, labels, first, last)
        if not any(denial.sure for denial in denials):
            # Someone who is choking may well shake their head.
            shaken = tier is Tier.REQUEST and any(token.head_shake for token in own)
            sure = all(token.sure for token in own) and not denials and not shaken
            yield Urgent(tier, label, sure, own[0].start, own[-1].end), last


def _denials(tokens: Sequence[Token], labels: list[str], first: int, last: int) -> list[Token]:
    """NO PAIN and PAIN NO, but not PAIN NOT SLEEP, where the denial belongs to what follows."""
    before = first - 1
    while before >= 0 and labels[before] in BRIDGES:
        before -= 1
    found = []
    if before >= 0 and labels[before] in DENIALS_BEFORE and _adjoins(tokens, before):
        found.append(tokens[before])
    if last == len(tokens) - 2 and labels[-1] in DENIALS_AFTER and _adjoins(tokens, last):
        found.append(tokens[-1])
    return found


def _adjoins(tokens: Sequence[Token], at: int) -> bool:
    return tokens[at + 1].start - tokens[at].end < DENIAL_SECONDS


class UrgencyWatch:
    """Follows one draft after another, and reports each urgent sign once."""

    def __init__(self) -> None:
        self._since: dict[str, float] = {}
        """When each urgent label, as it now stands, entered the draft."""
        self._reported: list[Urgent] = []

    def follow(
        self, signs: UrgentSigns, finished: Sequence[Token], forming: Sequence[Token], now: float,
        hands_down: bool,
    ) -> list[Urgent]:  # fmt: skip
        tokens = [*finished, *forming]
        found = [(u, last) for u, last in signs.in_tokens(tokens) if not self._is_reported(u)]
        self._since = {urgent.label: self._since.get(urgent.label, now) for urgent, _ in found}
        due = []
        for urgent, last in found:
            stood = now - self._since[urgent.label]
            steady = urgent.sure and tokens[last].kind is Kind.SIGN and stood >= STEADY_SECONDS
            undeniable = hands_down or last + 1 < len(finished) or stood >= FOLLOW_SECONDS
            if (last < len(finished) or steady) and (undeniable or urgent.label == CALL):
                due.append(urgent)
        self._reported = self._reported + due if tokens else []
        return due

    def _is_reported(self, urgent: Urgent) -> bool:
        """A doubtful one is reported again when it becomes sure."""
        same = (old for old in self._reported if old.label == urgent.label and old.overlaps(urgent))
        return any(old.sure >= urgent.sure for old in same)
