"""Blinks and beeps, for whoever is watching: software cannot tell whether an LED is wired."""

import threading
import time
from contextlib import closing
from dataclasses import replace

from handsay.doctor.finding import Finding, failed, ok, skipped
from handsay.events import Events
from handsay.health import Health
from handsay.pins import Pins, has_pins
from handsay.settings import LightSettings

PIN_FIX = "Check the numbers under [lights], and that no other program uses those pins."
STEP_SECONDS = 0.7
STEPS = [((1, 0, 0), False), ((0, 1, 0), False), ((0, 0, 1), False), ((1, 1, 1), True)]
"""A colour, and whether to beep."""


def check_pins(settings: LightSettings) -> Finding:
    if not has_pins():
        return skipped("pins", "This is not a Raspberry Pi.")
    health, pressed = Health(Events()), threading.Event()
    # The relay is left alone: it may be wired to something that summons help.
    with closing(Pins(replace(settings, relay_pin=None), pressed.set, health)) as pins:
        pins.connect()
        for colour, beeping in STEPS:
            pins.set(colour, beeping, relay=False)
            time.sleep(STEP_SECONDS)
    if not (state := health.checkup().parts["lights"]).ok:
        return failed("pins", state.detail, PIN_FIX)
    button = "The call button was pressed." if pressed.is_set() else "Nobody pressed the button."
    return ok("pins", f"You should have seen red, green, blue, then white with a beep. {button}")
