from dataclasses import replace

import pytest
from gpiozero import Device
from gpiozero.pins.mock import MockFactory

from appliance.running import PATIENCE_SECONDS
from handsay.conversation.message import Draft, Message, Recognised
from handsay.health import Checkup
from handsay.lights import Lamp, Lights, Signal, shining
from handsay.reading.tokens import Kind, MotionState, Token
from handsay.settings import LightSettings

LETTER = Token(Kind.SPELLED, "A", 0, 1, 0.9, True)
BLUE, WHITE, GREEN, YELLOW = (0, 0, 1), (1, 1, 1), (0, 1, 0), (1, 1, 0)
CYAN, RED = (0, 1, 1), (1, 0, 0)
PINS = LightSettings(red_pin=5, green_pin=6, blue_pin=13, buzzer_pin=19)


def performed(box, settings, *events):
    """The colours on the pins in turn, and how many beeps there were, in the next two seconds."""
    pins = MockFactory()
    pins.reset()
    lights, colours = Lights(settings, pins, box.events), []
    for event in events:
        lights.notice(event, 0.0)
    for step in range(200):
        lights.show(step / 100)
        colour = tuple(pins.pin(number).state for number in (5, 6, 13))
        colours += [colour] * (colours[-1:] != [colour])
    return colours, sum(change.state for change in pins.pin(19).states)


@pytest.mark.parametrize("quiet", [False, True])
@pytest.mark.parametrize(
    ("events", "colours", "beeps"),
    [
        ([], [BLUE], 0),
        ([Draft(MotionState.HOLDING)], [WHITE], 0),
        ([Draft(MotionState.HOLDING), Recognised(LETTER)], [GREEN, WHITE], 1),
        ([Recognised(replace(LETTER, sure=False))], [YELLOW, BLUE], 2),
        ([Message(1, "signer", "Hi.", 0.0)], [CYAN, BLUE], 1),
        ([Checkup(False, {}, 0, 0), Draft(MotionState.HOLDING)], [RED], 1),
    ],
)
def test_each_signal_has_its_colour_and_sound(box, events, colours, beeps, quiet):
    assert performed(box, replace(PINS, quiet=quiet), *events) == (colours, 0 if quiet else beeps)


def test_common_anode_led_is_lit_by_low_pins(box):
    assert performed(box, replace(PINS, common_anode=True)) == ([(1, 1, 0)], 0)


def test_pins_that_cannot_be_used_are_a_fault_that_the_lamp_still_shows(box, monkeypatch):
    monkeypatch.setenv("GPIOZERO_PIN_FACTORY", "absent")
    monkeypatch.setattr(Device, "pin_factory", None)
    with box.events.subscribe() as subscription, shining(LightSettings(), box.events, box.health):
        while event := subscription.next(PATIENCE_SECONDS):
            if event == Lamp(Signal.FAULT, red=True, green=False, blue=False, buzzer=False):
                break
    assert event
    assert "GPIO" in box.health.checkup().parts["lights"].detail
