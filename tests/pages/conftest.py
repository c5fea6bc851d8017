import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from appliance.conftest import kiosk, rig, rigs  # noqa: F401
from appliance.running import PATIENCE_SECONDS
from handsay.store.devices import Role
from pages.using import DESK_SIZE, PHONE_SIZE, phone_address

OFFLINE = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
# The speaker and the voices are hardware. These note what would have come out of them.
LISTEN = """
window.loops = new Set();
for (const [method, note] of [["start", "add"], ["stop", "delete"]]) {
  const real = AudioBufferSourceNode.prototype[method];
  AudioBufferSourceNode.prototype[method] = function () {
    if (this.loop) loops[note](this);
    real.call(this);
  };
}
window.said = [];
window.voices = [{ name: "Cloud", lang: "en-US", localService: false, default: true }];
window.SpeechSynthesisUtterance = function (text) { this.text = text; };
speechSynthesis.getVoices = () => voices;
speechSynthesis.speak = ({ text, voice }) => text.trim() && said.push([voice.name, text]);
"""

expect.set_options(timeout=PATIENCE_SECONDS * 1000)


@pytest.fixture(scope="module")
def browser():
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    if not program:
        pytest.skip("needs chromium on the PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=OFFLINE)


@pytest.fixture
def new_page(browser, rigs):  # noqa: F811
    """Each is a device of its own. None may throw, break the policy or reach outside."""
    contexts, faults = [], []

    def start(size=DESK_SIZE):
        options = {"ignore_https_errors": True, "has_touch": True, "reduced_motion": "reduce"}
        contexts.append(browser.new_context(viewport=size, **options))
        page = contexts[-1].new_page()
        page.set_default_timeout(PATIENCE_SECONDS * 1000)
        page.add_init_script(LISTEN)
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda log: "Content Security" in log.text and faults.append(log.text))
        page.on("request", lambda sent: "://127.0.0.1:" in sent.url or faults.append(sent.url))
        return page

    yield start
    for context in contexts:
        context.close()
    assert not faults


@pytest.fixture
def open_desk(new_page):
    def start(rig, size=DESK_SIZE):  # noqa: F811
        page = new_page(size)
        page.goto(f"http://127.0.0.1:{rig.port}/")
        expect(page.locator("#lamp")).not_to_have_text("connecting")
        return page

    return start


@pytest.fixture
def open_phone(new_page):
    def start(rig, name="Nurse", role=Role.PHONE, page=None):  # noqa: F811
        page = page or new_page(PHONE_SIZE)
        key, _, secret = rig.pair(name, role).cookie.partition("=")
        page.context.add_cookies([{"name": key, "value": secret, "url": phone_address(rig)}])
        page.goto(phone_address(rig))
        expect(page.locator("body")).to_have_attribute("data-connection", "live")
        page.locator("h1").tap()  # Sound needs a tap first.
        return page

    return start


@pytest.fixture
def desk(open_desk, rig):  # noqa: F811
    return open_desk(rig)


@pytest.fixture
def phone(open_phone, rig):  # noqa: F811
    return open_phone(rig)
