from dataclasses import replace

import pytest
from gpiozero import OutputDevice
from gpiozero.pins.mock import MockFactory, MockPWMPin

from handsay.conversation.alert import Alert, Alerts, AlertState, Tier
from handsay.conversation.message import Draft, Message, Recognised, Unread
from handsay.desk.switches import Controls
from handsay.health import Checkup
from handsay.lights import RECONNECT_SECONDS, Lights, TryLamp
from handsay.pins import Pins
from handsay.reading.tokens import Kind, Mode, MotionState, Token
from handsay.settings import LightSettings

LETTER = Token(Kind.SPELLED, "A", 0, 1, 0.9, True)
EMERGENCY = Alerts((Alert(1, Tier.EMERGENCY, "CALL", AlertState.OPEN, 0.0),))
FAULT = Checkup(False, {}, 0, 0)
BLUE, WHITE, GREEN, YELLOW = (0, 0, 1), (1, 1, 1), (0, 1, 0), (1, 1, 0)
CYAN, RED, PURPLE, DARK = (0, 1, 1), (1, 0, 0), (1, 0, 1), (0, 0, 0)
PINS = LightSettings(red_pin=5, green_pin=6, blue_pin=13, buzzer_pin=19)


@pytest.fixture
def pins():
    factory = MockFactory(pin_class=MockPWMPin)
    factory.reset()
    yield factory
    factory.reset()


@pytest.fixture
def performed(box, pins):
    def perform(settings, *events):
        """The colours on the pins in turn, and how many beeps there were, in two seconds."""
        wiring = Pins(settings, print, box.health, lambda: pins)
        lights, colours = Lights(wiring, settings.quiet, box.events), []
        for event in events:
            lights.notice(event, 0.0)
        for step in range(200):
            lights.show(step / 100)
            colour = tuple(pins.pin(number).state for number in (5, 6, 13))
            colours += [colour] * (colours[-1:] != [colour])
        return colours, sum(bool(change.state) for change in pins.pin(19).states)

    return perform


@pytest.mark.parametrize("quiet", [False, True])
@pytest.mark.parametrize(
    ("events", "colours", "beeps"),
    [
        ([], [BLUE], 0),
        ([Draft(MotionState.HOLDING)], [WHITE], 0),
        ([Draft(MotionState.HOLDING), Recognised(LETTER)], [GREEN, WHITE], 1),
        ([Recognised(replace(LETTER, sure=False))], [YELLOW, BLUE], 2),
        ([Message(1, "signer", "Hi.", 0.0)], [CYAN, BLUE], 1),
        ([Message(1, "caregiver", "Hi.", 0.0), Unread(True)], [PURPLE, DARK] * 2, 0),
        ([Controls(Mode.AUTO, paused=True)], [DARK], 0),
        ([FAULT, Draft(MotionState.HOLDING)], [RED], 1),
        ([FAULT, Unread(True)], [RED, PURPLE, RED], 1),
    ],
)
def test_each_signal_has_its_colour_and_sound(performed, events, colours, beeps, quiet):
    assert performed(replace(PINS, quiet=quiet), *events) == (colours, 0 if quiet else beeps)


@pytest.mark.parametrize("passive", [False, True])
def test_emergency_outranks_everything_even_quiet(performed, pins, passive):
    settings = replace(PINS, quiet=True, passive_buzzer=passive)
    assert performed(settings, EMERGENCY, FAULT, Unread(True)) == ([RED, DARK] * 2, 2)


def test_trial_shows_each_colour_and_beeps_even_when_quiet(performed, monkeypatch):
    monkeypatch.setattr("handsay.lights.TRIAL_STEP_SECONDS", 0.3)
    shown = performed(replace(PINS, quiet=True), TryLamp(), Recognised(LETTER))
    assert shown == ([RED, GREEN, BLUE, WHITE, BLUE], 1)


def test_common_anode_led_is_lit_by_low_pins(performed):
    assert performed(replace(PINS, common_anode=True)) == ([(1, 1, 0)], 0)


def test_busy_pin_leaves_the_call_button_working_and_is_taken_when_it_is_free(box, pins):
    calls = []
    lights = Lights(
        Pins(PINS, lambda: calls.append(1), box.health, lambda: pins), False, box.events
    )
    with OutputDevice(PINS.red_pin, pin_factory=pins):
        lights.show(0.0)
        pins.pin(PINS.call_pin).drive_low()
        assert calls == [1]
        assert "GPIO pins of the LED" in box.health.checkup().parts["lights"].detail
    lights.show(RECONNECT_SECONDS)
    assert box.health.checkup().ok
    assert pins.pin(PINS.blue_pin).state


def test_box_with_no_gpio_at_all_says_so_and_still_shows_its_lamp(rigs, monkeypatch):
    monkeypatch.setenv("GPIOZERO_PIN_FACTORY", "absent")
    monkeypatch.setattr("gpiozero.Device.pin_factory", None)
    rig = rigs()
    assert "GPIO" in rig.desk.do("GET", "/api/health")["parts"]["lights"]["detail"]
    assert any(name == "lamp" and data["signal"] == "fault" for name, data in rig.desk.events())
