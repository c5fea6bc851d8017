import io
import re
import socket
import ssl
import subprocess
import time
from contextlib import ExitStack

import pytest

from appliance.rig import PIN, Client, free_port
from appliance.running import eventually
from handsay.store.devices import Role
from handsay_web.app import phone_app
from handsay_web.connections import MOST_CONNECTIONS
from handsay_web.streams import MOST_FOR_A_DEVICE, MOST_STREAMS


def routes(rig):
    for rule in phone_app(rig.box).url_map.iter_rules():
        path = re.sub(r"<.*?>", "1", re.sub(r"<any\((\w+).*?>", r"\1", rule.rule))
        yield from ((method, path) for method in rule.methods - {"HEAD", "OPTIONS"})


def pair(client, code):
    return client.ask("POST", "/api/pair", {"code": code, "name": "Nurse"})


def test_owner_chooses_a_pin_and_pairs_a_phone_with_a_code_that_works_once(rig):
    assert rig.desk.ask("POST", "/api/codes").status == 403
    assert rig.desk.ask("POST", "/api/pin", {"pin": "12"}).status == 400
    assert rig.desk.ask("POST", "/api/pin", {"pin": PIN}).status == 200
    assert rig.desk.ask("POST", "/api/pin", {"pin": "0000"}).status == 403
    invitation = rig.desk.post("/api/codes", PIN)
    assert invitation["link"].endswith(f"/#code={invitation['code']}")

    phone = rig.stranger()
    answer = pair(phone, f" {invitation['code'].lower().replace('-', ' ')} ")
    assert {"HttpOnly", "Secure", "SameSite=Lax"} <= set(answer.headers["Set-Cookie"].split("; "))
    assert pair(rig.stranger(), invitation["code"]).status == 403
    rig.restart()
    assert phone.messages() == []
    stored = b"".join(path.read_bytes() for path in rig.folder.iterdir() if path.is_file())
    assert phone.cookie.partition("=")[2].encode() not in stored
    assert f'"{PIN}"'.encode() not in stored


def test_code_runs_out(rig):
    code = rig.box.pairing.new_code(Role.PHONE)
    rig.now += 601
    assert pair(rig.stranger(), code).status == 403


def test_guessing_codes_is_slowed(rig):
    statuses = [pair(rig.stranger(), "AAAA-AAAA").status for _ in range(11)]
    assert statuses == [403] * 10 + [429]
    rig.now += 7
    assert pair(rig.stranger(), rig.box.pairing.new_code(Role.PHONE)).status == 200


def test_guessing_the_pin_is_slowed_across_a_restart_until_it_is_reset(rig, handsay, monkeypatch):
    def tried(pin):
        return rig.desk.ask("GET", "/api/devices", Handsay_Pin=pin).status

    rig.box.pin.reset(PIN)
    assert [tried("0000") for _ in range(6)] == [403] * 5 + [429]
    rig.restart()
    assert tried(PIN) == 429
    rig.now += 31
    assert [tried("0000"), tried(PIN)] == [403, 429]
    monkeypatch.setattr("sys.stdin", io.StringIO("90210\r\n"))
    assert handsay("pin", "--data-dir", rig.folder).status == 0
    assert [tried(PIN), tried("90210")] == [403, 200]


def test_command_line_pairs_lists_and_revokes(rig, handsay):
    printed = handsay("pair", "--desk", "--data-dir", rig.folder).out
    rig.now = time.monotonic()
    tablet = rig.stranger()
    assert pair(tablet, re.search(r"#code=(\S+)", printed)[1]).json == {"role": "desk"}
    assert rig.box.entrance.certificate.fingerprint in printed
    assert tablet.open("GET", "/api/preview").status == 200
    assert handsay("pair", "--list", "--data-dir", rig.folder).out == "1\tdesk\tNurse\n"
    handsay("pair", "--revoke", 1, "--data-dir", rig.folder)
    eventually(lambda: tablet.ask("GET", "/api/messages").status == 401)


def test_unpaired_client_learns_nothing(rig):
    rig.desk.post("/api/messages", text="Private")
    stranger = rig.stranger()
    stranger.cookie = "handsay=guess"
    for method, path in routes(rig):
        answer = stranger.ask(method, path)
        if path.startswith("/api") and (method, path) != ("POST", "/api/pair"):
            assert answer.status == 401, path
        assert "Private" not in answer.text
        assert "Ward" not in answer.text


def test_phone_gets_no_picture_no_control_and_nothing_that_needs_the_pin(rig):
    rig.box.pin.reset(PIN)
    phone = rig.pair()
    allowed = {
        *(("GET", f"/api/{name}") for name in ("messages", "messages/export", "events", "health")),
        *(("POST", f"/api/{name}") for name in ("messages", "messages/seen", "pair")),
        *(("POST", "/api/alerts/1/acknowledge"), ("DELETE", "/api/pair")),
    }
    for method, path in set(routes(rig)) - allowed:
        if path.startswith("/api"):
            assert phone.ask(method, path).status == 403, path
    names = set()
    for name, _ in phone.events():
        if name in names and name == "health" and "draft" in names:
            break
        names.add(name)
    assert names == {"hello", "visit", "health", "draft", "alerts", "controls", "preferences"}


def test_revoking_ends_an_open_stream_and_the_desk_knows_who_listens(rig):
    rig.box.pin.reset(PIN)
    events = rig.pair("Nurse").events()
    next(events)
    assert rig.desk.state("audience")["listening"] == ["Nurse"]
    (device,) = rig.desk.do("GET", "/api/devices", PIN)["devices"]
    rig.desk.do("DELETE", f"/api/devices/{device['id']}", PIN)
    rig.desk.post("/api/messages", text="Private")
    assert "message" not in [name for name, _ in events]
    assert rig.desk.state("audience")["paired"] == []


def test_both_listeners_refuse_foreign_hosts_and_other_sites(rig):
    for client in (rig.desk, rig.pair()):
        assert client.ask("GET", "/api/health", Host="localhost:9000").status == 200
        for host in ("box.example", "localhost.example", "127.0.0.1.example:80", "203.0.113.9", ""):
            for path in ("/", "/static/style.css", "/api/messages"):
                assert client.ask("GET", path, Host=host).status == 403
        for headers, status in (
            ({"Origin": "https://other.example"}, 403),
            ({"Origin": "null"}, 403),
            ({"Sec_Fetch_Site": "same-site"}, 403),
            ({"Content_Type": "text/plain"}, 415),
        ):
            assert client.ask("POST", "/api/messages", {"text": "x"}, **headers).status == status
        assert client.ask("GET", "/", Sec_Fetch_Site="cross-site").status == 200
        policy = client.ask("GET", "/absent").headers["Content-Security-Policy"]
        sources = {word for rule in policy.split(";") for word in rule.split()[1:]}
        assert sources == {"'none'", "'self'", "data:", "blob:"}
    assert rig.desk.texts() == []


def test_certificate_is_kept_and_plain_http_is_sent_to_https(rig):
    port = rig.settings.web.phone_port
    before = ssl.get_server_certificate(("127.0.0.1", port))
    rig.restart()
    assert ssl.get_server_certificate(("127.0.0.1", port)) == before
    assert (rig.folder / "certificate.pem").stat().st_mode & 0o077 == 0
    plain = Client(port)
    plain.cookie = rig.pair().cookie
    assert plain.ask("GET", "/api/messages").headers["Location"] == f"https://127.0.0.1:{port}/"


def test_owner_can_choose_plain_http(rigs):
    assert rigs(plain_http=True).pair().messages() == []


def test_owners_certificate_is_used_as_soon_as_it_is_whole(rigs, tmp_path):
    certificate, key = tmp_path / "box.crt", tmp_path / "box.key"
    rig = rigs(certificate=str(certificate), key=str(key))
    phone = rig.pair()
    assert "box.crt" in phone.do("GET", "/api/health")["parts"]["network"]["detail"]
    command = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=box"
    names = "-addext", "subjectAltName=DNS:box.ward.example"
    subprocess.run([*command.split(), *names, "-keyout", key, "-out", certificate], check=True)
    eventually(lambda: phone.ask("GET", "/api/health", Host="box.ward.example").status == 200)
    assert ssl.get_server_certificate(("127.0.0.1", phone.port)) == certificate.read_text()


def test_busy_phone_port_is_a_fault_that_mends_itself(rigs):
    with socket.create_server(("127.0.0.1", port := free_port())):
        rig = rigs(phone_port=port)
        assert "already in use" in rig.box.health.checkup().parts["network"].detail
    eventually(lambda: rig.box.health.checkup().parts["network"].ok)
    assert rig.pair().messages() == []


def test_stalled_connections_do_not_starve_a_paired_phone(rig):
    phone = rig.pair()
    events = phone.events()
    next(events)
    openings = b"", b"\x16\x03", b"POST /api/pair HTTP/1.1\r\nHost: localhost\r\n"
    with ExitStack() as stack:
        for number in range(MOST_CONNECTIONS + 50):
            link = stack.enter_context(socket.create_connection(("127.0.0.1", phone.port)))
            link.sendall(openings[number % 3])
        phone.post("/api/messages", text="Still here")
        assert next(data for name, data in events if name == "message")["text"] == "Still here"
        # The answer did not have to wait for them to time out.
        link.setblocking(False)
        with pytest.raises(BlockingIOError):
            link.recv(1)


def test_streams_are_capped_and_given_back(rig):
    streams = [rig.desk.open("GET", "/api/events") for _ in range(MOST_STREAMS)]
    assert {stream.status for stream in streams} == {200}
    assert rig.desk.ask("GET", "/api/events").status == 503
    assert rig.desk.ask("GET", "/api/health").status == 200
    for stream in streams:
        stream.close()
    eventually(lambda: rig.desk.open("GET", "/api/events").status == 200)


def test_phone_that_keeps_reconnecting_loses_its_oldest_stream(rig):
    phone, streams = rig.pair(), []
    for _ in range(MOST_FOR_A_DEVICE + 1):
        streams.append(phone.events())
        next(streams[-1])
    list(streams[0])
    rig.desk.post("/api/messages", text="Hello")
    assert all("message" in (name for name, _ in stream) for stream in streams[1:])
