"""Turns a run of beats into letters, each committed once."""

import math
from collections import deque
from dataclasses import dataclass, field

import numpy as np

from handsay.landmarks import FINGERTIPS, Floats
from handsay.reading.spelling.alphabet import Alphabet
from handsay.reading.spelling.held import Held, Pause
from handsay.reading.spelling.rhythm import Beat
from handsay.reading.spelling.shapes import normalised, softmax, symbol_prior
from handsay.reading.spelling.ticks import TICK_SECONDS

SWING = 0.25
"""A hold begins when the chance of one rises this much, and ends when it falls as much."""
LEAST_FRESH = 0.3
"""A hold less likely than this to be a new letter is not committed."""
CLEAR_SECONDS = 0.2
"""A clear letter is committed after this long, if it has not ended sooner."""
DOUBTFUL_SECONDS = 0.7
"""A doubtful one, or one that may begin a stroke, is given this long to settle."""
DROPOUT_SECONDS = 0.15
"""A hand that comes back this soon with the same letter never left."""
FLICK_PALMS = 0.3
"""A fingertip that strays this far from where it is held is moving on purpose."""
SURE_OF_HOLD = 0.995


@dataclass
class _Hold:
    valley: float
    """The lowest chance of a hold since the one before."""
    peak: float = 0.0
    beats: list[Beat] = field(default_factory=list)
    committed: bool = False


class HoldFinder:
    def __init__(self, alphabet: Alphabet, digits_only: bool) -> None:
        self._alphabet = alphabet
        self._reweigh = symbol_prior(alphabet, digits_only) / symbol_prior(alphabet, False)
        self._allowed = alphabet.among(alphabet.digits + ("" if digits_only else alphabet.letters))
        self._strokes = () if digits_only else alphabet.strokes
        self._begins_stroke = alphabet.among("".join(s.drawn_with for s in self._strokes))
        self._moving = alphabet.among(alphabet.moving)
        self._hold: _Hold | None = None
        self._valley = 0.0
        self._drawing = False
        self._last: Floats | None = None
        """The evidence of the last letter, while a hold could be more of it."""
        self._tips: deque[Floats] = deque(maxlen=round(1 / TICK_SECONDS))
        """The fingertips since the last letter was committed."""
        self._released = self._now = -math.inf
        self._away_seconds = 0.0

    @property
    def pause(self) -> Pause:
        """The time since a letter was last held. It stops growing while a new one forms."""
        forming = self._hold and not self._hold.committed
        end = self._hold.beats[0].time if self._hold and forming else self._now
        return Pause(self._released, max(end, self._released), self._away_seconds)

    def follow(self, beat: Beat) -> list[Held]:
        self._now = beat.time
        self._tips.append(beat.points[FINGERTIPS, :2])
        letters = self._follow_strokes(beat)
        if self._hold and beat.held < self._hold.peak - SWING and not self._drawing:
            letters += self.release()
            self._valley = beat.held
        if self._hold is None:
            self._valley = min(self._valley, beat.held)
            if beat.held < self._valley + SWING:
                return letters
            self._hold = _Hold(self._valley)
        hold = self._hold
        hold.peak = max(hold.peak, beat.held)
        if not hold.committed:
            hold.beats = [*hold.beats[-round(DOUBTFUL_SECONDS / TICK_SECONDS) - 1 :], beat]
            if self._is_ripe(hold):
                letters += self._commit(hold)
        if hold.committed:
            self._released, self._away_seconds = beat.time, 0.0
        return letters

    def release(self) -> list[Held]:
        """Ends the hold in progress."""
        hold = self._hold
        letters = self._commit(hold) if hold and not hold.committed else []
        self._hold, self._drawing = None, False
        return letters

    def wait(self, time: float, away_seconds: float) -> None:
        """Time passes with no hand raised."""
        self._now = time
        self._away_seconds += away_seconds
        self._valley = 0.0
        if self._away_seconds >= DROPOUT_SECONDS:
            self._last = None

    def photo(self, time: float, evidence: Floats, no_letter: float) -> Held:
        return self._letter(time, time, evidence, 1 - no_letter, photo=True)

    def _follow_strokes(self, beat: Beat) -> list[Held]:
        if not self._strokes:
            return []
        chance = float(beat.drawn.max())
        was_drawing = self._drawing
        self._drawing = chance > (0.1 if was_drawing else 0.6)
        if was_drawing or not self._drawing:
            return []
        stroke = self._strokes[int(beat.drawn.argmax())]
        hold, letters = self._hold or _Hold(0, beats=[beat]), []
        shape = normalised(self._alphabet.among(stroke.drawn_with).astype(np.float32))
        if not hold.committed and self._evidence(hold) @ (shape > 0) < 0.2:
            letters, hold = self.release(), _Hold(0, beats=[beat])
        evidence = 0.96 * self._alphabet.among(stroke.letter) + 0.04 * shape
        start = beat.time if hold.committed else hold.beats[0].time
        letters.append(self._letter(start, beat.time, evidence, SURE_OF_HOLD, drawn=True))
        hold.committed, self._hold, self._last = True, hold, beat.evidence
        return letters

    def _is_ripe(self, hold: _Hold) -> bool:
        seconds = hold.beats[-1].time - hold.beats[0].time
        if seconds < CLEAR_SECONDS or hold.peak < 0.5:
            return False
        evidence = self._evidence(hold)
        clear = evidence.max() >= self._alphabet.sure_above and hold.peak > 0.9
        return seconds >= DOUBTFUL_SECONDS or (clear and evidence @ self._begins_stroke < 0.5)

    def _evidence(self, hold: _Hold) -> Floats:
        """An average, so that a long hold counts for no more than a short one."""
        weights = normalised(np.array([beat.held for beat in hold.beats], np.float32) ** 3)
        return softmax(weights @ np.log([beat.evidence for beat in hold.beats]))

    def _commit(self, hold: _Hold) -> list[Held]:
        evidence = self._evidence(hold)
        alike = 0.0 if self._last is None else float(np.sqrt(evidence * self._last).sum()) ** 2
        # Only a clear break tells a double letter from one letter that wavered.
        unbroken = max(hold.valley / hold.peak, float(evidence @ self._moving))
        fresh = min(hold.peak, SURE_OF_HOLD) * (1 - unbroken * alike)
        if fresh < LEAST_FRESH:
            hold.committed = hold.peak >= 0.5
            return []
        steady = self._is_steady(hold, repeated=alike > 0.5)
        start, end = hold.beats[0].time, hold.beats[-1].time
        letter = self._letter(start, end, evidence, fresh, steady=steady)
        hold.committed, self._last = True, evidence
        self._released, self._away_seconds = end, 0.0
        self._tips.clear()
        return [letter]

    def _is_steady(self, hold: _Hold, repeated: bool) -> bool:
        held = np.array([beat.points[FINGERTIPS, :2] for beat in hold.beats])
        tips = np.array(self._tips) if repeated else held
        return bool(np.linalg.norm(tips - held.mean(axis=0), axis=-1).max() < FLICK_PALMS)

    def _letter(
        self, start: float, end: float, evidence: Floats, fresh: float, **marks: bool
    ) -> Held:
        evidence = normalised((evidence * self._reweigh).astype(np.float32))
        best = int((evidence * self._allowed).argmax())
        confidence = float(evidence[best]) * fresh
        pause = Pause(self._released, max(start, self._released), self._away_seconds)
        sure = confidence >= self._alphabet.sure_above
        label = self._alphabet.symbols[best]
        return Held(start, end, evidence, label, confidence, sure, pause, fresh, **marks)
