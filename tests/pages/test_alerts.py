from playwright.sync_api import expect

from appliance.rig import PIN
from pages.using import ALARM, NOW_AND_THEN, SILENT, hears, set_hidden, tap


def test_call_sounds_on_all_phones_across_a_restart_until_one_answers(rig, desk, phone, open_phone):
    other = open_phone(rig, "Porter")
    set_hidden(other, True)
    tap(desk, "Call")
    expect(desk.locator("#alerts")).to_contain_text("No one has answered yet")
    for page in (phone, other):
        expect(page.locator("#alerts .emergency")).to_contain_text("Call for help")
        hears(page, ALARM)

    rig.stop()
    expect(phone.locator("#condition")).to_have_text("Not connected")
    hears(phone, ALARM)
    rig.start()
    expect(phone.locator("#condition")).to_have_text("Listening")
    tap(phone, "I’m coming")
    expect(desk.locator("#alerts strong")).to_have_text("Nurse is coming")
    expect(other.locator("#alerts strong")).to_have_text("Nurse is going")
    for page in (phone, other):
        hears(page, SILENT)


def test_doubtful_request_asks_first_and_then_chimes_as_possible(rig, desk, phone):
    rig.sign("HELP?WITH")
    expect(desk.locator("#alerts")).to_contain_text("Did you sign HELP?")
    expect(phone.locator("#draft")).to_be_visible()
    expect(phone.locator("#alerts")).to_be_empty()
    rig.wait(10.5)
    expect(phone.locator("#alerts .request strong")).to_have_text("Possible HELP")
    hears(phone, NOW_AND_THEN)
    tap(desk, "Cancel")
    expect(phone.locator("#alerts")).to_contain_text("The signer cancelled it")
    hears(phone, SILENT)


def test_one_tap_answers_the_waiting_requests_but_not_a_later_call(rig, desk, phone):
    for text in ("pain", "bathroom"):
        rig.desk.post("/api/messages", text=text)
    expect(phone.locator("#alerts .request")).to_have_count(2)
    phone.locator("#alerts button").first.tap()
    expect(phone.locator("#alerts .coming")).to_contain_text("PAIN · BATHROOM")
    expect(desk.locator("#alerts strong")).to_have_text(["Nurse is coming"])
    tap(desk, "Call")
    expect(desk.locator("#alerts strong")).to_have_text(["Calling for help"])
    expect(phone.locator("#alerts strong")).to_have_text(["Call for help"])


def test_stranger_asks_for_an_interpreter_and_is_told_that_no_one_listens(rig, desk):
    tap(desk, "I need an interpreter")
    expect(desk.locator("#alerts .request")).to_contain_text("No phone is listening")
    assert rig.desk.texts() == ["I need an interpreter."]


def test_alarm_can_be_tested_and_a_real_one_closes_any_dialog(rig, phone):
    rig.box.pin.reset(PIN)
    tap(phone, "Menu", "Test the alarm")
    hears(phone, ALARM)
    assert rig.desk.alerts() == []
    hears(phone, SILENT)

    tap(phone, "Edit quick replies")
    expect(phone.get_by_role("dialog")).to_be_visible()
    rig.box.alarm.call()
    expect(phone.get_by_role("dialog")).to_be_hidden()
    tap(phone, "I’m coming")
    expect(phone.locator("#alerts .coming")).to_be_visible()
