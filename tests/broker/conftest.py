from contextlib import ExitStack

import pytest

from appliance.running import eventually
from broker.brokers import Mosquitto, Neighbour
from handsay.broker import link
from handsay.broker.bridge import bridging
from handsay.errors import InputError
from handsay.events import Events
from handsay.health import Health
from handsay.settings import BoxSettings, MqttSettings


class Box:
    """The bridge, and what it asked of the conversation."""

    def __init__(self, name, settings, standing):
        self.events = Events()
        self.health = Health(self.events)
        self.replies, self.acknowledgements = [], []
        for event in standing:
            self.events.publish(event, standing=True)
        self.running = ExitStack()
        self.running.enter_context(
            bridging(
                settings, BoxSettings(name), self.events, self.health, self.reply, self.acknowledge
            )
        )

    def reply(self, text, name):
        self.replies.append((text, name))

    def acknowledge(self, number, name):
        if number == 404:
            raise InputError("There is no such alert.")
        self.acknowledgements.append((number, name))

    def reports(self, words):
        eventually(lambda: words in self.health.checkup().parts["broker"].detail)
        return self.health.checkup().parts["broker"]


@pytest.fixture
def mosquitto(tmp_path):
    broker = Mosquitto(tmp_path)
    yield broker
    broker.kill()


@pytest.fixture
def neighbour(mosquitto):
    with ExitStack() as stack:

        def join():
            one = Neighbour(mosquitto.port)
            stack.callback(one.leave)
            return one

        yield join


@pytest.fixture
def box(mosquitto, monkeypatch):
    monkeypatch.setattr(link, "RETRY_SECONDS", 0.1)
    monkeypatch.setattr(link, "INTRODUCTION_SECONDS", 0.1)
    with ExitStack() as stack:

        def start(name="Bed 4", standing=(), host="127.0.0.1", **settings):
            one = Box(name, MqttSettings(host, mosquitto.port, **settings), standing)
            stack.enter_context(one.running)
            return one

        yield start
