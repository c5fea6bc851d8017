import json
import logging
import re
import signal
import subprocess
from dataclasses import replace

import jinja2
import pytest

from appliance.running import eventually
from handsay.broker import link
from handsay.conversation.alert import Alert, Alerts, AlertState, Tier
from handsay.conversation.message import SIGNER, Changed, Draft, Message
from handsay.reading.tokens import Alternative, Kind, MotionState, Token

BED = "handsay/bed-4"
CHOKING = Alert(3, Tier.EMERGENCY, "CHOKE", AlertState.OPEN, 100.0)
DOUBTFUL = Token(Kind.SIGN, "WATER", 0, 1, 0.4, False, (Alternative("WINE", 0.3),))
THIRSTY = Message(7, SIGNER, "I need [water?].", 100.0, (DOUBTFUL,))


@pytest.fixture
def ward(mosquitto, neighbour, box):
    """A box that is online, and a neighbour who has heard all that it said."""
    mosquitto.start()
    home, bed = neighbour(), box()
    home.awaits(f"{BED}/state")
    return home, bed


def test_message_goes_out_with_its_doubts_and_its_retraction(ward, neighbour, caplog):
    caplog.set_level(logging.DEBUG)
    home, bed = ward
    bed.events.publish(Draft(MotionState.MOVING, "I need"), standing=True)
    bed.events.publish(THIRSTY)
    assert home.awaits(f"{BED}/message") == [
        {
            "box": "Bed 4",
            "event_type": "message",
            "id": 7,
            "name": "",
            "text": "I need [water?].",
            "time": 100.0,
            "doubts": [{"label": "WATER", "alternatives": ["WINE"]}],
        }
    ]
    bed.events.publish(Changed(replace(THIRSTY, retracted=True)))
    bed.events.publish(Alerts((CHOKING,)), standing=True)
    assert home.awaits(f"{BED}/message", 2)[1]["event_type"] == "retracted"
    home.awaits(f"{BED}/state", 2)

    late = neighbour()
    late.awaits(f"{BED}/state")
    kept = b" ".join(one.payload for one in late.heard + home.heard if one.retain).decode()
    assert "online" in kept
    assert not re.search("need|water|choke", kept + caplog.text, re.IGNORECASE)


def test_home_assistants_entities_follow_the_box_and_command_it(ward):
    home, bed = ward
    entities = {
        tuple(one.topic.split("/")[1::2]): json.loads(one.payload)
        for one in home.heard
        if re.fullmatch(r"homeassistant/\w+/handsay-bed-4/\w+/config", one.topic) and one.retain
    }
    assert len({entity["unique_id"] for entity in entities.values()}) == 7
    for entity in entities.values():
        assert entity["device"]["name"] == "Bed 4"
        assert home.on(entity["availability_topic"]) == ["online"]
    templates = jinja2.Environment()
    templates.filters["to_json"] = json.dumps

    def sensors():
        return [
            templates.from_string(entity["value_template"]).render(
                value_json=home.on(entity["state_topic"])[-1]
            )
            for (platform, _), entity in sorted(entities.items())
            if platform == "binary_sensor"
        ]

    assert sensors() == ["OFF", "OFF", "OFF"]
    bed.events.publish(Alerts((CHOKING,)), standing=True)
    eventually(lambda: sensors() == ["ON", "OFF", "OFF"])
    bed.health.failing("camera", "No picture.")
    eventually(lambda: sensors() == ["ON", "ON", "OFF"])
    bed.events.publish(THIRSTY)
    for event in (entities["event", "alert"], entities["event", "message"]):
        assert home.awaits(event["state_topic"])[0]["event_type"] in event["event_types"]

    notify, button = entities["notify", "reply"], entities["button", "acknowledge"]
    command = templates.from_string(notify["command_template"]).render(value='{ "soon"')
    home.say(notify["command_topic"], command)
    home.say(button["command_topic"], button["payload_press"])
    assert eventually(lambda: bed.acknowledgements) == [(None, "A caregiver")]
    assert bed.replies == [('{ "soon"', "A caregiver")]


def test_each_box_takes_only_its_own_replies(ward, box):
    home, bed = ward
    other = box("Bed 5")
    home.awaits("handsay/bed-5/state")
    home.say("handsay/bed-5/reply", {"text": "Coming.", "name": "Nurse"})
    home.say(f"{BED}/acknowledge", {"id": 3, "name": "Nurse"})
    assert eventually(lambda: other.replies) == [("Coming.", "Nurse")]
    assert eventually(lambda: bed.acknowledgements) == [(3, "Nurse")]
    assert bed.replies == other.acknowledgements == []


def test_retained_commands_are_ignored(mosquitto, neighbour, box):
    mosquitto.start()
    home = neighbour()
    home.say(f"{BED}/acknowledge", {}, retain=True)
    bed = box(standing=[Alerts((CHOKING,))])
    assert "retain" in home.awaits(f"{BED}/refused")[0]["error"]
    home.say(f"{BED}/reply", "Old news.", retain=True)
    home.say(f"{BED}/reply", "New.")
    assert eventually(lambda: bed.replies) == [("New.", "A caregiver")]
    assert bed.acknowledgements == []


def test_refusals_are_explained_and_the_bridge_goes_on(ward):
    home, bed = ward
    home.say(f"{BED}/acknowledge", {"id": 404})
    assert home.awaits(f"{BED}/refused") == [
        {"box": "Bed 4", "topic": f"{BED}/acknowledge", "error": "There is no such alert."}
    ]
    for _ in range(25):  # More than the broker keeps in flight for one client.
        home.say(f"{BED}/reply", "x" * 100_000)
    home.say(f"{BED}/reply", {"text": "🙂" * 1000, "name": "🙂" * 40})
    assert eventually(lambda: bed.replies) == [("🙂" * 1000, "🙂" * 40)]
    assert home.on(f"{BED}/availability") == ["online"]


def test_box_goes_offline_when_it_stops(ward):
    home, bed = ward
    bed.running.close()
    assert home.awaits(f"{BED}/availability", 2) == ["online", "offline"]


@pytest.mark.parametrize("was_there", [False, True])
def test_open_alert_gets_through_when_the_broker_comes_back(mosquitto, neighbour, box, was_there):
    bed = box()
    if was_there:
        mosquitto.start()
        assert bed.reports("Connected").ok
        mosquitto.kill()
    assert not bed.reports("Cannot reach").ok
    bed.events.publish(Alerts((CHOKING,)), standing=True)
    mosquitto.start()
    assert bed.reports("Connected").ok

    home = neighbour()
    assert home.awaits(f"{BED}/state")[-1]["emergencies"] == 1
    assert home.awaits(f"{BED}/availability") == ["online"]
    home.say("homeassistant/status", "online")
    assert home.awaits(f"{BED}/alert")[0]["label"] == "CHOKE"
    home.say(f"{BED}/acknowledge", {"id": 3})
    assert eventually(lambda: bed.acknowledgements) == [(3, "A caregiver")]


def test_frozen_broker_is_noticed_and_what_it_missed_is_sent(
    mosquitto, neighbour, box, monkeypatch
):
    monkeypatch.setattr(link, "KEEPALIVE_SECONDS", 1)
    mosquitto.start()
    home, bed = neighbour(), box()
    home.awaits(f"{BED}/state")
    mosquitto.signal(signal.SIGSTOP)
    try:
        bed.events.publish(THIRSTY)
        assert not bed.reports("no answer").ok
        bed.events.publish(Alerts((CHOKING,)), standing=True)
    finally:
        mosquitto.signal(signal.SIGCONT)
    assert home.awaits(f"{BED}/alert")[0]["event_type"] == "emergency"
    assert home.awaits(f"{BED}/message")[0]["id"] == 7


def test_password_and_access_list_problems_are_named(mosquitto, box, tmp_path, caplog):
    subprocess.run(["mosquitto_passwd", "-c", "-b", "users", "ward", "open sesame"], check=True)
    (tmp_path / "access").write_text("user ward\ntopic handsay/#\ntopic homeassistant/#\n")
    mosquitto.start(f"password_file {tmp_path}/users", f"acl_file {tmp_path}/access")
    assert box("a", username="ward", password="open sesame").reports("Connected").ok
    assert not box("b", username="ward", password="sesame").reports("mqtt.password").ok
    astray = box("c", username="ward", password="open sesame", discovery_prefix="elsewhere")
    assert not astray.reports("publish to elsewhere/").ok
    assert "sesame" not in caplog.text


def test_tls_checks_the_brokers_certificate(mosquitto, box, tmp_path):
    subprocess.run(
        "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=broker "
        "-addext subjectAltName=IP:127.0.0.1 -addext keyUsage=digitalSignature,keyCertSign "
        "-keyout key.pem -out broker.pem",
        shell=True,
        check=True,
    )
    mosquitto.start(
        "allow_anonymous true", f"certfile {tmp_path}/broker.pem", f"keyfile {tmp_path}/key.pem"
    )
    assert box("a", tls=True, authority="broker.pem").reports("Connected").ok
    assert not box("b", tls=True).reports("not trusted").ok
    assert not box("c", tls=True, authority="key.pem").reports("must be a PEM certificate").ok
    assert not box("d").reports("mqtt.tls").ok


def test_no_broker_is_no_part_of_health(box):
    assert "broker" not in box(host="").health.checkup().parts
