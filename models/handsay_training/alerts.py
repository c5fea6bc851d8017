"""Measures alerts: how many urgent signs raise one, and how often nothing does."""

import statistics
from collections.abc import Sequence
from pathlib import Path

from handsay.body.body import Body
from handsay.conversation.preferences import Preferences
from handsay.conversation.urgency import UrgencyWatch, Urgent, UrgentSigns
from handsay.landmarks import Landmarks
from handsay.packs import SHIPPED, Shelf
from handsay.reading.reader import MESSAGE_SECONDS, Reader
from handsay.reading.tokens import Token
from handsay.recordings.recording import Recording
from handsay.stages import open_reader
from handsay_training.corpus import Clip
from handsay_training.signs.evaluation import EVERY_DEV, clips_in

NOT_SIGNING = ("not-signing/gestures.npz", "videos/nobody-signing")
EVERY_OTHER = 3
"""Of the signs that are not urgent, one in this many is read."""


class AlertEvaluation:
    """With the default preferences, mode and vocabulary."""

    def __init__(self, packs: Path = SHIPPED) -> None:
        self._reader: Reader = open_reader(packs=Shelf.over(packs))
        self._preferences = preferences = Preferences()
        self._listed = {*preferences.request_signs, *preferences.emergency_signs}

    def alerts_in(self, recording: Recording) -> list[tuple[Urgent, float]]:
        """Each, and the seconds from its sign's end. The hands come down at the clip's end."""
        last = float(recording.time[-1])
        after = [Landmarks(last + step / 10) for step in range(1, round(10 * MESSAGE_SECONDS) + 2)]
        signs, watch, body = UrgentSigns(self._preferences), UrgencyWatch(), Body()
        tokens: list[Token] = []
        found = []
        for landmarks in (*recording, *after):
            reading = self._reader.read(pose := body.follow(landmarks))
            tokens += reading.tokens
            due = watch.follow(signs, tokens, reading.draft, pose.time, reading.state.hands_down)
            found += [(urgent, pose.time - urgent.end) for urgent in due]
            tokens = [] if reading.ended else tokens
        self._reader.finish()
        return found

    def signs(self, urgent: bool) -> list[Clip]:
        clips = clips_in(EVERY_DEV)
        chosen = [c for c in clips if urgent == bool(self._listed & set(c.label.split("|")))]
        return chosen if urgent else chosen[::EVERY_OTHER]

    def raising(self, clips: Sequence[Clip]) -> tuple[int, int, list[float]]:
        """How many clips raise an alert at once, how many only ask first, and each one's delay."""
        found = [alerts for clip in clips if (alerts := self.alerts_in(clip.recording))]
        sure = sum(any(urgent.sure for urgent, _ in alerts) for alerts in found)
        return sure, len(found) - sure, [alerts[0][1] for alerts in found]


def alert_figures(packs: Path = SHIPPED) -> dict[str, str]:
    evaluation, figures = AlertEvaluation(packs), {}
    for urgent, name in ((True, "Urgent signs"), (False, "Other signs")):
        clips = evaluation.signs(urgent)
        sure, asked, delays = evaluation.raising(clips)
        figures[f"{name}, {len(clips)} clips: alerts at once; after asking"] = f"{sure}; {asked}"
        if urgent:
            figures["Median seconds from a sign's end"] = f"{statistics.median(delays):.2f}"
    for pattern in NOT_SIGNING:
        clips = clips_in(pattern)
        minutes = sum(clip.recording.time[-1] - clip.recording.time[0] for clip in clips) / 60
        found = [u for clip in clips for u, _ in evaluation.alerts_in(clip.recording)]
        sure = sum(urgent.sure for urgent in found)
        figures[f"`{pattern}`, {minutes:.1f} minutes: the same"] = f"{sure}; {len(found) - sure}"
    return figures
