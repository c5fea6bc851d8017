"""From the spans on the best path, and the letters held meanwhile, to tokens."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from enum import IntEnum
from functools import lru_cache
from itertools import groupby

import numpy as np

from handsay.landmarks import Floats
from handsay.reading.signs.encoder import Activity, unit
from handsay.reading.signs.glossary import Match
from handsay.reading.signs.recogniser import Recogniser
from handsay.reading.signs.segments import Segment, Span
from handsay.reading.spelling.held import Held, split_words
from handsay.reading.spelling.speller import Speller
from handsay.reading.spelling.words import GLIMPSE_CONFIDENCE
from handsay.reading.tokens import UNREAD, Kind, Token

REPEAT_SECONDS = 1.0
"""The same sign again within this long is one sign, repeated."""
REPEAT_SIMILARITY = 0.7
"""Neighbouring segments this alike are the same sign, even if each alone reads differently."""
MISCUT = 0.6
"""If the gate is this sure of a fragment or spelling, any likeness to a sign is chance."""
LONE_LETTER_SECONDS = 0.6
"""A lone letter, or an unclear pair, this near to a sign must last this long."""
LETTER_SLACK_SECONDS = 0.1
"""A letter may fall this far outside a span of spelling, since cuts are not exact."""
REMEMBERED_MATCHES = 64
"""The draft's signs are named again at every cut, and most have not changed."""


class Evidence(IntEnum):
    """That the person is signing, and not just moving their hands."""

    NONE = 0
    PLAUSIBLE = 1
    CONVINCING = 2


@dataclass(frozen=True)
class Item:
    token: Token
    evidence: Evidence
    sign: Segment | None = None
    """With its embedding averaged over repeats. Repeats that differ lower its confidence."""
    letters: Sequence[Held] = ()
    clarity: float = 0.0
    """Of a sign: the chance that it is one known sign, in the vocabulary or outside it."""

    @property
    def quick(self) -> bool:
        return self.sign is not None and self.sign.haste > 0.5


def repeats(earlier: Item, later: Item) -> bool:
    if earlier.sign is None or later.sign is None:
        return False
    same = earlier.token.label == later.token.label != UNREAD
    alike = float(unit(look(earlier.sign)) @ unit(look(later.sign))) > REPEAT_SIMILARITY
    return (same or alike) and later.token.start - earlier.token.end < REPEAT_SECONDS


def look(sign: Segment) -> Floats:
    assert sign.embedding is not None
    return sign.embedding


class Phrasing:
    def __init__(self, recogniser: Recogniser, speller: Speller | None) -> None:
        self._recogniser, self._speller = recogniser, speller
        self._match = lru_cache(REMEMBERED_MATCHES)(self._match_afresh)
        self._words: dict[tuple[str, tuple[Held, ...]], Token | None] = {}

    def items(
        self, spans: Sequence[Span], letters: Sequence[Held], before: Token | None = None
    ) -> list[Item]:
        """`before` is the message's last finished token."""
        items = self._in_order(spans, letters, before.label if before else "")
        if not (before and before.sure) and not any(item.token.sure for item in items):
            return items
        return [
            self._named(item.sign, item.evidence, signing=True) if item.sign else item
            for item in items
        ]

    def _in_order(self, spans: Sequence[Span], letters: Sequence[Held], after: str) -> list[Item]:
        signs = [span.segment for span in spans if span.activity is Activity.SIGN]
        spelled = [span.segment for span in spans if span.activity is Activity.SPELLING]
        found: list[tuple[float, Segment | Held]] = [(sign.start, sign) for sign in signs]
        found += [(_middle(held), held) for held in letters if not _within(held, signs, 0)]
        found.sort(key=lambda entry: entry[0])
        known, self._words = self._words, {}
        items: list[Item] = []
        for _, group in groupby((entry for _, entry in found), type):
            run = list(group)
            for sign in (self._sign(entry) for entry in run if isinstance(entry, Segment)):
                if items and repeats(items[-1], sign):
                    sign = self._joined(items.pop(), sign)
                items.append(sign)
            for word in _words([entry for entry in run if isinstance(entry, Held)], spelled, signs):
                key = (items[-1].token.label if items else after, word)
                assert self._speller
                token = known[key] if key in known else self._speller.word(word, key[0])
                self._words[key] = token
                if token:
                    items.append(Item(token, _word_evidence(token), letters=word))
        return items

    def _sign(self, sign: Segment) -> Item:
        scoring = self._recogniser.scoring
        miscut = sign.chances[Activity.FRAGMENT] + sign.chances[Activity.SPELLING] > MISCUT
        plausible = not miscut and scoring.as_sign(sign) >= scoring.plausible
        return self._named(sign, Evidence.PLAUSIBLE if plausible else Evidence.NONE)

    def _joined(self, earlier: Item, later: Item) -> Item:
        first, second = earlier.sign, later.sign
        assert first
        assert second
        share = second.weight / (first.weight + second.weight)
        both = replace(
            first,
            end=second.end,
            weight=first.weight + second.weight,
            chances=min(first, second, key=lambda sign: sign.haste).chances,
            embedding=look(first) + np.float32(share) * (look(second) - look(first)),
            both_hands=max(first.both_hands, second.both_hands),
        )
        return self._named(both, max(earlier.evidence, later.evidence))

    def _match_afresh(self, look: bytes, both_hands: float, signing: bool, haste: float) -> Match:
        embedding = np.frombuffer(look, np.float32)
        return self._recogniser.glossary.match(embedding, both_hands, signing, haste)

    def _named(self, sign: Segment, evidence: Evidence, signing: bool = False) -> Item:
        match = self._match(look(sign).tobytes(), sign.both_hands, signing, sign.haste)
        best, *others = match.ranked
        sure = match.sure and evidence is not Evidence.NONE
        token = Token(
            Kind.SIGN, best.label, sign.start, sign.end, best.confidence, sure, tuple(others)
        )
        if not match.readable:
            token = replace(token, label=UNREAD, confidence=0.0, alternatives=match.ranked[:4])
        clarity = match.clarity if evidence else 0.0
        return Item(token, Evidence.CONVINCING if sure else evidence, sign, clarity=clarity)


def _word_evidence(word: Token) -> Evidence:
    if word.confidence < GLIMPSE_CONFIDENCE:
        return Evidence.PLAUSIBLE if len(set(word.label)) > 2 else Evidence.NONE
    return Evidence.CONVINCING if word.sure or len(set(word.label)) > 1 else Evidence.PLAUSIBLE


def _words(
    letters: Sequence[Held], spelled: Sequence[Segment], signs: Sequence[Segment]
) -> Iterator[tuple[Held, ...]]:
    """Each word from its first letter in a span of spelling to its last."""
    for word in split_words(letters):
        inside = [i for i, held in enumerate(word) if _within(held, spelled, LETTER_SLACK_SECONDS)]
        if inside and not _leaked(kept := word[inside[0] : inside[-1] + 1], spelled, signs):
            yield tuple(kept)


def _leaked(word: Sequence[Held], spelled: Sequence[Segment], signs: Sequence[Segment]) -> bool:
    """Whether it is only the hand getting ready for a sign, or lingering after it."""
    if len(word) > 2 or sum(held.sure for held in word) == 2:
        return False
    near = [one for one in spelled if _within(word[0], [one], LONE_LETTER_SECONDS)]
    brief = sum(one.end - one.start for one in near) < LONE_LETTER_SECONDS
    return brief and _within(word[0], signs, LONE_LETTER_SECONDS)


def _middle(held: Held) -> float:
    return (held.start + held.end) / 2


def _within(held: Held, segments: Sequence[Segment], slack: float) -> bool:
    return any(one.start - slack <= _middle(held) <= one.end + slack for one in segments)
