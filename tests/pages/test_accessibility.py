"""axe-core on every view, in light and dark."""

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from appliance.rig import PIN
from pages.using import PHONE_SIZE, phone_address, reply, tap

WCAG_22_AA = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"]
# The dark scheme changes only colours.
RULES = {"light": WCAG_22_AA, "dark": ["cat.color"]}
RUN = """async (tags) => {
  const rules = { "color-contrast-enhanced": { enabled: false } };
  const options = { runOnly: tags, rules, resultTypes: ["violations"], preload: false };
  const { violations } = await axe.run(options);
  return violations.flatMap(({ nodes }) => nodes.map((node) => node.target + node.failureSummary));
}"""


def check(page, showing):
    expect(page.locator(showing).first).to_be_visible()
    if not page.evaluate("'axe' in window"):
        page.evaluate(Axe().axe_script)
    for scheme, tags in RULES.items():
        page.emulate_media(color_scheme=scheme)
        assert page.evaluate(RUN, tags) == [], f"{showing}, {scheme}"


def test_conversation_on_both_pages(rig, desk, open_phone):
    check(desk, "#invitation")
    phone = open_phone(rig)
    check(phone, ".empty")
    rig.sign("NEED", "HELP?WITH?WATER")
    check(desk, "#alerts .request")
    rig.wait(11)
    rig.box.alarm.call()
    reply(phone, "One moment")
    rig.sign("THANK YOU")
    check(phone, "#draft")
    check(desk, "#replies")
    phone.locator("#alerts .emergency button").tap()
    tap(desk, "Clear", "Pause")
    check(phone, "#trouble")
    tap(desk, "Undo")
    rig.box.health.failing("camera", "No picture.")
    check(desk, "#trouble")
    check(phone, "#trouble.fault")
    tap(phone, "Menu")
    check(phone, "#menu")
    tap(phone, "History")
    check(phone, "#found .message")
    tap(phone, "Erase all")
    check(phone, "dialog")


def test_other_views_of_the_desk(rig, desk):
    rig.box.pin.reset(PIN)
    rig.pair()
    for taps, showing in [
        (["Type"], "#keyboard"),
        (["Back", "Pictures"], "#tiles"),
        (["Back", "Mode:"], "#modes"),
        (["Back", "Menu"], "#menu"),
        (["Guide", "Letters", "B"], "#film"),
        (["Back", "Set-up"], "#setup"),
        (["Pair a phone"], "dialog"),
        ([*PIN, "OK"], "#pairing"),
        (["Back", "Back", "Settings"], "#settings"),
        (["Paired devices"], "#device-list li"),
        (["Back", "Signs as buttons"], "#editor"),
        (["Back", "Quick replies"], "#editor-rows li"),
        (["Back", "Back", "Set-up", "Teach it"], "#teach"),
        (["Start"], "#lesson"),
        (["Cancel", "Pause"], "#paused"),
    ]:
        tap(desk, *taps)
        check(desk, showing)


def test_pairing_page(rig, new_page):
    page = new_page(PHONE_SIZE)
    page.goto(f"{phone_address(rig)}#unpaired")
    check(page, "#problem")
