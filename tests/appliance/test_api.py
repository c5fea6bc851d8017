import base64
import json

import cv2
import numpy as np
import pytest

from appliance.footage import circling, corners
from appliance.running import events_in, eventually, request
from handsay.preview import View
from handsay_web import pictures
from handsay_web.streams import MOST_STREAMS


def say(box, *texts):
    for text in texts:
        box.history.add("signer", text)
    eventually(lambda: [message.text for message in box.history.page(1)] == [texts[-1]])


def test_messages_are_paged_oldest_first(served):
    say(served, *"abcde")

    def page(query):
        found = json.load(request(served.port, f"/api/messages{query}"))
        return "".join(message["text"] for message in found["messages"]), found["more"]

    assert page("") == ("abcde", False)
    assert page("?limit=2") == ("de", True)
    assert page("?limit=2&before=3") == ("ab", False)
    assert page("?limit=2&after=0") == ("ab", True)
    assert page("?after=1&before=4") == ("bc", False)
    for query in ("limit=0", "limit=1001", "after=-1", "before=x", f"after={'9' * 5000}"):
        response = request(served.port, f"/api/messages?{query}")
        assert response.status == 400
        assert query.split("=")[0] in json.load(response)["error"]


def test_stream_resumes_after_the_last_message_seen(served):
    say(served, "seen", "missed")
    events = events_in(request(served.port, "/api/events", Last_Event_ID="1"))
    texts = (data["text"] for name, data in events if name == "message")
    assert next(texts) == "missed"
    say(served, "two\n\nevent: lines")
    assert next(texts) == "two\n\nevent: lines"


def test_quiet_stream_keeps_sending_health(served, clock):
    events = events_in(request(served.port, "/api/events"))
    assert next(events)[1]["ok"]
    served.health.loop_turned(with_frame=False)
    clock.sleep(10)
    assert not next(data for _, data in events if not data["ok"])["parts"]["pipeline"]["ok"]


def test_only_this_machine_and_this_page_are_answered(served):
    for host in ("localhost:9000", "127.0.0.1", f"127.0.0.1:{served.port}"):
        assert request(served.port, "/api/health", Host=host).status == 200
    for host in ("box.example", "localhost.example", "127.0.0.1.example:8080", ""):
        for path in ("/", "/static/desk.js", "/api/messages", "/api/preview"):
            assert request(served.port, path, Host=host).status == 403
    assert request(served.port, "/api/events", Sec_Fetch_Site="cross-site").status == 403
    assert request(served.port, "/", Sec_Fetch_Site="cross-site").status == 200
    assert served.address.startswith("http://127.0.0.1:")


@pytest.mark.parametrize("path", ["/", "/absent"])
def test_nothing_may_load_from_outside(served, path):
    policy = request(served.port, path).headers["Content-Security-Policy"]
    assert "default-src 'none'" in policy
    assert {word for rule in policy.split(";") for word in rule.split()[1:]} == {"'none'", "'self'"}


def test_streams_are_capped_and_given_back(served):
    paths = ["/api/events", "/api/preview"] * (MOST_STREAMS // 2)
    streams = [request(served.port, path) for path in paths]
    assert {stream.status for stream in streams} == {200}
    assert request(served.port, "/api/events").status == 503
    assert request(served.port, "/api/health").status == 200
    for stream in streams:
        stream.close()
    eventually(lambda: request(served.port, "/api/events").status == 200)


def test_preview_is_encoded_only_for_a_watcher(served):
    landmarks = list(circling())[30]
    before = pictures._encoded.cache_info().misses
    served.preview.show(View(corners(640, 480), landmarks))
    assert pictures._encoded.cache_info().misses == before

    _, view = next(events_in(request(served.port, "/api/preview")))
    picture = cv2.imdecode(
        np.frombuffer(base64.b64decode(view["jpeg"]), np.uint8), cv2.IMREAD_COLOR
    )
    assert np.abs(picture[..., ::-1].astype(int) - corners(480, 360)).mean() < 3
    np.testing.assert_allclose(view["hands"], landmarks.hands[:1, :, :2], atol=1e-4)
