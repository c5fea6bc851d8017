"""Turns a run of beats into letters, each committed once."""

import math
from collections import deque
from dataclasses import dataclass, field, replace

import numpy as np

from handsay.landmarks import FINGERTIPS, Floats
from handsay.reading.handshape import centred, hand_size
from handsay.reading.spelling.alphabet import Alphabet
from handsay.reading.spelling.held import Held, Pause
from handsay.reading.spelling.rhythm import Beat
from handsay.reading.spelling.shapes import normalised, softmax
from handsay.reading.spelling.ticks import TICK_SECONDS

LEAST_SWING, SWING_SHARE = 0.05, 0.2
"""A hold begins when the chance of one rises, and ends when it falls, by this plus this share."""
LEAST_FRESH = 0.5
"""A hold less likely than this to be a new letter is not committed, only mentioned as faint."""
MOST_FRESH = 0.995
CLEAR_SECONDS = 0.2
"""A clear letter is committed after this long, if it has not ended sooner."""
DOUBTFUL_SECONDS = 0.7
"""A doubtful one, or one that may begin a stroke, is given this long to settle."""
DROPOUT_SECONDS = 0.15
"""A hand that comes back this soon with the same letter never left."""
FLICK_PALMS = 0.35
"""A fingertip that strays this far from where it is held is moving on purpose."""
LEAST_STROKE, CERTAIN_STROKE = 0.35, 0.95
"""The chances at which a stroke is considered, and at which it is committed without waiting."""
REPEAT_PALMS = 0.12
"""A double letter moves the fingers at least this far. Less is a hand settling."""
REPEAT_SECONDS = 0.14
"""And starts at least this long after the first of the two did."""
TRAIL_SECONDS = 1.5
SHAPELESS_FRESH, PASSING_FRESH = 0.25, 0.85
"""What is left of a hold's chance when it looks like no letter; and if it is brief, mid-word."""
FAINT_KEPT = 2


@dataclass
class _Hold:
    valley: float
    """The lowest chance of a hold since the letter before."""
    peak: float = 0.0
    beats: deque[Beat] = field(
        default_factory=lambda: deque(maxlen=round(DOUBTFUL_SECONDS / TICK_SECONDS) + 2)
    )
    committed: bool = False
    drawn: bool = False

    def _weights(self) -> Floats:
        return normalised(np.array([beat.held for beat in self.beats], np.float32) ** 3 + 1e-9)

    def evidence(self) -> Floats:
        """An average, so that a long hold counts for no more than a short one."""
        return softmax(self._weights() @ np.log([beat.evidence for beat in self.beats]))

    def presence(self, shapeless: float = SHAPELESS_FRESH) -> float:
        """The chance that it is a letter at all."""
        no_letter = float(self._weights() @ [beat.no_letter for beat in self.beats])
        return self.peak * (1 - (1 - shapeless) * no_letter**2)

    def hands(self) -> Floats:
        """The hand where it was most surely held."""
        surest = max(beat.held for beat in self.beats)
        return np.array([beat.hand for beat in self.beats if beat.held >= 0.8 * surest])

    def span(self) -> tuple[float, float]:
        """Without the edges, where the hand was still arriving or already leaving."""
        times = [beat.time for beat in self.beats if beat.held >= self.peak / 2]
        return (times[0], times[-1]) if times else (self.beats[-1].time,) * 2


class HoldFinder:
    def __init__(self, alphabet: Alphabet, digits_only: bool) -> None:
        self._alphabet = alphabet
        self._allowed = alphabet.among(alphabet.digits + ("" if digits_only else alphabet.letters))
        self._strokes = () if digits_only else alphabet.strokes
        self._begins_stroke = alphabet.among("".join(s.drawn_with for s in self._strokes))
        self._moving = alphabet.among(alphabet.moving)
        self._hold: _Hold | None = None
        self._dip = self._valley = 0.0
        """The lowest chance of a hold since the last hold of any strength, and the last letter."""
        self._stroke: Beat | None = None
        """The likeliest moment so far of a stroke that is not yet committed."""
        self._last: Floats | None = None
        """The evidence of the last letter, while a hold could be more of it."""
        self._faint: deque[Held] = deque(maxlen=FAINT_KEPT)
        self._trail: deque[Floats] = deque(maxlen=round(TRAIL_SECONDS / TICK_SECONDS))
        """The hand since the last letter was committed."""
        self._began = self._released = self._now = -math.inf
        self._away_seconds = 0.0

    @property
    def pause(self) -> Pause:
        """The time since a letter was last held. It stops growing while a new one forms."""
        hold = self._hold
        forming = hold and not hold.committed and hold.presence() >= LEAST_FRESH
        return self._pause_until(hold.span()[0] if hold and forming else self._now)

    def follow(self, beat: Beat) -> list[Held]:
        self._now = beat.time
        self._trail.append(beat.hand)
        letters = self._follow_strokes(beat)
        hold = self._hold
        if hold and beat.held < hold.peak * (1 - SWING_SHARE) - LEAST_SWING and not self._stroke:
            letters += self._end_hold()
            hold, self._dip = None, beat.held
        if hold is None:
            self._dip, self._valley = min(self._dip, beat.held), min(self._valley, beat.held)
            if beat.held * (1 - SWING_SHARE) - LEAST_SWING < self._dip:
                return letters
            hold = self._hold = _Hold(self._valley)
        hold.peak = max(hold.peak, beat.held)
        if not hold.committed:
            hold.beats.append(beat)
            if self._is_ripe(hold):
                letters += self._commit(hold)
        if hold.committed:
            self._released, self._away_seconds, self._valley = beat.time, 0.0, 1.0
        return letters

    def release(self) -> list[Held]:
        """The hand has gone."""
        letters = self._commit_stroke() + self._end_hold()
        self._dip = self._valley = 0.0
        return letters

    def wait(self, time: float, away_seconds: float) -> None:
        """Time passes with no hand raised."""
        self._now = time
        self._away_seconds += away_seconds
        if self._away_seconds >= DROPOUT_SECONDS:
            self._last = None
            self._faint.clear()

    def photo(self, time: float, evidence: Floats, no_letter: float) -> Held:
        return replace(self._letter(time, time, evidence, 1 - no_letter), photo=True)

    def _end_hold(self) -> list[Held]:
        hold, self._hold = self._hold, None
        return self._commit(hold) if hold and not hold.committed else []

    def _follow_strokes(self, beat: Beat) -> list[Held]:
        chance = float(beat.drawn.max()) if self._strokes else 0.0
        peak = float(self._stroke.drawn.max()) if self._stroke else 0.0
        if chance >= max(peak, LEAST_STROKE) and not (self._hold and self._hold.drawn):
            self._stroke = beat
        return self._commit_stroke() if chance >= CERTAIN_STROKE or chance < peak / 2 else []

    def _commit_stroke(self) -> list[Held]:
        """The stroke takes over the hold in progress, even one that is committed already."""
        beat, self._stroke = self._stroke, None
        if beat is None:
            return []
        hold = self._hold or _Hold(0, beat.held, deque([beat]))
        drawn = self._alphabet.among(self._strokes[int(beat.drawn.argmax())].letter)
        share = np.interp(beat.drawn.max(), [LEAST_STROKE, 0.7, 1], [0.8, 0.985, 0.999])
        evidence = share * drawn + (1 - share) * hold.evidence()
        letter = self._letter(
            min(hold.span()[0], beat.time), self._now, evidence, max(hold.peak, LEAST_FRESH)
        )
        self._hold, hold.committed, hold.drawn = hold, True, True
        return [self._announced(replace(letter, drawn=True), beat.evidence)]

    def _is_ripe(self, hold: _Hold) -> bool:
        start, end = hold.span()
        if end - start < CLEAR_SECONDS or self._stroke or hold.presence() < LEAST_FRESH:
            return False
        evidence = hold.evidence()
        clear = evidence.max() >= self._alphabet.sure_above and hold.presence() > 0.9
        return end - start >= DOUBTFUL_SECONDS or bool(
            clear and evidence @ self._begins_stroke < 0.5
        )

    def _commit(self, hold: _Hold) -> list[Held]:
        evidence = hold.evidence()
        alike = 0.0 if self._last is None else float(np.sqrt(evidence * self._last).sum()) ** 2
        presence, trail = hold.presence(), np.array(self._trail or hold.hands())
        start, end = hold.span()
        broken = 1 - self._unbroken(hold, evidence, trail)

        def fresh(presence: float) -> float:
            # Squared, because a wrong double is worse than one left to the word list.
            return (1 - alike) * presence + alike * (presence * broken) ** 2

        letter = self._letter(start, end, evidence, fresh(presence))
        hold.committed = presence >= LEAST_FRESH
        if letter.fresh < LEAST_FRESH:
            brief = end - start < DOUBTFUL_SECONDS - 2 * TICK_SECONDS
            self._mention(
                replace(letter, fresh=fresh(hold.presence(PASSING_FRESH))) if brief else letter
            )
            return []
        held = centred(hold.hands())[:, FINGERTIPS, :2]
        tips = centred(trail)[:, FINGERTIPS, :2] if alike > 0.5 else held
        strays = np.linalg.norm(tips - held.mean(axis=0), axis=-1).max()
        return [self._announced(replace(letter, steady=bool(strays < FLICK_PALMS)), evidence)]

    def _mention(self, faint: Held) -> None:
        """Pieces of one wavering hold count once."""
        if self._faint and self._faint[-1].label == faint.label:
            faint = max(self._faint.pop(), faint, key=lambda piece: piece.fresh)
        self._faint.append(faint)

    def _unbroken(self, hold: _Hold, evidence: Floats, trail: Floats) -> float:
        """If it has the last letter's shape, the chance that it is more of that and no double."""
        travel = np.ptp(trail[:, FINGERTIPS, :2].mean(axis=1), axis=0) / hand_size(trail).mean()
        dropout = 0 < self._away_seconds < DROPOUT_SECONDS
        if (
            dropout
            or np.hypot(*travel) < REPEAT_PALMS
            or hold.span()[0] - self._began < REPEAT_SECONDS
        ):
            return 0.98
        return max(min(hold.valley / hold.peak, 1), float(evidence @ self._moving))

    def _announced(self, letter: Held, shape: Floats) -> Held:
        letter = replace(letter, faint=tuple(self._faint))
        self._last, self._began, self._released = shape, letter.start, letter.end
        self._away_seconds, self._valley = 0.0, 1.0
        self._faint.clear()
        self._trail.clear()
        return letter

    def _pause_until(self, time: float) -> Pause:
        return Pause(self._released, max(time, self._released), self._away_seconds)

    def _letter(self, start: float, end: float, evidence: Floats, fresh: float) -> Held:
        best, fresh = int((evidence * self._allowed).argmax()), min(fresh, MOST_FRESH)
        confidence = float(evidence[best]) * fresh
        sure = confidence >= self._alphabet.sure_above
        label, pause = self._alphabet.symbols[best], self._pause_until(start)
        return Held(start, end, evidence.astype(np.float32), label, confidence, sure, pause, fresh)
