"""The pages against the command itself."""

import os
import re
import signal
from pathlib import Path

import cv2
import numpy as np
from playwright.sync_api import expect

from appliance.footage import spelled, write_video
from appliance.rig import free_port
from handsay.recordings.npz import write_recording
from pages.using import PHONE_SIZE, tap, texts

WATCH_LAMP = """() => {
  const lamp = document.querySelector("#lamp");
  window.lit = [];
  new MutationObserver(() => lit.push(lamp.dataset.lit)).observe(lamp, { attributes: true });
}"""


def test_real_photos_become_words_and_pulse_the_led(datasets, new_page, daemon, tmp_path):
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
    page = new_page()
    page.goto(daemon("--source", write_video(tmp_path / "spelled.mp4", pictures)).address)
    page.evaluate(WATCH_LAMP)

    expect(page.locator("#preview")).to_have_attribute("data-hands", "1")
    expect(page.locator("#stage[data-stage=forming] .signs")).to_contain_text("WI")
    expect(texts(page)).to_have_text(["Baby.", "Wild."])
    expect(page.locator("#lamp")).to_have_text("ready")
    assert {"blue", "red green blue", "green", "green blue"} <= set(page.evaluate("lit"))


def test_dead_connection_looks_dead_and_comes_back_with_nothing_doubled(new_page, daemon, handsay):
    write_recording(Path("hi.npz"), spelled("HI"))
    port, phone_port = free_port(), free_port()
    arguments = "--source", "hi.npz", "--phone-port", phone_port
    running = daemon(*arguments, port=port)
    desk, phone = new_page(), new_page(PHONE_SIZE)
    desk.goto(running.address)
    phone.goto(f"https://127.0.0.1:{phone_port}/")
    phone.get_by_label("Code").fill(re.search(r"\b[A-Z\d]{4}-[A-Z\d]{4}\b", handsay("pair").out)[0])
    phone.get_by_label("Your name").fill("Nurse")
    tap(phone, "Pair")
    for page in (desk, phone):
        expect(texts(page)).to_have_text(["Hi."])

    os.kill(running.process.pid, signal.SIGSTOP)  # The sockets stay open, and fall silent.
    for page in (desk, phone):
        expect(page.locator("#trouble")).to_contain_text("Not connected")
    expect(desk.locator("#lamp")).to_have_attribute("data-lit", "")

    running.stop(signal.SIGKILL)
    daemon(*arguments, port=port)
    for page in (desk, phone):
        expect(texts(page)).to_have_text(["Hi.", "Hi."])
        expect(page.locator("#trouble")).to_be_hidden()
