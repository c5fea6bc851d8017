"""What a person taught the device."""

from dataclasses import dataclass

from handsay.recordings.recording import Recording


@dataclass(frozen=True)
class Example:
    """One take of a sign or letter. It is kept as landmarks, so it outlives model updates."""

    name: str
    """Upper case. A letter or digit of any alphabet adapts that letter; all else is a sign."""
    recording: Recording
