"""The signer's side, through the API."""

from dataclasses import replace

import numpy as np
import pytest

from appliance.footage import circling, spelled
from appliance.rig import PIN
from appliance.running import eventually
from handsay.conversation.conversation import LONGEST_MESSAGE_TOKENS
from handsay.desk.fingers import fingers_up
from handsay.desk.framing import Framing, Hint, framing_of
from handsay.landmarks import Landmarks
from handsay.preview import View
from handsay.reading.tokens import Kind, MotionState, Token
from handsay_training.corpus import load_clips
from reading.puppet import frame, hand


def bind(rig, **bindings):
    rig.box.pin.reset(PIN)
    rig.desk.do("PATCH", "/api/preferences", PIN, bindings=bindings)


def hold_up(rig, shape, seconds=1.2):
    script = rig.scripted()
    for state, length in ((MotionState.MOVING, 0.3), (MotionState.HOLDING, seconds)):
        script.state = state
        rig.play(frame(at, hand(0.8, 0.8, shape)) for at in np.arange(0, length, 0.1).tolist())
    script.state = MotionState.ABSENT
    rig.wait(0.2)


def teach(rig, name, pin="", **options):
    rig.desk.post("/api/lesson", pin, name=name, **options)
    for take in range(3):
        lesson = rig.desk.state("lesson")
        assert (lesson["step"], lesson["take"]) == ("countdown", take + 1)
        rig.wait(3.1)
        rig.play(circling(take))
    eventually(lambda: rig.desk.state("lesson")["step"] == "trying")


def test_spelling_is_sent_after_a_visible_countdown(rig):
    events = rig.desk.events()
    rig.play(spelled("HI"))
    rig.wait(3)
    counting = next(data for name, data in events if name == "draft" and data["send_in"])
    assert counting["send_in"] == pytest.approx(2, abs=0.2)
    assert rig.desk.texts() == ["Hi."]


def test_signing_that_never_pauses_is_sent_in_parts(rig):
    rig.sign(*["BOOK"] * (LONGEST_MESSAGE_TOKENS + 3))
    rig.wait(2.1)
    assert [len(sent["tokens"]) for sent in rig.desk.messages()] == [LONGEST_MESSAGE_TOKENS, 3]


def test_doubt_waits_longer_and_is_then_sent_as_a_doubt(rig):
    rig.sign("WANT", "WATER?WINE?TEA?MILK")
    assert rig.desk.state("draft")["choice"]["labels"] == ["WATER", "WINE", "TEA"]
    rig.wait(5)
    assert rig.desk.texts() == []
    rig.wait(1.2)
    assert "water(?)" in rig.desk.texts()[0]


def test_tap_settles_a_doubt_but_only_to_what_was_offered(rig):
    rig.sign("WATER?WINE?TEA")
    start = rig.desk.state("draft")["choice"]["start"]
    for wrong in ({"start": start, "label": "BEER"}, {"start": start + 1, "label": "TEA"}):
        assert rig.desk.ask("POST", "/api/controls/choose", wrong).status == 409
    rig.desk.post("/api/controls/choose", start=start, label="TEA")
    rig.wait(2.1)
    assert rig.desk.texts() == ["Tea."]


@pytest.mark.parametrize(
    ("shape", "seconds", "text"),
    [("D", 1.2, "Water."), ("V", 1.2, "Wine."), ("W", 1.2, "Tea."), ("V", 0.4, "Water(?).")],
)
def test_fingers_held_up_pick_a_choice(rig, shape, seconds, text):
    rig.sign("WATER?WINE?TEA")
    hold_up(rig, shape, seconds)
    rig.wait(6.1)
    assert rig.desk.texts() == [text]


def test_fingers_are_counted_on_real_hands(datasets):
    digits = load_clips("digits/dev.npz")
    counts = np.array([fingers_up(np.nanmax(clip.recording.hands[0], 0)) or 0 for clip in digits])
    labels = np.array([clip.label for clip in digits], int)
    wanted = np.isin(labels, (1, 2, 3))
    assert (counts == labels)[wanted].mean() > 0.95
    assert (counts[~wanted & (labels != 6)] == 0).mean() > 0.95  # ASL's 6 is a hearing 3.


def test_undo_drops_a_sign_and_then_retracts_the_message(rig):
    phone = rig.pair()
    rig.sign("ME", "TIRED", "BOOK")
    rig.desk.post("/api/controls/undo")
    rig.desk.post("/api/controls/send")
    events = phone.events()
    next(events)
    rig.desk.post("/api/controls/undo")
    changed = next(data for name, data in events if name == "changed")
    assert (changed["text"], changed["retracted"]) == ("I am tired.", True)
    assert rig.desk.ask("POST", "/api/controls/undo").status == 409
    rig.restart()
    assert phone.messages() == [changed]


def test_undo_does_not_reach_an_old_message(rig):
    rig.desk.post("/api/messages", text="Good night")
    rig.now += 600
    assert rig.desk.ask("POST", "/api/controls/undo").status == 409


def test_send_and_clear_take_in_a_sign_that_is_still_forming(rig):
    script = rig.scripted()
    script.state = MotionState.MOVING
    for label, action in (("BOOK", "clear"), ("TEA", "send")):
        script.draft = (Token(Kind.SIGN, label, rig.now, rig.now, 0.9, True),)
        rig.desk.post(f"/api/controls/{action}")
    assert rig.desk.texts() == ["Tea."]


def test_bound_signs_work_the_controls_and_stay_out_of_the_text(rig):
    bind(rig, wrong="undo", question="question", finish="send", cancel="clear")
    rig.sign("BOOK", "CANCEL", "YOU", "TIRED", "CAT", "WRONG", "QUESTION", "FINISH", lower=False)
    assert rig.desk.texts() == ["Are you tired?"]
    rig.sign("FINISH?DONE")
    assert rig.desk.state("draft")["text"].endswith("(?).")


def test_mode_sign_spells_one_message(rig):
    bind(rig, fingerspell="mode")
    rig.sign("FINGERSPELL")
    assert rig.desk.state("controls")["mode"] == "letters"
    eventually(lambda: rig.box.pipeline.ask(lambda desk: desk.stages.mode) == "letters")
    rig.play(spelled("HI"))
    rig.wait(3)
    assert (rig.desk.texts(), rig.desk.state("controls")["mode"]) == (["Hi."], "auto")


def test_pause_switches_the_camera_off_across_a_restart(rig):
    rig.desk.post("/api/controls/pause", paused=True)
    rig.restart()
    assert not rig.box.switches.camera_wanted.is_set()
    rig.play(spelled("HI"))
    assert np.isnan(rig.box.preview.after(None, 0).landmarks.head).all()
    rig.wait(3)
    assert (rig.desk.texts(), rig.desk.state("lamp")["signal"]) == ([], "paused")
    rig.desk.post("/api/controls/pause", paused=False)
    rig.play(spelled("HI"))
    rig.wait(3)
    assert rig.desk.texts() == ["Hi."]


def test_pause_by_sign_hears_only_that_sign_and_the_call_sign(rig):
    bind(rig, quiet="pause", bell="call")
    rig.sign("QUIET", "BOOK", "HELP", "BELL")
    rig.wait(3)
    assert (rig.desk.texts(), rig.desk.alerts()) == ([], [("CALL", "open")])
    rig.sign("QUIET", "BOOK")
    rig.wait(3)
    assert rig.desk.texts() == ["Book."]


def test_reply_waits_until_it_is_seen_and_each_side_learns_of_it(rig):
    phone = rig.pair("Nurse")
    asked = rig.desk.post("/api/messages", text="Lunch?")
    phone.post("/api/messages/seen", upto=asked["id"])
    phone.post("/api/messages", text="At noon")
    rig.box.history.published()
    rig.restart()
    eventually(lambda: rig.desk.state("lamp")["signal"] == "reply")
    rig.wait(2)
    rig.sign("OK")
    eventually(lambda: rig.desk.state("lamp")["signal"] != "reply")
    seen = [(message["name"], message["seen_by"]) for message in phone.messages()]
    assert seen == [("", ["Nurse"]), ("Nurse", ["signer"])]


def test_lesson_teaches_a_call_sign_and_sends_nothing_meanwhile(rig):
    teach(rig, "My bell", action="call")
    rig.play(circling(7))
    assert [token["label"] for token in rig.desk.state("lesson")["heard"]] == ["MY BELL"]
    rig.wait(3)
    assert (rig.desk.texts(), rig.desk.alerts()) == ([], [])
    rig.desk.do("DELETE", "/api/lesson")
    rig.restart()
    rig.play(circling(8))
    rig.wait(3)
    assert (rig.desk.texts(), rig.desk.alerts()) == ([], [("CALL", "open")])


def test_other_urgent_signs_still_alert_during_a_try_out(rig):
    teach(rig, "Help")
    rig.sign("HELP", "CHOKE")
    assert rig.desk.alerts() == [("CHOKE", "open")]


@pytest.mark.parametrize(("shape", "alerts"), [("D", [("CHOKE", "open")]), ("V", [])])
def test_fingers_answer_an_alerts_question(rig, shape, alerts):
    rig.sign("CHOKE?THROAT")
    hold_up(rig, shape)
    assert rig.desk.alerts() == alerts


def test_forgetting_a_lesson_keeps_the_signs_earlier_examples(rig):
    teach(rig, "Anna")
    rig.desk.do("DELETE", "/api/lesson")
    rig.desk.post("/api/lesson", name="Anna")
    for take in range(3):
        rig.wait(3.1)
        rig.play(circling(10 + take))
    eventually(lambda: rig.box.examples.takes() == {"ANNA": 6})
    rig.desk.do("DELETE", "/api/lesson", forget=True)
    assert rig.box.examples.takes() == {"ANNA": 3}


def test_lesson_that_is_left_alone_ends_so_that_signs_are_heard_again(rig):
    rig.desk.post("/api/lesson", name="Anna")
    rig.wait(24)
    assert rig.desk.state("lesson")["step"] == "failed"
    rig.sign("HELP")
    assert rig.desk.alerts() == [("HELP", "open")]


def test_remembered_correction_is_read_next_time(rig):
    script, start = rig.scripted(), rig.now
    script.state = MotionState.MOVING
    rig.play(circling())
    rig.sign("BOOK?KETTLE", lower=False)
    doubt = replace(rig.box.pipeline.ask(lambda desk: desk.conversation.drop())[0], start=start)
    script.tokens = (replace(doubt, start=start + 0.4, end=start + 2.2),)
    rig.wait(0.1)
    assert rig.desk.ask("POST", "/api/controls/remember").status == 409
    choice = rig.desk.state("draft")["choice"]
    rig.desk.post("/api/controls/choose", start=choice["start"], label="KETTLE")
    rig.desk.post("/api/controls/remember")
    rig.restart()
    rig.play(circling(3))
    rig.wait(7)
    assert rig.desk.messages()[-1]["tokens"][0]["label"] == "KETTLE"


@pytest.mark.parametrize(
    ("level", "landmarks", "framing"),
    [
        (120, Landmarks(0), Framing(False, None)),
        (15, Landmarks(0), Framing(False, Hint.DARK)),
        (120, frame(0, hand(0.8, 1)), Framing(True, None)),
        (120, frame(0, head=np.array([0.6, 0.3, 0.05], np.float32)), Framing(True, Hint.FAR)),
        (120, frame(0, hand(3.5, 1)), Framing(True, Hint.EDGE)),
        (120, frame(0, hand(0.8, 1), head=np.full(3, np.nan)), Framing(True, Hint.NO_FACE)),
    ],
)
def test_framing_says_what_would_help(level, landmarks, framing):
    assert framing_of(View(np.full((480, 640, 3), level, np.uint8), landmarks)) == framing
