"""Decides where each reading goes: to a lesson, to a control or into the conversation."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field, replace

from handsay.body.pose import Pose
from handsay.conversation.alarm import Alarm
from handsay.conversation.alert import CALL
from handsay.conversation.conversation import Conversation
from handsay.conversation.exchange import Exchange
from handsay.conversation.history import History
from handsay.conversation.message import Recognised
from handsay.conversation.preferences import Action, Preferring
from handsay.conversation.visits import Visits
from handsay.desk.alerting import Alerting
from handsay.desk.framing import FramingWatch
from handsay.desk.lesson import Keep, Lesson, Step
from handsay.desk.picking import Picking
from handsay.desk.switches import Switches
from handsay.desk.trail import Trail
from handsay.errors import ConflictError
from handsay.events import Events
from handsay.preview import View
from handsay.reading.example import Example
from handsay.reading.signs.vocabulary import plain
from handsay.reading.tokens import Kind, Mode, MotionState, Reading, Token
from handsay.supply import Stages

REPLY_SECONDS = 1.5
"""A sure sign that starts this long after a reply appeared shows that the signer has seen it."""
SPELLING_SECONDS = 15.0
"""Spelling that a sign switched on ends with its message, or after this long with hands down."""


@dataclass(eq=False)
class Desk:
    """Belongs to the frame loop. Nothing in it waits."""

    stages: Stages
    conversation: Conversation
    exchange: Exchange
    history: History
    alarm: Alarm
    visits: Visits
    switches: Switches
    preferring: Preferring
    events: Events
    keep_example: Callable[[Example], object]
    """Saves on another thread."""
    _trail: Trail = field(default_factory=Trail)
    _now: float = 0.0
    _no_reply_at: float = 0.0
    _spelling_until: float | None = None

    def __post_init__(self) -> None:
        self.lesson = Lesson(self._trail, self.events)
        self._framing = FramingWatch(self.events)
        self._alerting = Alerting(self.alarm, self.preferring)
        self._picking = Picking(self.conversation, self.alarm, self.choose)

    def attend(self, view: View, pose: Pose, reading: Reading) -> None:
        self._now = pose.time
        self._trail.add(pose.time, view.landmarks)
        self._framing.follow(view, pose.time)
        self.lesson.follow(reading, pose.time)
        if self._picking.follow(pose, reading.state):
            self.stages.finish()
            # The countdown runs, so that a signer who cannot lower the hand need not.
            reading = Reading(MotionState.RESTING)
        self._converse(Reading(reading.state) if self.lesson.running else reading)
        self._watch_for_urgency(reading)
        self.conversation.yield_numbers(bool(self.alarm.questions()))
        if self.conversation.due:
            self.perform(Action.SEND)
        self._keep_time(reading.state)
        self.conversation.show()

    def perform(self, action: Action, sign: Token | None = None) -> None:
        """By a tap, or by the `sign` that is bound to it."""
        conversation = self.conversation
        if sign is None and action in (Action.UNDO, Action.CLEAR, Action.SEND, Action.QUESTION):
            self._settle()
        match action:
            case Action.UNDO if not conversation.tokens:
                self.exchange.retract()
            case Action.UNDO | Action.CLEAR:
                self._alerting.take_back(conversation.drop(1 if action is Action.UNDO else None))
            case Action.SEND:
                self._alerting.follow(conversation.tokens, Reading(MotionState.ABSENT), self._now)
                conversation.send()
                self._end_spelling()
            case Action.QUESTION if not conversation.tokens:
                self.exchange.signed("?")
            case Action.QUESTION:
                conversation.toggle_question()
            case Action.SEEN:
                self.exchange.seen(self.history.last_id)
            case Action.MODE:
                self.switches.use_mode(Mode.LETTERS)
                self._spelling_until = self._now + SPELLING_SECONDS
            case Action.PAUSE:
                self.switches.pause(not self.switches.current.paused, sign.label if sign else None)
            case Action.REMEMBER if not self.visits.kiosk:  # A kiosk wants the PIN for it.
                self.keep_example(self.correction())

    def use_mode(self, mode: Mode) -> None:
        self._spelling_until, self.switches.usual_mode = None, mode
        self.switches.use_mode(mode)

    def pause(self, paused: bool) -> None:
        self._settle()
        self.lesson.end()
        self.switches.pause(paused)

    def choose(self, start: float, label: str) -> None:
        self._alerting.take_back([self.conversation.choose(start, label)], but=label)

    def correction(self) -> Example:
        """The sign that the signer has just corrected, as an example. It is given once."""
        token = self.conversation.corrected
        if not token or token.kind is not Kind.SIGN:
            raise ConflictError("There is no corrected sign to remember.")
        if (clip := self._trail.clip(token.start, token.end)) is None:
            raise ConflictError("That sign was too long ago. Teach it with a lesson.")
        self.conversation.corrected = None
        return Example(token.label, clip)

    def start_lesson(self, name: str, keep: Keep) -> None:
        if self.switches.current.paused:
            raise ConflictError("The camera is paused. Switch it on to teach a sign.")
        self.perform(Action.SEND)
        self.lesson.start(name, keep)

    def end_lesson(self) -> None:
        self.stages.finish()
        self.lesson.end()

    def end_visit(self) -> None:
        """What was signed but not yet sent still reaches the caregivers."""
        if not self.visits.kiosk:
            raise ConflictError("Only a kiosk has visits.")
        self.perform(Action.SEND)
        self.conversation.drop()
        self.conversation.show()
        self.lesson.end()
        self._trail.clear()
        self.use_mode(self.stages.first_mode)
        self.visits.end()
        self.exchange.recount()

    def _converse(self, reading: Reading) -> None:
        conversation, paused = self.conversation, self.switches.current.paused
        forming = tuple(token for token in reading.draft if not (paused or self._bound(token)))
        shown = Reading(MotionState.ABSENT) if paused else replace(reading, draft=forming)
        conversation.follow(shown, self._now)
        if reading.letter and not paused:
            self.events.publish(Recognised(reading.letter))
        for token in reading.tokens:
            self._hear(token)

    def _watch_for_urgency(self, reading: Reading) -> None:
        lesson, follow = self.lesson.progress, self._alerting.follow
        if lesson.step is Step.TRYING:  # Only the sign that is being tried out is a rehearsal.
            others = [t for t in reading.tokens if t.sure and plain(t.label) != plain(lesson.name)]
            follow(others, Reading(MotionState.ABSENT), self._now)
        elif self.switches.current.paused:
            follow(reading.tokens, reading, self._now, lambda urgent: urgent.label == CALL)
        elif not self.lesson.running:
            calls = [token for token in reading.tokens if self._bound(token) is Action.CALL]
            follow([*self.conversation.tokens, *calls], reading, self._now)

    def _hear(self, token: Token) -> None:
        action = self._bound(token)
        if self.switches.current.paused and action is not Action.PAUSE:
            return
        self.events.publish(Recognised(token))
        if action:
            with suppress(ConflictError):  # Nothing to undo or remember.
                self.perform(action, token)
            return
        self.conversation.add(token)
        if token.sure and self.exchange.unread and token.start > self._no_reply_at + REPLY_SECONDS:
            self.perform(Action.SEEN)

    def _bound(self, token: Token) -> Action | None:
        """A doubtful sign works no control."""
        if token.sure and token.kind is Kind.SIGN:
            for sign, action in self.preferring.current.bindings.items():
                if plain(sign) == plain(token.label):
                    return action
            if token.label == self.switches.current.waking_sign:
                return Action.PAUSE
        return None

    def _settle(self) -> None:
        """Finishes the signs that are forming. They raise no alert yet, in case this is an undo."""
        reading = self.stages.finish()
        if not self.lesson.running:
            self._converse(reading)

    def _keep_time(self, state: MotionState) -> None:
        if not self.exchange.unread:
            self._no_reply_at = self._now
        if self._spelling_until is not None:
            if not state.hands_down:
                self._spelling_until = self._now + SPELLING_SECONDS
            elif self._now > self._spelling_until:
                self._end_spelling()
        if self.visits.has_left(self._framing.latest.present, self.switches.current.camera_on):
            self.end_visit()
        self.history.publish_overdue()
        self.alarm.tick()
        self.switches.kept.tick()

    def _end_spelling(self) -> None:
        if self._spelling_until is not None:
            self.use_mode(self.switches.usual_mode)
