"""What people do with the pages, and what they notice."""

import re

from playwright.sync_api import expect

from appliance.footage import circling
from appliance.rig import PIN
from appliance.running import eventually

DESK_SIZE = {"width": 800, "height": 480}
PHONE_SIZE = {"width": 360, "height": 700}
SILENT, ALARM, NOW_AND_THEN = [], [1], [30]
"""The seconds after which each sound that is playing comes round again."""


def phone_address(rig):
    scheme = "http" if rig.settings.web.plain_http else "https"
    return f"{scheme}://127.0.0.1:{rig.settings.web.phone_port}/"


def tap(page, *names):
    """Each button whose name starts with those words, in the dialog if there is one."""
    reach = page.locator("dialog, body:not(:has(dialog))")
    for name in names:
        reach.get_by_role("button", name=re.compile(rf"^{re.escape(name)}(\s|$)")).tap()


def enter_pin(page, pin=PIN, title="Enter the owner’s PIN"):
    dialog = page.get_by_role("dialog", name=title)
    dialog.get_by_label("PIN").fill(pin)
    dialog.get_by_role("button", name="OK").tap()


def reply(phone, text):
    phone.get_by_label("Your reply").fill(text)
    tap(phone, "Send")


def texts(page):
    return page.locator("#messages .text")


def hears(phone, sound):
    playing = "[...loops].filter((s) => s.context.state == 'running').map((s) => s.buffer.duration)"
    eventually(lambda: [round(seconds) for seconds in phone.evaluate(playing)] == sound)


def set_hidden(page, hidden):
    page.evaluate(
        """(value) => {
          Object.defineProperty(document, "hidden", { value, configurable: true });
          document.dispatchEvent(new Event("visibilitychange"));
        }""",
        hidden,
    )


def give_three_takes(rig, desk):
    for take in (1, 2, 3):
        expect(desk.locator("#lesson-title")).to_contain_text(f"take {take} of 3")
        rig.wait(3.2)
        expect(desk.locator("#lesson-prompt")).to_have_text("Sign now")
        rig.play(circling(take))
    expect(desk.locator("#lesson-prompt")).to_have_text("Now try it")
