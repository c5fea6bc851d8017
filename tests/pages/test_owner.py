"""First use, pairing, settings, teaching and the kiosk."""

from urllib.parse import urlsplit

import cv2
import numpy as np
from playwright.sync_api import expect

from appliance.footage import circling
from appliance.rig import PIN
from appliance.running import eventually
from handsay.store.devices import Role
from pages.using import PHONE_SIZE, enter_pin, give_three_takes, phone_address, reply, tap, texts

SIZES = "performance.getEntries().reduce((sum, entry) => sum + (entry.transferSize ?? 0), 0)"


def test_first_use_chooses_a_pin_pairs_by_qr_code_and_revokes(rig, desk, new_page):
    tap(desk, "Set up", "Pair a phone")
    expect(desk.get_by_role("dialog", name="Choose a PIN")).to_be_visible()
    tap(desk, *PIN, "OK")
    enter_pin(desk, "0000", "Enter it again")
    expect(desk.get_by_role("dialog")).to_contain_text("not the same")
    enter_pin(desk, PIN, "Enter it again")
    expect(desk.locator("#browser-warning")).to_contain_text("not private")
    expect(desk.locator("#qr")).to_be_in_viewport(ratio=1)
    picture = cv2.imdecode(np.frombuffer(desk.locator("#qr").screenshot(), np.uint8), 1)
    link = urlsplit(cv2.QRCodeDetectorAruco().detectAndDecode(picture)[0])
    assert link.fragment == f"code={desk.locator('#code').inner_text()}"

    phone = new_page(PHONE_SIZE)
    phone.goto(f"{phone_address(rig)}#{link.fragment}")
    phone.get_by_label("Your name").fill("Nurse")
    tap(phone, "Pair")
    expect(phone.locator("#condition")).to_have_text("Listening")
    expect(desk.locator("#toast")).to_have_text("Nurse is paired.")
    expect(desk.locator(".steps .done")).to_have_count(2)

    tap(desk, "Back", "Menu", "Settings")
    enter_pin(desk, "9999")
    expect(desk.locator("dialog .wrong")).to_be_visible()
    enter_pin(desk)
    tap(desk, "Paired devices", "Remove Nurse", "Remove")
    expect(phone.locator("#problem")).to_contain_text("no longer paired")
    expect(desk.locator("#device-list")).to_be_empty()


def test_typed_code_pairs_a_tablet_as_a_desk(rig, new_page):
    tablet = new_page()
    tablet.goto(phone_address(rig))
    tablet.get_by_label("Your name").fill("Bedside")
    tablet.get_by_label("Code").fill("AAAA-AAAA")
    tap(tablet, "Pair")
    expect(tablet.locator("#problem")).to_contain_text("code")
    tablet.get_by_label("Code").fill(rig.box.pairing.new_code(Role.DESK).lower())
    tap(tablet, "Pair")
    expect(tablet.get_by_role("heading", name="Sign to the camera")).to_be_visible()


def test_phone_page_transfers_under_60_kb(phone):
    size = phone.evaluate(SIZES)
    print(f"{size:,} bytes")
    assert 20_000 < size < 60_000


def test_owner_edits_each_list(rig, desk, phone):
    rig.box.pin.reset(PIN)
    rig.box.audience.refresh()

    def fill(page, **fields):
        for label, value in fields.items():
            page.locator("#editor").get_by_role("textbox", name=label).fill(value)

    tap(desk, "Menu", "Settings")
    enter_pin(desk)
    tap(desk, "Alert signs")
    fill(desk, Sign="help")
    desk.get_by_label("Raises").select_option("Emergency")
    tap(desk, "Add")
    expect(desk.locator("#editor-rows li", has_text="HELP")).to_have_text("HELPEmergency")

    tap(desk, "Back", "Signs as buttons")
    fill(desk, Sign="wibble")
    tap(desk, "Add")
    expect(desk.locator("#toast")).to_contain_text("knows no sign WIBBLE")
    tap(desk, "Remove WIBBLE")
    expect(desk.locator("#editor-rows")).to_be_empty()

    tap(desk, "Back", "Picture board", "Edit 👎 No")
    fill(desk, Label="Never", Sends="Never again.")
    tap(desk, "Save", "Move up 👎 Never", "Back", "Back", "Back", "Pictures")
    expect(desk.locator(".tile").first).to_contain_text("Never")
    tap(desk, "Never")

    tap(phone, "Menu", "Edit quick replies")
    enter_pin(phone)
    fill(phone, Reply="Tea is coming")
    tap(phone, "Add", "Back", "Back", "Tea is coming")
    expect(texts(desk)).to_have_text(["Never again.", "Tea is coming"])


def test_call_sign_is_taught_tried_out_and_then_calls(rig, desk, phone):
    tap(desk, "Set up", "Teach it", "Start")
    give_three_takes(rig, desk)
    rig.play(circling(4))
    expect(desk.locator("#lesson-prompt")).to_have_text("✓ Recognised")
    assert rig.desk.alerts() == []
    tap(desk, "Keep it")
    expect(desk.locator("#lesson")).to_be_hidden()
    rig.play(circling(5))
    expect(phone.locator("#alerts .emergency")).to_contain_text("Call for help")


def test_guide_finds_a_sign_by_its_synonym_and_moves_only_when_asked_if_motion_is_reduced(desk):
    tap(desk, "Menu", "Guide")
    desk.get_by_label("Find a sign").fill("mom")
    desk.locator(".entry").first.tap()
    expect(desk.locator("#entry")).to_contain_text("MOTHER")
    film = desk.locator("#film")
    expect(film).to_be_visible()
    still = film.get_attribute("src")
    tap(desk, "Play")
    eventually(lambda: film.get_attribute("src") != still)
    desk.get_by_label("Find a sign").fill("wibble")
    tap(desk, "Teach this sign")
    expect(desk.get_by_label("What it means")).to_have_value("wibble")


def test_kiosk_forgets_its_visitor_and_refuses_a_late_reply(kiosk, open_desk, open_phone):
    desk, phone = open_desk(kiosk), open_phone(kiosk)
    kiosk.desk.post("/api/messages", text="My secret")
    expect(texts(desk)).to_have_text(["My secret"])
    phone.get_by_label("Your reply").fill("Your result is in")
    tap(desk, "Type")
    desk.get_by_label("Your message").fill("Another secret")
    tap(desk, "Back", "Menu", "Settings")
    enter_pin(desk)
    expect(desk.locator("#settings")).to_be_visible()

    with desk.expect_navigation():
        kiosk.desk.post("/api/controls/finish")
    kiosk.desk.post("/api/messages", text="Hello")
    expect(texts(desk)).to_have_text(["Hello"])
    assert "secret" not in desk.content()
    expect(desk.get_by_label("Your message")).to_have_value("")
    tap(desk, "Menu", "Settings")
    expect(desk.get_by_role("dialog")).to_be_visible()

    expect(phone.locator(".ends-visit .text")).to_have_text("My secret")
    tap(phone, "Send")
    expect(phone.locator("#toast")).to_contain_text("has left")
    reply(phone, "Welcome")
    expect(texts(desk)).to_have_text(["Hello", "Welcome"])
