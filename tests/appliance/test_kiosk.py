import pytest

from appliance.rig import PIN
from handsay.conversation.history import History
from handsay.conversation.retention import DAY_SECONDS, Retention
from handsay.store.messages import MessageTable


def all_that_a_desk_can_get(desk):
    paths = "?after=0", "?q=p", "?before=99", "/export", "/export?format=csv"
    events = []
    for name, data in desk.events(Last_Event_ID="0"):
        if name == "health" and any(seen == "draft" for seen, _ in events):
            break
        events += [(name, data)] * (name != "preferences")
    return str([events, *(desk.ask("GET", f"/api/messages{path}").text for path in paths)]).lower()


@pytest.mark.parametrize("ending", ["leaves", "finishes", "restart"])
def test_next_visitor_is_given_nothing_of_the_last(kiosk, ending):
    phone = kiosk.pair()
    kiosk.sign("ME", "PREGNANT", "PAIN")
    kiosk.wait(2.2)
    phone.post("/api/messages", text="Room nine")
    assert all(word in all_that_a_desk_can_get(kiosk.desk) for word in ("pregnant", "pain", "nine"))
    kiosk.sign("DIABETES")
    if ending == "leaves":
        kiosk.wait(4.5, face=False)
    elif ending == "finishes":
        kiosk.desk.post("/api/controls/finish")
    else:
        kiosk.restart()
    phone.post("/api/messages/seen", upto=9)
    given = all_that_a_desk_can_get(kiosk.desk)
    assert [word for word in ("pregnant", "pain", "nine", "diabetes") if word in given] == []
    assert kiosk.desk.ask("POST", "/api/controls/undo").status == 409
    assert "Room nine" in phone.texts()
    assert phone.alerts() == [("PAIN", "open")]


def test_late_reply_does_not_reach_the_next_visitor(kiosk):
    phone = kiosk.pair()
    kiosk.desk.post("/api/messages", text="My results?")
    late = {"text": "Positive", "visit": phone.state("visit")["number"]}
    kiosk.desk.post("/api/controls/finish")
    assert phone.ask("POST", "/api/messages", {"text": "Positive"}).status == 409
    kiosk.desk.post("/api/messages", text="Hello")
    assert phone.ask("POST", "/api/messages", late).status == 409
    assert phone.ask("POST", "/api/messages", {"text": "Positive"}).status == 409
    phone.post("/api/messages", text="Yes?", visit=phone.state("visit")["number"])
    assert kiosk.desk.texts() == ["Hello", "Yes?"]


def test_emergency_outlasts_its_visit_but_its_words_do_not(kiosk):
    phone = kiosk.pair()
    kiosk.sign("CHOKE?THROAT")
    kiosk.wait(4.5, face=False)
    kiosk.sign("NO")
    assert (phone.alerts(), kiosk.desk.alerts()) == ([("CHOKE", "open")], [("CALL", "open")])
    assert kiosk.desk.texts() == []


def test_visit_lasts_while_the_screen_is_used_with_the_camera_off(kiosk):
    kiosk.wait(1)
    kiosk.desk.post("/api/messages", text="Hello")
    kiosk.desk.post("/api/controls/pause", paused=True)
    for _ in range(2):
        kiosk.wait(20, face=False)
        kiosk.desk.post("/api/controls/stay")
    assert kiosk.desk.texts() == ["Hello"]
    kiosk.wait(31, face=False)
    assert kiosk.desk.texts() == []


def test_home_has_one_endless_visit(rig):
    rig.desk.post("/api/messages", text="Hello")
    rig.wait(1)
    rig.wait(40, face=False)
    assert rig.desk.texts() == ["Hello"]


def test_teaching_needs_the_pin(kiosk):
    for path in ("/api/lesson", "/api/controls/remember"):
        assert kiosk.desk.ask("POST", path, {"name": "Anna"}).status == 403
    kiosk.desk.post("/api/lesson", PIN, name="Anna")


@pytest.mark.parametrize(
    ("days_off", "kept_at_start", "kept_after_half_a_day"),
    [(0.75, 1, 0), (2, 0, 0), (4000, 1, 1), (-4000, 1, 1)],
)
def test_history_is_kept_for_a_day_and_a_wrong_clock_erases_none_early(
    box, clock, days_off, kept_at_start, kept_after_half_a_day
):
    table, wall = MessageTable(box.database), [1.8e9]
    history = History(table, box.events, box.health, clock, lambda: wall[0])
    history.published(history.add("signer", "Earlier"))
    wall[0] += days_off * DAY_SECONDS
    retention = Retention(table, history, clock, lambda: wall[0])

    def after(days):
        for _ in range(round(days * 24) or 1):
            clock.sleep(3600 * bool(days))
            wall[0] += 1e8  # The clock jumps all the while.
            retention.tick()
        return [message.text for message in history.page(10)]

    assert after(0) == ["Earlier"] * kept_at_start
    assert after(0.5) == ["Earlier"] * kept_after_half_a_day
    history.published(history.add("signer", "Later"))
    assert after(0.9) == ["Later"]
    assert after(0.2) == []
