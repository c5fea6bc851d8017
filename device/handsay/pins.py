"""The LED, buzzer, relay and call button. One that cannot be had does not stop the others."""

import os
import warnings
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from gpiozero import RGBLED, Button, Buzzer, Device, OutputDevice, TonalBuzzer
from gpiozero.pins import Factory
from gpiozero.pins.mock import MockFactory, MockPWMPin
from gpiozero.tones import Tone

from handsay.health import Health
from handsay.settings import LightSettings

BOARD_MODEL = Path("/proc/device-tree/model")
BOUNCE_SECONDS = 0.03
TONE_HERTZ = 2400
"""Near where small piezo buzzers are loudest."""

Colour = tuple[int, int, int]
TRIAL = [((1, 0, 0), False), ((0, 1, 0), False), ((0, 0, 1), False), ((1, 1, 1), True)]
"""Shows that the wiring is right: each colour in turn, and whether to beep."""
TRIAL_STEP_SECONDS = 0.7


class ForgetfulPin(MockPWMPin):  # type: ignore[misc]
    """A mock pin whose history does not grow for ever."""

    def clear_states(self) -> None:
        super().clear_states()
        self.states: deque[object] = deque(self.states, maxlen=1000)


def has_pins() -> bool:
    on_a_pi = BOARD_MODEL.exists() and b"Raspberry Pi" in BOARD_MODEL.read_bytes()
    return on_a_pi or "GPIOZERO_PIN_FACTORY" in os.environ


def system_pins() -> Factory:
    if not has_pins():
        return MockFactory(pin_class=ForgetfulPin)
    with warnings.catch_warnings(action="ignore"):  # One for each backend that is absent.
        Device.ensure_pin_factory()
    return Device.pin_factory


class Pins:
    """Belongs to one thread. `on_call` is called on another."""

    def __init__(
        self,
        settings: LightSettings,
        on_call: Callable[[], None],
        health: Health,
        factory: Callable[[], Factory] = system_pins,
    ) -> None:
        self._settings, self._on_call = settings, on_call
        self._health, self._factory = health, factory
        self._makers = {"LED": self._led, "buzzer": self._buzzer, "call button": self._button}
        if settings.relay_pin:
            self._makers["relay"] = self._relay
        self._parts: dict[str, Any] = {}

    @property
    def whole(self) -> bool:
        return len(self._parts) == len(self._makers)

    def connect(self) -> None:
        """Opens the parts that are not open."""
        errors = {}
        for name in [name for name in self._makers if name not in self._parts]:
            try:
                self._parts[name] = self._makers[name](self._factory())
            except Exception as error:  # Each backend raises types of its own.
                errors[name] = error
        self._report(errors)

    def set(self, colour: Colour, buzzing: bool, relay: bool) -> None:
        silence, sound = (None, 0) if self._settings.passive_buzzer else (False, True)
        values = {"LED": colour, "buzzer": sound if buzzing else silence, "relay": relay}
        for name in values.keys() & self._parts.keys():
            try:
                self._parts[name].value = values[name]
            except Exception as error:
                self._close(name)
                self._report({name: error})

    def close(self) -> None:
        for name in list(self._parts):
            self._close(name)

    def _close(self, name: str) -> None:
        with suppress(Exception):
            self._parts.pop(name).close()

    def _report(self, errors: dict[str, Exception]) -> None:
        if reason := next(iter(errors.values()), None):
            self._health.failing(
                "lights",
                f"Cannot use the GPIO pins of the {', '.join(errors)} ({reason}). "
                "Is this user in the gpio group, and are the pins free?",
            )
        else:
            self._health.working("lights", "On the GPIO pins." if has_pins() else "On mock pins.")

    def _led(self, pins: Factory) -> Any:
        wired = self._settings
        colours = wired.red_pin, wired.green_pin, wired.blue_pin
        return RGBLED(*colours, active_high=not wired.common_anode, pwm=False, pin_factory=pins)

    def _buzzer(self, pins: Factory) -> Any:
        if self._settings.passive_buzzer:
            tone = Tone(frequency=TONE_HERTZ)
            return TonalBuzzer(self._settings.buzzer_pin, mid_tone=tone, pin_factory=pins)
        return Buzzer(self._settings.buzzer_pin, pin_factory=pins)

    def _relay(self, pins: Factory) -> Any:
        return OutputDevice(self._settings.relay_pin, pin_factory=pins)

    def _button(self, pins: Factory) -> Any:
        button = Button(self._settings.call_pin, bounce_time=BOUNCE_SECONDS, pin_factory=pins)
        button.when_pressed = self._on_call
        return button
