"""The LED and the buzzer, driven by events. Every sound has a colour of its own."""

import os
import time
import warnings
from collections import deque
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path

from gpiozero import RGBLED, Buzzer, Device
from gpiozero.pins import Factory
from gpiozero.pins.mock import MockFactory, MockPin

from handsay.conversation.message import Draft, Message, Recognised
from handsay.events import Events, Subscription
from handsay.health import Checkup, Health
from handsay.reading.tokens import MotionState
from handsay.settings import LightSettings
from handsay.worker import working

BOARD_MODEL = Path("/proc/device-tree/model")


class Signal(StrEnum):
    READY = "ready"
    HAND_SEEN = "hand seen"
    ACCEPTED = "accepted"
    NOT_SURE = "not sure"
    SENT = "sent"
    FAULT = "fault"


@dataclass(frozen=True)
class Lamp:
    """What the pins are set to, and what that means."""

    signal: Signal
    red: bool
    green: bool
    blue: bool
    buzzer: bool


COLOURS = {
    Signal.READY: (0, 0, 1),
    Signal.HAND_SEEN: (1, 1, 1),
    Signal.ACCEPTED: (0, 1, 0),
    Signal.NOT_SURE: (1, 1, 0),
    Signal.SENT: (0, 1, 1),
    Signal.FAULT: (1, 0, 0),
}
PULSES = {
    Signal.ACCEPTED: [(0.03, True), (0.12, False)],
    Signal.NOT_SURE: [(0.05, True), (0.07, False), (0.05, True), (0.25, False)],
    Signal.SENT: [(0.2, True), (0.6, False)],
    Signal.FAULT: [(0.6, True)],
}
"""Steps of (seconds, buzzing). Afterwards the LED goes back to ready, hand seen or fault."""


class ForgetfulPin(MockPin):  # type: ignore[misc]
    """A mock pin whose history does not grow for ever."""

    def clear_states(self) -> None:
        super().clear_states()
        self.states: deque[object] = deque(self.states, maxlen=1000)


class Lights:
    def __init__(self, settings: LightSettings, pins: Factory, events: Events) -> None:
        self._events = events
        self._quiet = settings.quiet
        self._led = RGBLED(
            *(settings.red_pin, settings.green_pin, settings.blue_pin),
            active_high=not settings.common_anode,
            pwm=False,
            pin_factory=pins,
        )
        self._buzzer = Buzzer(settings.buzzer_pin, pin_factory=pins)
        self._hand_seen = self._fault = False
        self._last_message = 0
        self._pulse = Signal.READY
        self._steps: deque[tuple[float, bool]] = deque()
        """What is left of the pulse: (when the step ends, buzzing)."""
        self._shown: tuple[Signal, bool] | None = None

    def follow(self, subscription: Subscription) -> None:
        with self._led, self._buzzer:
            while not subscription.closed:
                now = time.monotonic()
                self.show(now)
                event = subscription.next(self._steps[0][0] - now if self._steps else None)
                self.notice(event, time.monotonic())

    def notice(self, event: object, now: float) -> None:
        match event:
            case Draft(state=state):
                self._hand_seen = state is not MotionState.ABSENT
            case Recognised(token=token):
                self._start(Signal.ACCEPTED if token.sure else Signal.NOT_SURE, now)
            case Message(id=number) if number > self._last_message:  # Not one saved late.
                self._last_message = number
                self._start(Signal.SENT, now)
            case Checkup(ok=ok):
                if not ok and not self._fault:
                    self._start(Signal.FAULT, now)
                self._fault = not ok

    def show(self, now: float) -> None:
        while self._steps and self._steps[0][0] <= now:
            self._steps.popleft()
        if self._steps:
            signal, buzzing = self._pulse, self._steps[0][1] and not self._quiet
        elif self._fault:
            signal, buzzing = Signal.FAULT, False
        else:
            signal, buzzing = Signal.HAND_SEEN if self._hand_seen else Signal.READY, False
        if (signal, buzzing) != self._shown:
            self._shown = signal, buzzing
            self._led.value, self._buzzer.value = COLOURS[signal], buzzing
            red, green, blue = map(bool, self._led.value)
            lamp = Lamp(signal, red, green, blue, bool(self._buzzer.value))
            self._events.publish(lamp, standing=True)

    def _start(self, pulse: Signal, now: float) -> None:
        self._pulse = pulse
        self._steps.clear()
        for seconds, buzzing in PULSES[pulse]:
            now += seconds
            self._steps.append((now, buzzing))


@contextmanager
def shining(settings: LightSettings, events: Events, health: Health) -> Iterator[None]:
    """Keeps the lights following the events: on real pins where there are any, else on mocks."""
    lights = None
    health.working("lights", "On mock pins.")
    if _has_pins():
        try:
            with warnings.catch_warnings(action="ignore"):  # One for each backend that is absent.
                Device.ensure_pin_factory()
            lights = Lights(settings, Device.pin_factory, events)
            health.working("lights", "On the GPIO pins.")
        except Exception as error:  # Each backend raises types of its own.
            health.failing(
                "lights", f"Cannot use the GPIO pins ({error}). Is this user in the gpio group?"
            )
    lights = lights or Lights(settings, MockFactory(pin_class=ForgetfulPin), events)
    with ExitStack() as stack:
        subscription = stack.enter_context(events.subscribe())
        stack.enter_context(working("lights", lambda _: lights.follow(subscription)))
        stack.callback(subscription.close)
        yield


def _has_pins() -> bool:
    on_a_pi = BOARD_MODEL.exists() and b"Raspberry Pi" in BOARD_MODEL.read_bytes()
    return on_a_pi or "GPIOZERO_PIN_FACTORY" in os.environ
