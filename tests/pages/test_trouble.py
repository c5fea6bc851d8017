"""Sleep, restarts, a bad network and a box that is failing."""

import sqlite3
from contextlib import closing

from playwright.sync_api import expect

from appliance.running import PATIENCE_SECONDS
from handsay.store.database import FILE_NAME
from pages.using import NOW_AND_THEN, PHONE_SIZE, SILENT, hears, reply, set_hidden, tap, texts

# What iOS does to a page in the background: the stream ends, and no error says so.
CUTTABLE = """
window.streams = [];
window.EventSource = class extends EventSource {
  constructor(url) { super(url); streams.push(this); }
};
"""


def test_nothing_is_missing_doubled_or_stale_after_sleep(rig, new_page, open_phone):
    phone = new_page(PHONE_SIZE)
    phone.add_init_script(CUTTABLE)
    open_phone(rig, page=phone)
    for text in ("One", "Two"):
        rig.desk.post("/api/messages", text=text)
    expect(texts(phone)).to_have_text(["One", "Two"])

    set_hidden(phone, True)
    phone.evaluate("streams.forEach((stream) => stream.close())")
    rig.desk.post("/api/controls/undo")
    rig.box.history.erase(rig.desk.messages()[0]["id"])
    rig.desk.post("/api/messages", text="Three")
    set_hidden(phone, False)
    expect(texts(phone)).to_have_text(["Two", "Three"])
    expect(phone.locator(".retracted .text")).to_have_text("Two")


def test_reply_whose_answer_was_lost_is_kept_and_sent_only_once(rig, phone):
    phone.evaluate("""() => {
      const real = fetch;
      window.fetch = async (...request) => {
        window.fetch = real;
        await real(...request);
        throw new TypeError("The answer was lost.");
      };
    }""")
    reply(phone, "On my way")
    expect(phone.locator("#toast")).to_contain_text("Not sent")
    expect(phone.get_by_label("Your reply")).to_have_value("On my way")
    tap(phone, "Send")
    expect(phone.get_by_label("Your reply")).to_have_value("")
    assert rig.desk.texts() == ["On my way"]


def test_blind_box_other_faults_and_a_pause_are_plain_on_both_pages(rig, desk, phone):
    rig.box.health.failing("camera", "No picture. Check the cable.")
    expect(phone.locator("#trouble strong")).to_have_text("The box cannot see")
    expect(desk.locator("#trouble")).to_contain_text("Check the cable.")
    hears(phone, NOW_AND_THEN)
    tap(phone, "Silence")
    hears(phone, SILENT)

    rig.box.health.working("camera", "Running.")
    rig.box.health.failing("broker", "The broker is away.")
    for page in (desk, phone):
        expect(page.locator("#trouble p")).to_contain_text("The broker is away.")
    expect(phone.locator("#condition")).to_have_text("Listening")

    tap(desk, "Pause")
    expect(phone.locator("#condition")).to_have_text("Paused")
    tap(desk, "Read my signing again")
    expect(phone.locator("#condition")).to_have_text("Listening")


def test_message_that_could_not_be_saved_says_so(rig, desk, phone):
    with closing(sqlite3.connect(rig.folder / FILE_NAME, PATIENCE_SECONDS)) as database:
        database.execute(
            "CREATE TRIGGER full BEFORE INSERT ON messages BEGIN SELECT RAISE(FAIL, 'full'); END"
        )
    rig.desk.post("/api/messages", text="Hello")
    for page in (desk, phone):
        expect(page.locator(".message .unsaved")).to_have_text("Not saved")


def test_back_button_of_the_phone_closes_a_view_and_not_the_page(phone):
    tap(phone, "Menu", "History")
    for view in ("#menu", "#talk"):
        phone.go_back()
        expect(phone.locator(view)).to_be_visible()


def test_phone_over_plain_http_can_reply(rigs, open_phone):
    rig = rigs(plain_http=True)
    phone = open_phone(rig)
    reply(phone, "Hello")
    expect(texts(phone)).to_have_text(["Hello"])
