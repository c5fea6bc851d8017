import sqlite3
from contextlib import closing

import pytest
from gpiozero import Device
from hypothesis import given
from hypothesis import strategies as st

from appliance.rig import PIN
from appliance.running import eventually
from handsay.conversation.preferences import Preferences
from handsay.conversation.urgency import UrgencyWatch, UrgentSigns
from handsay.reading.tokens import Alternative, Kind, MotionState, Token
from handsay.settings import LightSettings, Settings
from handsay_training.alerts import AlertEvaluation
from handsay_training.corpus import load_clips

SIGNS = UrgentSigns(Preferences())


def signed(line):
    """A doubt ends in ?, and a head shake in ~."""
    return [
        Token(Kind.SIGN, word.strip("?~"), at, at + 0.8, 0.5, "?" not in word, (), "~" in word)
        for at, word in enumerate(line.split())
    ]


def raised(tokens):
    """As the draft grows sign by sign, and the hands then come down."""
    watch, found = UrgencyWatch(), []
    for count in range(1, len(tokens) + 1):
        found += watch.follow(SIGNS, tokens[:count], (), tokens[count - 1].end, hands_down=False)
    found += watch.follow(SIGNS, tokens, (), tokens[-1].end + 0.2, hands_down=True)
    return [urgent.label + ("" if urgent.sure else "?") for urgent in found]


@pytest.mark.parametrize(
    ("line", "alerts"),
    [
        ("ME PAIN", ["PAIN"]),
        ("NO PAIN", []),
        ("PAIN NONE", []),
        ("ME NOT NEED HELP", []),
        ("NOT EMERGENCY", []),
        ("PAIN NOT SLEEP", ["PAIN"]),
        ("NO SLEEP PAIN", ["PAIN"]),
        ("HELP NOT BREATHE", ["HELP", "NOT BREATHE"]),
        ("ME CANNOT BREATHE", ["CANNOT BREATHE"]),
        ("NO CANNOT BREATHE", ["CANNOT BREATHE"]),
        ("CANNOT BREATHE NO", ["CANNOT BREATHE"]),
        ("BREATHE NOT", ["BREATHE NOT"]),
        ("NO? PAIN", ["PAIN?"]),
        ("HELP?", ["HELP?"]),
        ("PAIN~", ["PAIN?"]),
        ("CHOKE~", ["CHOKE"]),
        ("ME WANT BOOK", []),
    ],
)
def test_denied_signs_are_no_alarm_and_doubtful_ones_are_questions(line, alerts):
    assert raised(signed(line)) == alerts


def test_urgent_runner_up_of_a_doubtful_sign_is_a_question():
    rivals = Alternative("CHOKE", 0.3), Alternative("HELP", 0.02)
    assert raised([Token(Kind.SIGN, "THROAT", 0, 1, 0.4, False, rivals)]) == ["CHOKE?"]


@given(st.lists(st.sampled_from(["HELP", "BOOK", "ME", "CHOKE", "NEED"]), min_size=1, max_size=8))
def test_each_undenied_urgent_sign_is_reported_once(words):
    assert raised(signed(" ".join(words))) == [word for word in words if word in ("HELP", "CHOKE")]


@pytest.mark.parametrize(
    ("text", "labels"),
    [
        ("No, help!", ["HELP"]),
        ("no pain", []),
        ("It doesn’t hurt", []),
        ("not very sick", []),
        ("I can’t breathe", ["CAN'T BREATHE"]),
    ],
)
def test_typed_words_count_too(text, labels):
    assert [urgent.label for urgent in SIGNS.in_text(text)] == labels


def test_alert_does_not_wait_for_the_sentence_or_for_a_final_token(rig):
    script = rig.scripted()
    script.state = MotionState.MOVING
    script.draft = (Token(Kind.SIGN, "CHOKE", rig.now, rig.now + 1, 0.9, True),)
    rig.wait(1.7)
    assert (rig.desk.alerts(), rig.desk.texts()) == ([("CHOKE", "open")], [])
    rig.desk.post("/api/controls/send")
    assert [alert["count"] for alert in rig.desk.state("alerts")["alerts"]] == [1]


def test_repeats_are_joined(rig):
    rig.sign("HELP", "HELP")
    rig.wait(3)
    rig.sign("HELP")
    (alert,) = rig.desk.state("alerts")["alerts"]
    assert (alert["tier"], alert["count"], alert["possible"]) == ("request", 3, False)


def test_doubtful_sign_asks_the_signer_and_goes_out_as_possible_after_ten_seconds(rig):
    phone = rig.pair()
    rig.sign("CHOKE?THROAT")
    rig.wait(9)
    assert (rig.desk.alerts(), phone.alerts()) == ([("CHOKE", "asking")], [])
    rig.wait(1.2)
    (alert,) = phone.state("alerts")["alerts"]
    assert (alert["state"], alert["possible"]) == ("open", True)


@pytest.mark.parametrize("how", ["tap", "sign", "choice"])
@pytest.mark.parametrize("yes", [True, False])
def test_signer_answers_the_question(rig, how, yes):
    phone = rig.pair()
    rig.sign("CHOKE?THROAT")
    if how == "tap":
        rig.desk.post("/api/alerts/1/answer", yes=yes)
    elif how == "sign":
        rig.wait(1)
        rig.sign("YES" if yes else "NO")
    else:
        draft = rig.desk.state("draft")
        assert draft["choice"] is None  # Its numbers would clash with the question's.
        start = draft["tokens"][0]["start"]
        rig.desk.post("/api/controls/choose", start=start, label="CHOKE" if yes else "THROAT")
    rig.wait(11)
    alerts = [(a["state"], a["possible"]) for a in phone.state("alerts")["alerts"]]
    assert alerts == ([("open", False)] if yes else [])


def test_no_that_begins_a_sentence_is_no_answer(rig):
    rig.sign("CHOKE?THROAT")
    rig.wait(1)
    rig.sign("NO", "AIR")
    rig.wait(10)
    assert rig.desk.alerts() == [("CHOKE", "open")]


def test_undo_withdraws_only_what_that_sign_raised(rig):
    rig.sign("HELP")
    rig.wait(2.2)
    rig.sign("NO", "HELP")
    rig.desk.post("/api/controls/undo")
    assert rig.desk.alerts() == [("HELP", "open")]


def test_misread_emergency_that_is_undone_at_once_does_not_sound(rig):
    script = rig.scripted()
    script.state = MotionState.MOVING
    script.draft = (Token(Kind.SIGN, "CHOKE", rig.now, rig.now + 1, 0.9, True),)
    rig.wait(0.5)
    rig.desk.post("/api/controls/undo")
    rig.wait(3)
    assert rig.desk.alerts() == []


def test_tile_is_as_urgent_as_its_owner_made_it(rig):
    for level in (0, 8):
        rig.desk.post("/api/messages", text=f"My pain is {level} out of 10.")
    assert rig.desk.alerts() == [("My pain is 8 out of 10.", "open")]


def test_undo_takes_back_a_request_but_not_an_emergency(rig):
    rig.sign("HELP", "CHOKE")
    rig.wait(2.2)
    rig.desk.post("/api/controls/undo")
    rig.box.alarm.published()
    assert rig.desk.alerts() == [("HELP", "cancelled"), ("CHOKE", "open")]


def test_call_button_sounds_and_closes_the_relay_until_acknowledged_across_a_restart(rigs):
    rig = rigs(settings=Settings(lights=LightSettings(relay_pin=25, quiet=True)))
    phone, pins = rig.pair("Nurse"), Device.pin_factory
    pins.pin(24).drive_low()
    pins.pin(24).drive_high()
    eventually(lambda: pins.pin(25).state)
    rig.restart()
    eventually(lambda: pins.pin(25).state and pins.pin(23).state)
    assert phone.alerts() == [("CALL", "open")]
    assert rig.desk.ask("POST", "/api/alerts/1/acknowledge").status == 403
    phone.post("/api/alerts/1/acknowledge")
    eventually(lambda: not pins.pin(25).state and not pins.pin(23).state)
    assert rig.desk.state("alerts")["alerts"][0]["acknowledged_by"] == "Nurse"
    rig.restart()
    assert phone.alerts() == []


def test_question_that_a_restart_cuts_short_goes_out_as_possible(rig):
    rig.sign("CHOKE?THROAT")
    rig.restart()
    (alert,) = rig.desk.state("alerts")["alerts"]
    assert (alert["state"], alert["possible"]) == ("open", True)


def test_call_arrives_unsaved_when_the_disk_fails_and_is_saved_later(rig):
    phone, path = rig.pair(), rig.folder / "handsay.sqlite3"
    with closing(sqlite3.connect(path)) as other:
        other.execute("BEGIN IMMEDIATE")
        rig.desk.post("/api/controls/call")
        assert [alert["saved"] for alert in phone.state("alerts")["alerts"]] == [False]
    eventually(lambda: phone.state("alerts")["alerts"][0]["saved"])


def test_tiers_are_edited_and_kept(rig):
    rig.box.pin.reset(PIN)
    rig.desk.do("PATCH", "/api/preferences", PIN, emergency_signs=[" fall  down"], request_signs=[])
    rig.restart()
    rig.sign("HELP", "FALL", "DOWN")
    assert rig.desk.alerts() == [("FALL DOWN", "open")]


def test_flood_of_requests_does_not_push_out_an_emergency(rig):
    rig.desk.post("/api/controls/call")
    for number in range(60):
        rig.desk.post("/api/messages", text=f"Need {number}", alert="request")
    alerts = rig.desk.alerts()
    assert (len(alerts), alerts[0], alerts[-1][0]) == (50, ("CALL", "open"), "Need 59")


def test_strangers_urgent_signs_raise_alerts_and_gestures_do_not(datasets):
    evaluation = AlertEvaluation()
    urgent = evaluation.signs(urgent=True)
    at_once, after_asking, _ = evaluation.raising(urgent)
    assert at_once + after_asking >= 0.7 * len(urgent)
    assert evaluation.raising(load_clips("not-signing/gestures.npz"))[0] == 0
