"""Debian's mosquitto on loopback, and somebody else who uses it."""

import getpass
import json
import os
import shutil
import socket
import subprocess
import threading

from paho.mqtt.client import Client, MQTTv5
from paho.mqtt.enums import CallbackAPIVersion
from paho.mqtt.subscribeoptions import SubscribeOptions

from appliance.running import PATIENCE_SECONDS, eventually

MOSQUITTO = shutil.which("mosquitto", path=f"{os.environ['PATH']}:/usr/sbin")


class Mosquitto:
    """It keeps nothing over a restart. Its port is chosen before it starts."""

    def __init__(self, folder):
        assert MOSQUITTO, "These tests need the package mosquitto."
        self._configuration = folder / "mosquitto.conf"
        self._process = None
        with socket.create_server(("127.0.0.1", 0)) as free:
            self.port = free.getsockname()[1]

    def start(self, *lines):
        lines = [f"listener {self.port} 127.0.0.1", *(lines or ["allow_anonymous true"])]
        self._configuration.write_text("\n".join([f"user {getpass.getuser()}", *lines, ""]))
        command = [MOSQUITTO, "-c", self._configuration]
        self._process = subprocess.Popen(command, stderr=subprocess.DEVNULL)
        eventually(self._listening)

    def kill(self):
        if self._process:
            self._process.kill()
            self._process.wait()

    def signal(self, number):
        self._process.send_signal(number)

    def _listening(self):
        assert self._process.poll() is None, "mosquitto did not start"
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.port)) == 0


class Neighbour:
    """Hears everything on the broker, as Home Assistant might."""

    def __init__(self, port):
        self.heard = []
        subscribed = threading.Event()
        self._client = Client(CallbackAPIVersion.VERSION2, protocol=MQTTv5)
        self._client.on_message = lambda _, __, message: self.heard.append(message)
        self._client.on_subscribe = lambda *_: subscribed.set()
        self._client.connect("127.0.0.1", port)
        self._client.subscribe("#", options=SubscribeOptions(qos=1, retainAsPublished=True))
        self._client.loop_start()
        assert subscribed.wait(PATIENCE_SECONDS)

    def say(self, topic, payload, retain=False):
        text = json.dumps(payload) if isinstance(payload, dict) else payload
        self._client.publish(topic, text, 1, retain).wait_for_publish(PATIENCE_SECONDS)

    def on(self, topic):
        payloads = [message.payload for message in self.heard if message.topic == topic]
        return [json.loads(one) if one.startswith(b"{") else one.decode() for one in payloads]

    def awaits(self, topic, count=1):
        eventually(lambda: len(self.on(topic)) >= count)
        return self.on(topic)

    def leave(self):
        self._client.disconnect()
        self._client.loop_stop()
