import os
import shutil
import signal
import socket
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np
import pytest
from playwright.sync_api import expect, sync_playwright

from appliance.footage import corners, spelled, write_video
from appliance.running import PATIENCE_SECONDS
from handsay.conversation.message import Draft
from handsay.landmarks import Landmarks
from handsay.language.sentence import compose
from handsay.preview import View
from handsay.reading.tokens import Alternative, Kind, MotionState, Token
from handsay.recordings.npz import write_recording

BROWSER = shutil.which("chromium") or shutil.which("chromium-browser")
OFFLINE = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
NEED = Token(Kind.SIGN, "NEED", 0, 1, 0.9, True)
WATER = Token(Kind.SIGN, "WATER", 1, 2, 0.4, False, (Alternative("WINE", 0.3),))
WATCH_LAMP = """() => {
  const lamp = document.querySelector("#lamp");
  window.lit = [];
  new MutationObserver(() => lit.push(lamp.dataset.lit)).observe(lamp, { attributes: true });
}"""

pytestmark = pytest.mark.skipif(not BROWSER, reason="needs chromium on the PATH")
expect.set_options(timeout=PATIENCE_SECONDS * 1000)


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=BROWSER, args=OFFLINE)


@pytest.fixture
def page(browser):
    page = browser.new_page(viewport={"width": 800, "height": 480})
    faults = []
    page.on("pageerror", lambda error: faults.append(error))
    page.on("console", lambda line: "Content Security" in line.text and faults.append(line.text))
    yield page
    page.close()
    assert not faults


def test_real_photos_become_words_on_the_page_and_pulse_the_led(datasets, page, daemon, tmp_path):
    blank = np.full((480, 480, 3), 128, np.uint8)

    def photo(letter):
        picture = cv2.imread(str(datasets / f"photos/lee-test/{letter}.jpg"))[..., ::-1]
        top, left = (480 - np.array(picture.shape[:2])) // 2
        pasted = blank.copy()
        pasted[top : top + picture.shape[0], left : left + picture.shape[1]] = picture
        return pasted

    pictures = [blank] * 20
    for word in ("BABY", "WILD"):
        pictures += [picture for letter in word for picture in [photo(letter)] * 10] + [blank] * 30
    page.goto(daemon("--source", write_video(tmp_path / "spelled.mp4", pictures)).address)
    page.evaluate(WATCH_LAMP)

    expect(page.locator("#preview")).to_have_attribute("data-hands", "1")
    expect(page.locator("#draft[data-stage=forming] #draft-signs")).to_contain_text("WI")
    expect(page.locator(".message .text")).to_have_text(["Baby.", "Wild."])
    expect(page.locator("#lamp")).to_have_text("ready")
    assert {"blue", "red green blue", "green", "green blue"} <= set(page.evaluate("lit"))


def test_dead_connection_looks_dead_and_comes_back_with_nothing_doubled(page, daemon):
    write_recording(Path("hi.npz"), spelled("HI"))
    with socket.create_server(("127.0.0.1", 0)) as spare:
        port = spare.getsockname()[1]
    running = daemon("--source", "hi.npz", port=port)
    page.goto(running.address)
    expect(page.locator(".message .text")).to_have_text(["Hi."])

    os.kill(running.process.pid, signal.SIGSTOP)  # The socket stays open, and falls silent.
    expect(page.get_by_role("alert")).to_contain_text("Not connected")
    expect(page.locator("#lamp")).to_have_attribute("data-lit", "")

    running.stop(signal.SIGKILL)
    daemon("--source", "hi.npz", port=port)
    expect(page.locator(".message .text")).to_have_text(["Hi.", "Hi."])
    expect(page.get_by_role("alert")).to_be_hidden()


def test_doubt_completions_and_faults_are_shown(page, served):
    text = compose([NEED, WATER])
    served.events.publish(
        Draft(MotionState.MOVING, text, (NEED,), (WATER,), ("WATERS",)), standing=True
    )
    served.health.failing("camera", "No picture. Check the cable.")
    page.goto(served.address)
    expect(page.locator("#draft-text")).to_have_text(text.rstrip("."))
    expect(page.locator("#draft-text mark")).to_contain_text("water")
    expect(page.locator("#draft-signs .doubtful")).to_have_text("WATERor WINE")
    expect(page.locator("#completions")).to_have_text("WATERS")
    expect(page.get_by_role("alert")).to_have_text("No picture. Check the cable.")


@pytest.mark.parametrize("size", [(800, 480), (1024, 600), (1920, 1080)])
def test_head_shake_is_marked_and_in_view_however_much_is_doubtful(page, served, size):
    others = tuple(Alternative(label, 0.1) for label in ("NOT WANT", "WHAT", "MANY", "WAIT"))
    doubtful = replace(WATER, alternatives=others, head_shake=True)
    tokens = (replace(doubtful, label="WANT"), doubtful)
    served.events.publish(Draft(MotionState.MOVING, compose(tokens), tokens), standing=True)
    page.goto(served.address)
    page.set_viewport_size(dict(zip(("width", "height"), size, strict=True)))
    expect(page.locator("#draft-text mark")).to_have_text(["[not?]", "want(?)", "water(?)"])
    expect(page.locator("#draft-body")).to_be_in_viewport(ratio=1)


def test_markup_stays_text_and_long_history_is_paged(page, served):
    markup = "<img src=x onerror=alert(1)>" + "W" * 300
    for number in range(60):
        served.history.add("signer", f"Number {number}")
    served.history.add("signer", markup, (Token(Kind.SIGN, markup, 0, 1, 1, True),))
    served.history.flush()
    page.set_viewport_size({"width": 360, "height": 700})
    page.goto(served.address)
    expect(page.locator(".message .text").last).to_have_text(markup)
    expect(page.locator(".message").last).to_be_in_viewport()
    assert page.locator("main img").count() == 0
    assert page.evaluate("document.documentElement.scrollWidth") == 360

    page.get_by_role("button", name="earlier").click()
    expect(page.locator(".message")).to_have_count(61)
    expect(page.locator(".message .text").first).to_have_text("Number 0")


def test_preview_is_a_mirror(page, served):
    served.preview.show(View(corners(640, 480), Landmarks(0.0)))
    page.goto(served.address)
    expect(page.locator("#preview")).to_have_attribute("data-shows", "picture")
    red, green, *_ = page.locator("canvas").evaluate(
        "(canvas) => [...canvas.getContext('2d').getImageData(20, 20, 1, 1).data]"
    )
    assert (red < 50, green > 200) == (True, True)
