"""A transcript cut into lengths that can be read on a screen."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from handsay.language.lexicon import roles_of
from handsay.language.sentence import compose
from handsay.reading.tokens import UNREAD, Token
from handsay.recordings.transcript import Transcript

LINE_CHARACTERS = 42
LONGEST_CUE_SECONDS = 7.0
SHORTEST_CUE_SECONDS = 1.0
CHARACTERS_A_SECOND = 15.0
"""A cue stays up for this reading speed, unless the next is due."""
DAY_SECONDS = 86_400


@dataclass(frozen=True)
class Cue:
    start: int
    end: int
    """Milliseconds, after `start`. Cues in one list do not overlap."""
    text: str


def sentence_cues(transcript: Transcript, lingering: bool) -> list[Cue]:
    """`lingering` cues stay long enough to be read. Others end with their signing."""
    spans = []
    for message in transcript.messages:
        for tokens, text in _parts(message, transcript.language):
            start, end = tokens[0].start, max(token.end for token in tokens)
            to_read = max(SHORTEST_CUE_SECONDS, len(text) / CHARACTERS_A_SECOND)
            spans.append((start, max(end, start + to_read) if lingering else end, text))
    return in_turn(spans, transcript)


def in_turn(spans: Sequence[tuple[float, float, str]], transcript: Transcript) -> list[Cue]:
    """A recording whose clock is negative, or the calendar's, is timed from its first frame."""
    origin = 0.0 if 0 <= transcript.start < DAY_SECONDS else transcript.start
    starts = [-1]
    for start, _, _ in spans:
        starts.append(max(round(1000 * (start - origin)), starts[-1] + 1))
    cues = []
    for number, (_, seconds, text) in enumerate(spans, 1):
        end = max(round(1000 * (seconds - origin)), starts[number] + 1)
        cues.append(Cue(starts[number], min([end, *starts[number + 1 : number + 2]]), text))
    return cues


def _parts(message: Sequence[Token], language: str) -> Iterator[tuple[Sequence[Token], str]]:
    """A message that is too long is cut at its best pause, and so on until each part fits."""
    waiting = [message]
    while waiting:
        tokens = waiting.pop()
        alone, brief = len(tokens) == 1, tokens[-1].end - tokens[0].start <= LONGEST_CUE_SECONDS
        if alone or brief:
            text = compose(tokens, language)
            if alone or len(text) <= 2 * LINE_CHARACTERS:
                yield tokens, text
                continue
        cut = _best_cut(tokens)
        waiting += tokens[cut:], tokens[:cut]


def _best_cut(tokens: Sequence[Token]) -> int:
    """Parted from its NOT, a verb would say the opposite. An unread sign may be that NOT."""
    binding = [t.label == UNREAD or "negation" in roles_of(t.label.lower()) for t in tokens]
    merits = []
    for cut, (before, after) in enumerate(pairwise(tokens), 1):
        bound = binding[cut - 1] or binding[cut] or (before.head_shake and after.head_shake)
        evenness = min(cut, len(tokens) - cut) / len(tokens)
        merits.append((not bound, max(after.start - before.end, 0) + evenness, cut))
    return max(merits)[-1]
