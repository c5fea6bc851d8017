"""What can be taught."""

import unicodedata
from collections.abc import Iterable

from handsay.errors import InputError
from handsay.landmarks import Landmarks
from handsay.recordings.recording import Recording

LONGEST_NAME = 80
LONGEST_CLIP_SECONDS = 20.0
MOST_CLIP_FRAMES = 5000
MOST_CLIPS_AT_ONCE = 5
MOST_TAKES = 20
"""For one sign, over all the times it is taught."""
MOST_SIGNS = 5000
MOST_FRAMES = 1_500_000
"""In all examples together: 14 hours at 30 a second. An export of them can still be imported."""


def sign_name(typed: str) -> str:
    """The one spelling under which a name is kept, however it was typed."""
    name = unicodedata.normalize("NFC", " ".join(typed.upper().split()))
    if len(name) > LONGEST_NAME:
        raise InputError(f"A sign's name can have {LONGEST_NAME} characters at most.")
    if any(unicodedata.category(character) in ("Cc", "Cs") for character in name):
        raise InputError(f"The name {name!a} has a character that cannot be shown.")
    if not any(map(str.isalnum, name)):
        raise InputError(f"A sign's name needs a letter or a digit, and {name!r} has none.")
    return name


def collect_take(frames: Iterable[Landmarks], origin: str) -> Recording:
    """One example. A long video is refused as soon as it passes the limit."""
    taken: list[Landmarks] = []
    for frame in frames:
        taken.append(frame)
        check_length(len(taken), frame.time - taken[0].time, origin)
    return Recording.collect(taken)


def check_length(frames: int, seconds: float, origin: str) -> None:
    if seconds > LONGEST_CLIP_SECONDS or frames > MOST_CLIP_FRAMES:
        raise InputError(
            f"{origin} is longer than {LONGEST_CLIP_SECONDS:g} seconds or "
            f"{MOST_CLIP_FRAMES:,} frames. Trim it to one sign."
        )
