import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from playwright.sync_api import sync_playwright

from appliance.footage import circling, joined, nobody, spelled
from appliance.running import HANDSAY
from handsay.recordings import search, stretches
from handsay.recordings.inputs import landmarks_in
from handsay.recordings.npz import write_recording
from handsay.recordings.recording import Recording
from handsay.recordings.report import clock_time
from recordings.making import ffmpeg, lines_of


@pytest.fixture(scope="session")
def story(tmp_path_factory, clip):
    """A recording's path, and the time at which each of its parts lies."""
    parts = {
        "HELP": Recording.collect(landmarks_in(clip, lambda *_: None)),
        "OKSANA": spelled("OKSANA", 15),
        "WHIRL": circling(seed=1, rate=15),
        "BUS": spelled("BUS", 15),
    }
    whole, spans = nobody(1), {}
    for name, part in parts.items():
        start, whole = whole.time[-1], joined(whole, part, nobody(1))
        spans[name] = start, whole.time[-1]
    path = tmp_path_factory.mktemp("story") / "story.npz"
    write_recording(path, whole)
    return path, spans


@pytest.fixture
def find(handsay, story):
    """The best hit, once it is known to lie in the right part."""

    def find(part, *arguments):
        path, spans = story
        hits = lines_of(handsay("search", *arguments, path, "--format", "json"))
        assert spans[part][0] < hits[0]["start"] < hits[0]["end"] < spans[part][1]
        assert hits == sorted(hits, key=lambda hit: -hit["confidence"])
        assert not any(h["sure"] and not spans[part][0] < h["start"] < spans[part][1] for h in hits)
        return hits[0]

    return find


def test_one_index_serves_built_in_spelled_taught_and_shown_signs(handsay, find, monkeypatch):
    hit = find("HELP", "help")
    assert list(hit) == ["input", "label", "start", "end", "confidence", "kind", "sure"]
    assert (hit["label"], hit["kind"]) == ("HELP", "sign")
    monkeypatch.delattr(search.spotting, "index_signing")
    for word in ("Oksana", "bus"):
        hit = find(word.upper(), word)
        assert (hit["kind"], hit["sure"]) == ("spelled", True)
    write_recording(Path("whirl.npz"), circling())
    assert find("WHIRL", "--like", "whirl.npz")["label"] == "WHIRL"
    assert handsay("teach", "Бабушка", "whirl.npz").status == 0
    assert find("WHIRL", "бабушка")["label"] == "БАБУШКА"


def test_word_that_differs_by_a_letter_is_not_sure(find):
    assert not find("BUS", "bug")["sure"]


@pytest.mark.parametrize("name", ["HELP", "OKSANA"])
def test_hit_on_the_edge_of_a_stretch_is_found_once(find, monkeypatch, name):
    whole = find(name, name)
    monkeypatch.setattr(stretches, "STRETCH_SECONDS", (whole["start"] + whole["end"]) / 2)
    assert find(name, name, "--cache-mb", 0) == whole


def test_only_what_lies_around_movement_is_indexed_for_signs():
    sign = circling(rate=10)
    recording = joined(nobody(60, 10), sign, nobody(100, 10), sign, gap_seconds=0.1)
    (stretch,) = stretches.stretches_of(recording)
    spans = [time for burst in stretch.bursts() for time in (burst[0].time, burst[-1].time)]
    assert spans == pytest.approx([58.5, 64, 162, 166.7], abs=0.6)


def test_folders_are_searched_through_and_a_bad_file_stops_nothing(handsay, clip):
    for name in ("a/Новое/1 2.MP4", "a/.bin/old.mp4", "a/._1.mp4", "a/notes.txt"):
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(clip, name)
    Path("a/bad.mov").write_text("Not a video.")
    Path("a/loop").symlink_to(Path("a").resolve())
    Path("empty").mkdir()
    result = handsay("search", "help", "a", "empty", "./a/Новое/1 2.MP4")
    rows = [line.split("\t") for line in result.out.splitlines()]
    name, start, end, _, label = rows[0]
    assert {row[0] for row in rows} == {name}
    assert len({row[1] for row in rows}) == len(rows)
    assert (result.status, name, label[:4]) == (1, "a/Новое/1 2.MP4", "HELP")
    assert "0:00.0" <= start < end <= "0:02.0"
    assert [" a/bad.mov " in line for line in result.err.splitlines()] == [False, True]


def test_no_hit_is_no_error_and_a_mistyped_sign_gets_a_hint(handsay):
    write_recording(Path("a.npz"), nobody(1))
    result = handsay("search", "watter", "a.npz")
    assert (result.status, result.out) == (0, "")
    assert "the nearest is WATER" in result.err
    assert "WATTER was not found" in result.err


@pytest.mark.parametrize(
    ("arguments", "status", "complaint"),
    [
        ("a.npz", 2, "SIGN"),
        ("help a.npz --report a.npz", 2, ".html"),
        ("help a.npz --report absent/a.html", 2, "absent"),
        ("help a.npz --min-confidence 50", 2, "50"),
        ("help a.npz --jobs 0", 2, "--jobs"),
        ("help a.npz --language xx", 1, "xx"),
        ("помощь a.npz", 1, "cannot be spelled"),
        ("--like a.npz a.npz", 1, "No raised hand"),
        ("--like absent.mp4 a.npz", 1, "absent.mp4"),
        ("--like long.npz a.npz", 1, "Trim it"),
    ],
)
def test_wrong_search_gets_one_line(handsay, arguments, status, complaint):
    write_recording(Path("a.npz"), nobody(1))
    write_recording(Path("long.npz"), nobody(30, rate=1))
    result = handsay("search", *arguments.split())
    assert (result.status, result.out, result.err.count("\n")) == (status, "", 1)
    assert complaint in result.err


def test_second_search_loads_no_video_library(handsay, clip):
    first = handsay("search", "help", clip)
    command = [sys.executable, "-X", "importtime", HANDSAY, "search", "help", clip]
    second = subprocess.run(command, capture_output=True, text=True, check=True)
    imported = {line.split("|")[-1].strip() for line in second.stderr.splitlines()}
    assert second.stdout == first.out
    assert "numpy" in imported
    assert not imported & {"av", "rich", "pydantic", "flask", "lemminflect"}


def test_report_shows_every_hit_and_needs_nothing_else(handsay, clip, story, tmp_path):
    name = os.fsdecode(b"<img src=x> & caf\xe9.mp4")
    ffmpeg("-i", clip, "-c", "copy", tmp_path / name)
    write_recording(Path("none.npz"), nobody(1))
    options = "--format", "json", "--report", "hits.html"
    hits = lines_of(handsay("search", "help", name, story[0], "none.npz", *options))
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        requests = []
        page.on("request", lambda request: requests.append(request.url))
        page.goto((tmp_path / "hits.html").as_uri())
        assert "<img src=x> & caf\ufffd.mp4" in page.locator("h2").all_inner_texts()
        widths = page.evaluate("[...document.images].map(image => image.naturalWidth)")
        assert widths == [320] * len(hits)
        assert page.locator(".timeline a").count() == len(hits)
        page.locator("a[href='#hit-1']").click()
        assert clock_time(hits[0]["start"]) in page.locator(":target").inner_text()
        assert page.locator("li:has-text('not sure')").count() == sum(not h["sure"] for h in hits)
        assert page.locator("details li").all_text_contents() == ["none.npz"]
        assert [url for url in requests if not url.startswith("data:")] == [requests[0]]


def test_times_are_shown_as_a_player_shows_them():
    times = [clock_time(seconds) for seconds in (0, 59.97, 3599.9, 7262.5, -3)]
    assert times == ["0:00.0", "1:00.0", "59:59.9", "2:01:02.5", "-0:03.0"]
