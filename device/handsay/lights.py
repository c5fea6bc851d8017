"""What the LED and the buzzer say, driven by events. Every sound has a colour of its own."""

import time
from collections import deque
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from enum import StrEnum

from handsay.conversation.alert import Alerts
from handsay.conversation.message import SIGNER, Draft, Message, Recognised, Unread
from handsay.desk.switches import Controls
from handsay.events import Events, Subscription
from handsay.health import Checkup
from handsay.pins import TRIAL, TRIAL_STEP_SECONDS, Colour, Pins
from handsay.reading.tokens import MotionState
from handsay.worker import working

RECONNECT_SECONDS = 5.0
BEAT_SECONDS = 0.5
"""An emergency and a reply blink once a second: far below the rates that cause seizures."""


class Signal(StrEnum):
    READY = "ready"
    HAND_SEEN = "hand seen"
    ACCEPTED = "accepted"
    NOT_SURE = "not sure"
    SENT = "sent"
    REPLY = "reply"
    EMERGENCY = "emergency"
    PAUSED = "paused"
    FAULT = "fault"
    TRIAL = "trial"


@dataclass(frozen=True)
class Lamp:
    """Standing: what the pins are set to, and what that means."""

    signal: Signal
    red: bool
    green: bool
    blue: bool
    buzzer: bool


@dataclass(frozen=True)
class TryLamp:
    """Asks for the trial of the wiring."""


DARK = (0, 0, 0)
COLOURS = {
    Signal.READY: (0, 0, 1),
    Signal.HAND_SEEN: (1, 1, 1),
    Signal.ACCEPTED: (0, 1, 0),
    Signal.NOT_SURE: (1, 1, 0),
    Signal.SENT: (0, 1, 1),
    Signal.REPLY: (1, 0, 1),
    Signal.EMERGENCY: (1, 0, 0),
    Signal.PAUSED: DARK,
    Signal.FAULT: (1, 0, 0),
}
PULSES = {
    Signal.ACCEPTED: [(0.03, True), (0.12, False)],
    Signal.NOT_SURE: [(0.05, True), (0.07, False), (0.05, True), (0.25, False)],
    Signal.SENT: [(0.2, True), (0.6, False)],
    Signal.FAULT: [(0.6, True)],
}
"""Steps of (seconds, buzzing). Afterwards the LED goes back to what stands."""


class Lights:
    def __init__(self, pins: Pins, quiet: bool, events: Events) -> None:
        self._pins, self._quiet, self._events = pins, quiet, events
        self._standing: set[Signal] = set()
        self._pulse = Signal.READY
        self._steps: deque[tuple[float, Colour, bool]] = deque()
        """What is left of the pulse: (when the step ends, colour, buzzing)."""
        self._shown: Lamp | None = None
        self._reconnect_at = 0.0

    def follow(self, subscription: Subscription) -> None:
        while not subscription.closed:
            now = time.monotonic()
            self.notice(subscription.next(self.show(now) - now), time.monotonic())

    def notice(self, event: object, now: float) -> None:
        match event:
            case Draft(state=state):
                self._stand(Signal.HAND_SEEN, state is not MotionState.ABSENT)
            case Unread(reply=waiting):
                self._stand(Signal.REPLY, waiting)
            case Alerts():
                self._stand(Signal.EMERGENCY, event.emergency)
            case Controls(paused=paused):
                self._stand(Signal.PAUSED, paused)
            case Recognised(token=token):
                self._start(Signal.ACCEPTED if token.sure else Signal.NOT_SURE, now)
            case Message() if event.sender == SIGNER:
                self._start(Signal.SENT, now)
            case TryLamp():
                steps = ((now + n * TRIAL_STEP_SECONDS, *step) for n, step in enumerate(TRIAL, 1))
                self._pulse, self._steps = Signal.TRIAL, deque(steps)
            case Checkup(ok=ok):
                if not ok and Signal.FAULT not in self._standing:
                    self._start(Signal.FAULT, now)
                self._stand(Signal.FAULT, not ok)

    def show(self, now: float) -> float:
        """Sets the pins, and gives the time at which they next need it."""
        while self._steps and self._steps[0][0] <= now:
            self._steps.popleft()
        if not self._pins.whole and now >= self._reconnect_at:
            self._reconnect_at, self._shown = now + RECONNECT_SECONDS, None
            self._pins.connect()
        beats = now // BEAT_SECONDS
        signal, colour, buzzing = self._signal(on_beat=beats % 2 == 0)
        red, green, blue = map(bool, colour)
        if (lamp := Lamp(signal, red, green, blue, buzzing)) != self._shown:
            self._shown = lamp
            self._pins.set(colour, buzzing, relay=signal is Signal.EMERGENCY)
            self._events.publish(lamp, standing=True)
        blinking = self._standing & {Signal.EMERGENCY, Signal.REPLY}
        due = (beats + 1) * BEAT_SECONDS if blinking else now + RECONNECT_SECONDS
        return min(due, self._steps[0][0]) if self._steps else due

    def _signal(self, on_beat: bool) -> tuple[Signal, Colour, bool]:
        if Signal.EMERGENCY in self._standing:
            return Signal.EMERGENCY, COLOURS[Signal.EMERGENCY] if on_beat else DARK, on_beat
        if self._steps:
            return self._pulse, self._steps[0][1], self._steps[0][2]
        steady = (s for s in (Signal.FAULT, Signal.PAUSED, Signal.HAND_SEEN) if s in self._standing)
        signal = next(steady, Signal.READY)
        if Signal.REPLY in self._standing:
            between = COLOURS[signal] if signal is Signal.FAULT else DARK
            return Signal.REPLY, COLOURS[Signal.REPLY] if on_beat else between, False
        return signal, COLOURS[signal], False

    def _stand(self, signal: Signal, stands: bool) -> None:
        self._standing = self._standing | {signal} if stands else self._standing - {signal}

    def _start(self, pulse: Signal, now: float) -> None:
        if self._steps and self._pulse is Signal.TRIAL:
            return
        self._pulse = pulse
        self._steps.clear()
        for seconds, buzzing in PULSES[pulse]:
            now += seconds
            self._steps.append((now, COLOURS[pulse], buzzing and not self._quiet))


@contextmanager
def shining(pins: Pins, quiet: bool, events: Events) -> Iterator[None]:
    """Keeps the pins following the events."""
    lights = Lights(pins, quiet, events)
    with ExitStack() as stack:
        stack.callback(pins.close)
        pins.connect()
        subscription = stack.enter_context(events.subscribe())
        stack.enter_context(working("lights", lambda _: lights.follow(subscription)))
        stack.callback(subscription.close)
        yield
