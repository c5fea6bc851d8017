"""A transcript as SubRip or WebVTT."""

import html
import re
import textwrap

from handsay.recordings.cues import LINE_CHARACTERS, sentence_cues
from handsay.recordings.transcript import Transcript

WORD_JOINER = "\u2060"
"""Invisible. SubRip has no escapes, so this keeps a taught name from being taken for markup."""
SUBRIP_MARKUP = re.compile(r"[<{\\]|&(?=[\w#]+;)|--(?=>)")


def srt(transcript: Transcript) -> str:
    return "".join(
        f"{number}\n{_clock(cue.start, ',')} --> {_clock(cue.end, ',')}\n"
        f"{SUBRIP_MARKUP.sub(lambda mark: mark[0] + WORD_JOINER, _lines(cue.text))}\n\n"
        for number, cue in enumerate(sentence_cues(transcript, lingering=True), 1)
    )


def vtt(transcript: Transcript) -> str:
    return "WEBVTT\n\n" + "".join(
        f"{_clock(cue.start, '.')} --> {_clock(cue.end, '.')}\n"
        f"{html.escape(_lines(cue.text), quote=False)}\n\n"
        for cue in sentence_cues(transcript, lingering=True)
    )


def _lines(text: str) -> str:
    """Two even lines, if one will not do. A word keeps its mark of doubt beside it."""
    if len(text) <= LINE_CHARACTERS:
        return text
    ways = (
        textwrap.wrap(text, width, break_long_words=False, break_on_hyphens=False)
        for width in range(len(text) // 2, len(text) + 1)
    )
    return "\n".join(next(lines for lines in ways if len(lines) <= 2))


def _clock(milliseconds: int, point: str) -> str:
    minutes, rest = divmod(milliseconds, 60_000)
    return f"{minutes // 60:02}:{minutes % 60:02}:{rest // 1000:02}{point}{rest % 1000:03}"
