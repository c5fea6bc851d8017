"""Reads a stream of signs, with spelling among them when it is given a speller."""

from collections import deque
from dataclasses import replace

from handsay.body.pose import Pose
from handsay.landmarks import WRIST
from handsay.reading.signs.encoder import Activity
from handsay.reading.signs.lattice import Lattice
from handsay.reading.signs.phrases import REPEAT_SECONDS, Evidence, Item, Phrasing
from handsay.reading.signs.recogniser import Recogniser, still_or_moving
from handsay.reading.signs.screening import Screening
from handsay.reading.signs.segments import Span, best_path
from handsay.reading.spelling.held import Held, ends_word
from handsay.reading.spelling.speller import STALL_SECONDS, Speller
from handsay.reading.spelling.words import is_glimpse, letter_token
from handsay.reading.tokens import Kind, MotionState, Reading, Token

SETTING_OFF_SECONDS = 0.3
"""Kept from before the hands are seen to move, since speed is measured late."""
DOWN_SECONDS = 0.6
"""Hands down or lost for this long settle what they signed. A briefer loss is part of the sign."""
HELD_SECONDS = 1.5
"""So do hands held still for this long. A hold inside a sign is shorter."""
ENDLESS_SECONDS = 8.0
"""A sign that is repeated for this long is finished without waiting for its end."""
RELEASE_SECONDS = 0.9
"""After such a hold, movement that is over this soon is only the hands being lowered."""
REACH_FACES = 4.5
"""A hand that goes further to the side than an arm reaches is a passer-by's."""


class SignReader:
    def __init__(self, recogniser: Recogniser, speller: Speller | None = None) -> None:
        self._recogniser, self._speller = recogniser, speller
        self._phrasing = Phrasing(recogniser, speller)
        self._reset()

    def _reset(self) -> None:
        self._recent: deque[Pose] = deque()
        self._lattice: Lattice | None = None
        self._state = MotionState.ABSENT
        self._set_off_at = self._raised_at = self._moved_at = 0.0
        self._decided: list[Span] = []
        self._letters: list[Held] = []
        self._open: list[Item] = []
        self._screening = Screening(self._recogniser.scoring.convincing)
        self._frames = 0
        self._face_seen = self._strayed = False
        self._held_up = False
        """The hands have stayed up since a sign was settled."""
        self._announced: Held | None = None
        self._completions: tuple[str, ...] = ()

    def read(self, pose: Pose, state: MotionState) -> Reading:
        tokens: list[Token] = []
        if self._recent and pose.time - self._recent[-1].time > STALL_SECONDS:
            tokens += self._settle()
            self._recent.clear()
        letters = self._speller.follow(pose, state) if self._speller else []
        self._letters += letters
        if self._follow(pose, state) or letters:
            tokens += self._revise()
        if self._lattice and self._is_over(pose.time):
            tokens += self._settle()
        return self._reading(state, tokens)

    def finish(self) -> Reading:
        """As if the hands were lowered. The reader can then start on another message."""
        letters = self._speller.flush() if self._speller else []
        self._letters += letters
        if self._frames == 1 and self._lattice and (sign := self._taught_in_photo()):
            tokens = [sign]
        elif self._speller and letters and letters[0].photo:
            tokens = list(filter(None, [self._speller.word(letters)]))
        else:
            tokens = self._settle()
        self._reset()
        return Reading(MotionState.ABSENT, tuple(tokens))

    def _taught_in_photo(self) -> Token | None:
        """Built-in signs move, but a taught one can be a still hand."""
        pose = self._recent[-1]
        strip = still_or_moving([pose])
        if not len(strip) or not self._recogniser.is_taught(strip):
            return None
        match = self._recogniser.match(strip)
        best, *others = match.ranked
        return Token(
            Kind.SIGN, best.label, pose.time, pose.time, best.confidence, match.sure, tuple(others)
        )

    def _follow(self, pose: Pose, state: MotionState) -> bool:
        """Whether the lattice grew. There is none, and no work, while the hands are at rest."""
        self._frames += 1
        self._face_seen |= pose.face_seen and not state.hands_down
        if self._lattice:
            self._strayed |= any(abs(x) > REACH_FACES for x in pose.hands[:, WRIST, 0].tolist())
        self._recent.append(pose)
        while self._recent[0].time < pose.time - SETTING_OFF_SECONDS:
            self._recent.popleft()
        setting_off = state is MotionState.MOVING or (
            not state.hands_down and self._state.hands_down
        )
        self._state = state
        if not state.hands_down:
            self._raised_at = pose.time
        if setting_off:
            self._moved_at = pose.time
        if self._lattice:
            return self._lattice.follow(pose)
        if setting_off:
            self._lattice = Lattice(self._recogniser, self._recent)
            self._set_off_at = pose.time
        elif state.hands_down:
            self._held_up = False
        return False

    def _is_over(self, now: float) -> bool:
        if now - self._raised_at > DOWN_SECONDS:
            return True
        word = self._open[-1].letters if self._open else ()
        if word and self._speller and not ends_word(word, self._speller.pause):
            return False
        return now - self._moved_at > HELD_SECONDS

    def _path(self) -> list[Span]:
        if self._lattice is None:
            return []
        in_word = bool(self._decided) and self._decided[-1].activity is Activity.SPELLING
        scoring = self._recogniser.scoring
        letters = self._letters if self._speller else None
        return best_path(self._lattice.segments, scoring, letters, in_word)

    def _revise(self) -> list[Token]:
        """Decides the spans that no later segment can reach, and finishes the tokens in them."""
        if self._lattice is None:
            self._letters.clear()
            return []
        path = self._path()
        horizon = self._recent[-1].time - self._recogniser.longest_seconds
        while len(path) > 1 and path[0].segment.end < horizon:
            self._lattice.forget(path[0].segment.end)
            self._decide(path.pop(0))
        self._phrase(path)
        frontier = path[0].segment.start if path else horizon
        # The last token to start before the frontier may still grow by a repeat or a letter.
        begun = sum(item.token.start < frontier for item in self._open)
        growing = begun > 0 and self._may_grow(self._open[begun - 1], frontier)
        tokens = self._emit(begun - growing)
        self._forget(min(self._open[0].token.start, frontier) if self._open else frontier)
        return tokens

    def _decide(self, span: Span) -> None:
        """Neighbours that are not signs merge, so that holding a letter for ever costs nothing."""
        last = self._decided[-1] if self._decided else None
        if last and last.activity is span.activity is not Activity.SIGN:
            start = self._decided.pop().segment.start
            span = replace(span, segment=replace(span.segment, start=start))
        self._decided.append(span)

    def _may_grow(self, item: Item, frontier: float) -> bool:
        if item.letters and self._speller:
            return item is not self._open[-1] or not ends_word(item.letters, self._speller.pause)
        start, end = item.token.start, item.token.end
        return end > frontier - REPEAT_SECONDS and end - start < ENDLESS_SECONDS

    def _settle(self) -> list[Token]:
        if self._lattice:
            self._lattice.close()
        self._phrase(self._path())
        if self._is_release():
            self._open = []
        self._held_up = bool(self._open) and not self._state.hands_down
        tokens = self._emit(len(self._open))
        if self._face_seen:
            tokens += self._screening.admit_attempt()
        self._lattice, self._decided, self._letters, self._completions = None, [], [], ()
        self._strayed = False
        self._recent.clear()
        return tokens

    def _is_release(self) -> bool:
        brief = self._raised_at - self._set_off_at < RELEASE_SECONDS
        return self._held_up and brief and not any(item.letters for item in self._open)

    def _phrase(self, path: list[Span]) -> None:
        last = self._screening.last
        self._open = self._phrasing.items(
            self._decided + path, self._letters, last.token if last else None
        )
        self._open = [
            replace(item, evidence=Evidence.NONE, clarity=0.0) if self._is_passing(item) else item
            for item in self._open
        ]
        word = self._open[-1].letters if self._open else ()
        self._completions = self._speller.completions(word) if word and self._speller else ()

    def _is_passing(self, item: Item) -> bool:
        """Such an item shows only if something else proves that the person is signing."""
        glimpse = bool(item.letters) and not self._face_seen and is_glimpse(item.token)
        return glimpse or (self._strayed and not item.token.sure)

    def _forget(self, time: float) -> None:
        self._decided = [span for span in self._decided if span.segment.end > time]
        self._letters = [held for held in self._letters if held.end >= time]

    def _emit(self, count: int) -> list[Token]:
        finished, self._open = self._open[:count], self._open[count:]
        spent = {held for item in finished for held in item.letters}
        self._letters = [held for held in self._letters if held not in spent]
        return self._screening.admit(finished)

    def _reading(self, state: MotionState, tokens: list[Token]) -> Reading:
        items = [] if self._is_release() else self._screening.draft(self._open)
        if not items:
            return Reading(state, tuple(tokens))
        letter = None
        if items[-1].letters and items[-1].letters[-1] is not self._announced:
            self._announced = items[-1].letters[-1]
            letter = letter_token(self._announced)
        draft = tuple(item.token for item in items)
        return Reading(state, tuple(tokens), draft, letter, self._completions)
