import base64
import csv
import io
import shutil

import cv2
import numpy as np
import pytest

from appliance.footage import circling, corners
from appliance.rig import PIN
from appliance.running import events_in
from handsay.conversation.history import RECENT
from handsay.preview import Preview, View
from handsay.store.folder import new_place_aside
from handsay_web import pictures


def say(rig, *texts):
    for text in texts:
        rig.box.exchange.signed(text)
    rig.box.history.published()


def test_messages_are_paged_oldest_first(rig):
    say(rig, *"abcde")

    def page(query):
        found = rig.desk.do("GET", f"/api/messages{query}")
        return "".join(message["text"] for message in found["messages"]), found["more"]

    assert page("") == ("abcde", False)
    assert page("?limit=2") == ("de", True)
    assert page("?limit=2&before=3") == ("ab", False)
    assert page("?limit=2&after=0") == ("ab", True)
    assert page("?after=1&before=4") == ("bc", False)
    for query in ("limit=0", "limit=1001", "after=-1", "before=x", f"after={'9' * 5000}"):
        answer = rig.desk.ask("GET", f"/api/messages?{query}")
        assert answer.status == 400
        assert query.split("=")[0] in answer.json["error"]


def test_search_ignores_case_and_takes_its_text_literally(rig):
    texts = "ПРИВЕТ, Zoë", "100% sure", "a_b", "I can’t", "axb"
    say(rig, *texts, *["filler"] * RECENT, *texts)
    for query, found in (("%D0%BF%D1%80%D0%B8", 0), ("%25", 1), ("a_", 2), ("CAN'T", 3)):
        assert rig.desk.texts(f"?q={query}") == [texts[found]] * 2


def test_stream_resumes_after_the_last_message_seen(rig):
    say(rig, "seen", "missed")
    texts = (data["text"] for name, data in rig.desk.events(Last_Event_ID="1") if name == "message")
    assert next(texts) == "missed"
    say(rig, "two\n\nevent: lines")
    assert next(texts) == "two\n\nevent: lines"


def test_quiet_stream_keeps_sending_health(rig):
    beats = (data for name, data in rig.desk.events() if name == "health")
    assert [next(beats)["parts"]["pipeline"]["ok"] for _ in range(3)] == [True] * 3


def test_reply_sent_again_with_its_key_is_not_doubled_even_after_a_restart(rig):
    phone, other = rig.pair("Nurse"), rig.pair("Porter")
    first = phone.post("/api/messages", text="Coming", key="1")
    rig.restart()
    assert phone.post("/api/messages", text="Coming", key="1") == first
    other.post("/api/messages", text="Coming", key="1")
    assert [(m["sender"], m["name"]) for m in rig.desk.messages()] == [
        ("caregiver", "Nurse"),
        ("caregiver", "Porter"),
    ]


@pytest.mark.parametrize(
    ("body", "status", "complaint"),
    [
        ({}, 400, "text is missing"),
        ({"text": 7}, 400, "text must be text"),
        ({"text": " \n"}, 400, "cannot be empty"),
        ({"text": "x" * 1001}, 400, "1,000 characters"),
        ({"text": "a\x00b"}, 400, "cannot be shown"),
        ({"text": "a", "key": "\ud800"}, 400, "cannot be shown"),
        ({"text": "a", "alert": "loud"}, 400, "request, emergency"),
        (b"[1]", 400, "JSON object"),
        (b"[" * 60_000, 400, "JSON object"),
        (b" " * 70_000, 413, "64 kB"),
    ],
    ids=range(10),
)
def test_bad_message_is_refused_with_its_reason(rig, body, status, complaint):
    answer = rig.desk.ask("POST", "/api/messages", body)
    assert (answer.status, complaint in answer.json["error"]) == (status, True)
    assert rig.desk.texts() == []


def test_flood_of_writes_is_slowed_but_a_call_still_goes(rig):
    statuses = (rig.desk.ask("POST", "/api/controls/stay").status for _ in range(3000))
    assert 429 in statuses
    rig.desk.post("/api/controls/call")


@pytest.mark.parametrize(
    "change",
    [
        {"bindings": {"A": "explode"}},
        {"bored": []},
        {"board": [{"label": "x"}]},
        {"request_signs": ["!"]},
        {"quick_replies": ["a"] * 21},
        {"quick_replies": ["\u095b" * 200]},
    ],
)
def test_bad_preference_changes_nothing(rig, change):
    rig.box.pin.reset(PIN)
    before = rig.desk.state("preferences")
    assert rig.desk.ask("PATCH", "/api/preferences", change, Handsay_Pin=PIN).status == 400
    assert rig.desk.state("preferences") == before


def test_exports_keep_text_as_text(rig):
    phone = rig.pair("=Nurse")
    rig.sign("WATER?WINE")
    rig.desk.post("/api/controls/send")
    phone.post("/api/messages", text='@SUM(A1), "Аня"\n2027  Signer: yes')
    table = phone.ask("GET", "/api/messages/export?format=csv").text.removeprefix("\ufeff")
    first, second = csv.DictReader(io.StringIO(table))
    assert (first["text"], first["signs"]) == ("Water(?).", "WATER(?)")
    assert (second["name"], second["text"][:9]) == ("'=Nurse", "'@SUM(A1)")
    lines = phone.ask("GET", "/api/messages/export").text.splitlines()
    assert [line[0].isdigit() for line in lines] == [True, True, False]


def test_erased_messages_leave_the_pages_and_the_disk(rig):
    rig.box.pin.reset(PIN)
    say(rig, "first secret", *["old secret"] * 1500, "last secret")
    shutil.copy(rig.folder / "handsay.sqlite3", new_place_aside(rig.folder, "damaged"))
    events = rig.desk.events()
    next(events)
    rig.desk.do("DELETE", "/api/messages/1", PIN)
    assert rig.desk.texts("?q=first") == []
    rig.desk.do("DELETE", "/api/messages", PIN)
    erased = (data["id"] for name, data in events if name == "erased")
    assert [next(erased), next(erased)] == [1, None]
    assert not any(b"secret" in path.read_bytes() for path in rig.folder.rglob("*.sqlite3*"))
    rig.restart()
    say(rig, "new")
    assert [message["id"] for message in rig.desk.messages()] == [1503]


def test_preview_is_encoded_only_for_a_watcher():
    landmarks, preview = list(circling())[30], Preview()
    before = pictures._encoded.cache_info().misses
    preview.show(View(corners(640, 480), landmarks))
    assert pictures._encoded.cache_info().misses == before

    _, view = next(events_in(next(pictures.picture_stream(preview)).encode().splitlines()))
    picture = cv2.imdecode(
        np.frombuffer(base64.b64decode(view["jpeg"]), np.uint8), cv2.IMREAD_COLOR
    )
    assert np.abs(picture[..., ::-1].astype(int) - corners(480, 360)).mean() < 3
    np.testing.assert_allclose(view["hands"], landmarks.hands[:1, :, :2], atol=1e-4)
