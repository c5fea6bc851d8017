"""From the signer to the caregiver, and back."""

import pytest
from playwright.sync_api import expect

from appliance.footage import corners, spelled
from appliance.rig import PIN
from appliance.running import eventually
from handsay.camera.frame import Frame
from handsay.conversation.message import Choice, Draft
from handsay.language.sentence import compose
from handsay.reading.tokens import Alternative, Kind, MotionState, Token
from pages.using import enter_pin, reply, set_hidden, tap, texts

MARKUP = "<img src=x onerror=alert(1)>"


def test_spelled_word_reaches_the_phone_and_the_reply_comes_back(rig, desk, open_phone):
    expect(desk.locator("#audience")).to_have_text("No phone is listening")
    phone = open_phone(rig)
    expect(desk.locator("#audience")).to_have_text("Nurse is listening")
    expect(desk.locator("#readers")).to_have_text("Nurse can read what you sign.")

    frames = list(spelled("HI"))
    rig.play(frames[:-45])
    expect(desk.locator("#own .text")).to_have_text("Hi")
    expect(desk.locator("#countdown-words")).to_be_visible()
    expect(phone.locator("#draft .text")).to_have_text("Hi")
    rig.wait(3)
    expect(texts(phone)).to_have_text(["Hi."])
    expect(phone.locator("#draft")).to_be_hidden()
    phone.locator("h1").tap()
    expect(desk.locator("#outcome")).to_have_text("Seen by Nurse")

    reply(phone, "Good morning")
    expect(desk.locator("#replies")).to_have_text("Nurse saysGood morning")
    expect(desk.locator("body")).to_contain_class("unread")
    expect(phone.locator(".caregiver .receipt")).to_have_text("Not seen yet")
    tap(desk, "Got it")
    expect(phone.locator(".caregiver .receipt")).to_have_text("Seen")
    expect(desk.locator("body")).not_to_contain_class("unread")
    tap(phone, "One moment")
    expect(desk.locator("#replies .text")).to_have_text("One moment")


def test_doubtful_sign_is_chosen_remembered_asked_and_taken_back(rig, desk, phone):
    rig.sign("I", "NEED", "WINE?WATER?TEA?MILK")
    expect(desk.locator("#choices button")).to_have_text(["1 WINE", "2 WATER", "3 TEA"])
    expect(phone.locator("#draft mark")).to_have_text("wine(?)")
    tap(desk, "2 WATER")
    expect(desk.locator("#own .text")).to_have_text("I need water")
    expect(desk.locator("#choice")).to_be_hidden()
    tap(desk, "Remember this")
    expect(desk.locator("#toast")).to_contain_text("WATER")
    assert rig.box.examples.takes() == {"WATER": 1}

    tap(desk, "Question")
    expect(desk.locator("#own .text")).to_contain_text("water?")
    tap(desk, "Send")
    expect(texts(phone)).to_contain_text(["water?"])
    tap(desk, "Undo")
    expect(phone.locator(".message.retracted .receipt")).to_have_text("Taken back")
    expect(desk.locator("#outcome")).to_have_text("Taken back")


def test_touch_screen_alone_types_and_uses_the_board(rig, desk):
    tap(desk, "Type", "H", "i", "x", "Delete", "space", "123", "4", "Send")
    expect(desk.locator("#own .text")).to_have_text("Hi 4")
    expect(desk.locator("#outcome")).to_contain_text("No phone is listening")
    expect(desk.locator("#keyboard")).to_be_hidden()
    tap(desk, "Pictures", "Pain", "2")
    expect(texts(desk)).to_have_text(["Hi 4", "My pain is 2 out of 10."])
    tap(desk, "Mode:", "Letters")
    expect(desk.locator("#mode-name")).to_have_text("Letters")


def test_reply_is_announced_over_any_view(desk, phone):
    tap(desk, "Menu")
    reply(phone, "Lunch is here")
    tap(desk, "Nurse replied")
    expect(desk.locator("#replies .text")).to_be_in_viewport(ratio=1)


@pytest.mark.parametrize("absence", ["hidden", "in the menu", "untouched"])
def test_message_is_not_seen_until_someone_could_see_it(rig, phone, absence):
    if absence == "hidden":
        set_hidden(phone, True)
    elif absence == "in the menu":
        tap(phone, "Menu")
    else:
        phone.evaluate("{ const now = performance.now(); performance.now = () => now + 61000; }")
    rig.desk.post("/api/messages", text="Are you there")
    expect(phone.locator("#unread")).to_have_text("1 unread")
    assert rig.desk.messages()[0]["seen_by"] == []

    if absence == "hidden":
        set_hidden(phone, False)
    else:
        tap(phone, "1 unread")
    expect(phone.locator(".receipt")).to_have_text("Seen by Nurse")


def test_messages_scrolled_out_of_sight_are_not_marked_seen(rig, open_phone):
    for number in range(30):
        rig.desk.post("/api/messages", text=f"Number {number}")
    phone = open_phone(rig)
    expect(phone.locator("#unread")).to_be_visible()
    assert not any(message["seen_by"] for message in rig.desk.messages())
    phone.locator("#unread").tap()
    eventually(lambda: rig.desk.messages()[0]["seen_by"])
    assert not rig.desk.messages()[15]["seen_by"]


def test_reading_aloud_speaks_doubts_and_only_with_a_local_voice(rig, phone):
    tap(phone, "Menu")
    switch = phone.get_by_role("switch", name="Read aloud")
    expect(switch).to_be_disabled()
    phone.evaluate("""voices.push({ name: "Local", lang: "en-GB", localService: true });
        speechSynthesis.dispatchEvent(new Event("voiceschanged"))""")
    switch.tap()
    rig.desk.post("/api/messages", text="I [not?] need [?] water(?).")
    expect(texts(phone)).to_have_count(1)
    rig.desk.post("/api/controls/undo")
    expect(phone.locator(".retracted")).to_have_count(1)
    words = "I, possibly not, need, an unread sign, maybe water."
    assert phone.evaluate("said")[1:] == [["Local", words], ["Local", f"Taken back: {words}"]]


def test_markup_stays_text_wherever_users_can_put_it(rig, desk, open_phone):
    long = MARKUP + "W" * 150
    tile = {"group": MARKUP, "picture": "<b>", "label": MARKUP, "text": long, "alert": "request"}
    rig.box.preferring.change({"board": [tile], "quick_replies": [long]})
    phone = open_phone(rig, MARKUP)
    tap(desk, "Pictures")
    desk.locator(".tile").tap()
    expect(phone.locator("#alerts")).to_contain_text(MARKUP)
    tap(phone, "I’m coming")
    expect(desk.locator("#alerts")).to_contain_text(f"{MARKUP} is coming")
    phone.locator("#quick button").tap(position={"x": 20, "y": 20})
    expect(desk.locator("#replies")).to_have_text(f"{MARKUP} says{long}")
    rig.sign(f"{MARKUP}?{MARKUP}X")
    expect(desk.locator("#choices")).to_contain_text(MARKUP)
    for page in (desk, phone):
        expect(texts(page)).to_have_text([long, long])
        assert page.locator("img[src=x]").count() == 0
        assert page.evaluate("document.documentElement.scrollWidth") == page.viewport_size["width"]
    expect(desk.locator("#call")).to_be_in_viewport(ratio=1)


def test_history_is_paged_searched_exported_and_erased(rig, open_phone):
    rig.box.pin.reset(PIN)
    for number in range(60):
        rig.box.exchange.typed(f"Number {number}")
    rig.box.history.flush()
    phone = open_phone(rig)
    expect(texts(phone).last).to_be_in_viewport()
    phone.locator("#earlier").dispatch_event("click")
    expect(texts(phone)).to_have_text([f"Number {number}" for number in range(60)])

    tap(phone, "Menu", "History")
    phone.get_by_label("Search the history").fill("ber 17")
    expect(phone.locator("#found .text")).to_have_text(["Number 17"])
    with phone.expect_download() as download:
        phone.get_by_role("link", name="Export as CSV").tap()
    assert "Number 59" in download.value.path().read_text()

    tap(phone, "Erase “Number 17”", "Erase")
    enter_pin(phone)
    expect(phone.locator("#none-found")).to_be_visible()
    expect(texts(phone)).to_have_count(59)
    tap(phone, "Erase all", "Erase all")
    expect(texts(phone)).to_have_count(0)
    assert rig.desk.messages() == []


def test_all_of_a_doubtful_message_is_in_view_on_every_screen(rig, desk):
    others = tuple(Alternative(label, 0.1) for label in ("NOT WANT", "WHAT", "MANY", "WAIT"))
    tokens = tuple(
        Token(Kind.SIGN, label, 1, 2, 0.4, False, others, head_shake=True)
        for label in ("WANT", "WATER")
    )
    choice = Choice(1, ("WATER", "NOT WANT", "WHAT"))
    rig.box.events.publish(Draft(MotionState.MOVING, compose(tokens), tokens, choice=choice))
    expect(desk.locator("#own mark")).to_have_text(["[not?]", "want(?)", "water(?)"])
    for width, height in [(800, 480), (1024, 600), (768, 1024), (1920, 1080)]:
        desk.set_viewport_size({"width": width, "height": height})
        for part in ("#own", "#choices", "#call", "#pause"):
            expect(desk.locator(part)).to_be_in_viewport(ratio=0.99)


def test_preview_is_a_mirror_and_says_when_it_is_too_dark(rig, desk):
    rig.play([Frame(0.0, corners(640, 480))])
    expect(desk.locator("#preview")).to_have_attribute("data-shows", "picture")
    red, green, *_ = desk.locator("#preview canvas").evaluate(
        "(canvas) => [...canvas.getContext('2d').getImageData(20, 20, 1, 1).data]"
    )
    assert (red < 50, green > 200) == (True, True)
    rig.play(Frame(at / 4, corners(640, 480) // 10) for at in range(8))
    expect(desk.locator("#hint")).to_contain_text("Too dark")
