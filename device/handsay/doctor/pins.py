"""Blinks and beeps, for whoever is watching: software cannot tell whether an LED is wired."""

import threading
import time
from contextlib import closing
from dataclasses import replace

from handsay.doctor.finding import Finding, failed, ok, skipped
from handsay.events import Events
from handsay.health import Health
from handsay.pins import TRIAL, TRIAL_STEP_SECONDS, Pins, has_pins
from handsay.settings import LightSettings

PIN_FIX = "Check the numbers under [lights], and that no other program uses those pins."
SHOWN = "You should have seen red, green, blue, then white with a beep."


def check_pins(settings: LightSettings) -> Finding:
    if not has_pins():
        return skipped("pins", "This is not a Raspberry Pi.")
    health, pressed = Health(Events()), threading.Event()
    # The relay is left alone: it may be wired to something that summons help.
    with closing(Pins(replace(settings, relay_pin=None), pressed.set, health)) as pins:
        pins.connect()
        for colour, beeping in TRIAL:
            pins.set(colour, beeping, relay=False)
            time.sleep(TRIAL_STEP_SECONDS)
    if not (state := health.checkup().parts["lights"]).ok:
        return failed("pins", state.detail, PIN_FIX)
    button = "The call button was pressed." if pressed.is_set() else "Nobody pressed the button."
    return ok("pins", f"{SHOWN} {button}")
