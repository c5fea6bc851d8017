"""The connection to the broker, made again whenever it is lost. One thread runs all of it."""

import logging
import ssl
import threading
import time

from paho.mqtt.client import Client, MQTTMessage, MQTTv5
from paho.mqtt.enums import CallbackAPIVersion
from paho.mqtt.packettypes import PacketTypes
from paho.mqtt.properties import Properties
from paho.mqtt.reasoncodes import ReasonCode
from paho.mqtt.subscribeoptions import SubscribeOptions

from handsay.broker.inbox import SHAPES, Inbox
from handsay.broker.outbox import STALE_SECONDS, Outbox, Post
from handsay.broker.topics import OFFLINE, ONLINE, Topics
from handsay.errors import HandsayError
from handsay.health import Health
from handsay.settings import MqttSettings

log = logging.getLogger(__name__)

PART = "broker"
TURN_SECONDS = 0.05
"""The longest that news waits while the connection is idle."""
RETRY_SECONDS = 2.0
KEEPALIVE_SECONDS = 10
"""The broker calls a silent box offline after one and a half times this."""
INTRODUCTION_SECONDS = 2.0
"""The least time between two, however often Home Assistant is said to have started."""
LARGEST_PACKET_BYTES = 16_384
"""The longest reply fits, with every character escaped. The broker sends nothing larger."""
MOST_IN_FLIGHT = 50
WITH_WILL = ReasonCode(PacketTypes.DISCONNECT, "Disconnect with will message")


class Link:
    def __init__(
        self, settings: MqttSettings, topics: Topics, outbox: Outbox, inbox: Inbox, health: Health
    ) -> None:
        self._settings, self._topics, self._health = settings, topics, health
        self._outbox, self._inbox = outbox, inbox
        self._broker = f"MQTT broker at {settings.host}:{settings.port}"
        self._in_flight: dict[int, Post] = {}
        self._denied: set[str] = set()
        self._answer: ReasonCode | None = None
        self._unknown = False
        """The broker or Home Assistant has started afresh since the last introduction."""
        health.working(PART, f"Connecting to the {self._broker}.")

    def keep(self, stopping: threading.Event) -> None:
        while not stopping.is_set():
            try:
                problem = self._session(stopping)
            except HandsayError as error:
                problem = str(error)
            except ssl.SSLCertVerificationError as error:
                problem = (
                    f"The {self._broker} has a certificate that is not trusted: "
                    f"{error.verify_message.rstrip('.')}. Check mqtt.host and mqtt.authority."
                )
            except (OSError, UnicodeError) as error:
                problem = (
                    f"Cannot reach the {self._broker}: {getattr(error, 'strerror', 0) or error}. "
                    "Check that it is running, and mqtt.host, mqtt.port and mqtt.tls."
                )
            except Exception:  # Alerts must go on, whatever a strange packet did to the library.
                log.exception("The connection to the broker failed.")
                problem = f"The connection to the {self._broker} failed. See the log."
            if not stopping.is_set():
                self._health.failing(PART, problem)
            stopping.wait(RETRY_SECONDS)

    def _session(self, stopping: threading.Event) -> str:
        """One connection, and why it ended."""
        self._in_flight, self._denied, self._answer = {}, set(), None
        limits = Properties(PacketTypes.CONNECT)  # type: ignore[no-untyped-call]
        limits.MaximumPacketSize = LARGEST_PACKET_BYTES
        client, settings, introduced = self._client(), self._settings, -INTRODUCTION_SECONDS
        client.connect(settings.host, settings.port, KEEPALIVE_SECONDS, properties=limits)
        try:
            while not client.loop(TURN_SECONDS):
                if self._unknown and time.monotonic() - introduced >= INTRODUCTION_SECONDS:
                    self._unknown, introduced = False, time.monotonic()
                    self._outbox.introduce()
                leaving = stopping.is_set()
                if client.is_connected():
                    self._send(client)
                if leaving:
                    break
        finally:
            client.disconnect(WITH_WILL)
        if self._answer is None:
            return f"There is no answer from the {self._broker}. Check mqtt.port and mqtt.tls."
        if self._answer.is_failure:
            return (
                f"The {self._broker} refused this box: {self._answer}. "
                "Check mqtt.username and mqtt.password, and that it speaks MQTT 5."
            )
        return f"Lost the {self._broker}. If this goes on, check that no other box has this name."

    def _client(self) -> Client:
        """A new one has no queue of its own, so nothing stale or erased is sent."""
        settings = self._settings
        client = Client(CallbackAPIVersion.VERSION2, f"handsay-{self._topics.id}", protocol=MQTTv5)
        client.will_set(self._topics.own("availability"), OFFLINE, qos=1, retain=True)
        if settings.username:
            client.username_pw_set(settings.username, settings.password or None)
        if settings.tls or settings.authority:
            try:
                client.tls_set_context(
                    ssl.create_default_context(cafile=settings.authority or None)
                )
            except OSError as error:
                raise HandsayError(
                    f"mqtt.authority must be a PEM certificate that handsay can read, "
                    f"and {settings.authority} is not."
                ) from error
        client.on_connect = lambda _, __, ___, answer, ____: self._answered(client, answer)
        client.on_publish = lambda _, __, number, answer, ___: self._published(number, answer)
        client.on_message = lambda _, __, message: self._received(message)
        return client

    def _answered(self, client: Client, answer: ReasonCode) -> None:
        self._answer = answer
        if not answer.is_failure:
            # At QoS 1, mosquitto stops sending once it has dropped 20 packets as too large.
            options = SubscribeOptions(qos=0, retainAsPublished=True)
            heard = [*map(self._topics.own, SHAPES), self._topics.home_assistant]
            client.subscribe([(topic, options) for topic in heard])
            self._unknown = True

    def _send(self, client: Client) -> None:
        parts = self._health.checkup().parts
        failing = sorted(name for name, part in parts.items() if not part.ok and name != PART)
        sent = set(self._in_flight.values())
        unsent = [post for post in self._outbox.due(failing) if post not in sent]
        for post in unsent[: MOST_IN_FLIGHT - len(sent)]:
            expiry = Properties(PacketTypes.PUBLISH)  # type: ignore[no-untyped-call]
            if not post.retained:  # Nor may the broker keep it for a subscriber who is away.
                expiry.MessageExpiryInterval = STALE_SECONDS
            number = client.publish(post.topic, post.payload, 1, post.retained, expiry).mid
            self._in_flight[number] = post

    def _published(self, number: int, answer: ReasonCode) -> None:
        post = self._in_flight.pop(number)
        self._outbox.delivered(post)
        self._denied.discard(post.topic)
        if answer.is_failure:
            self._denied.add(post.topic)
        if self._denied:
            self._health.failing(
                PART,
                f"The {self._broker} does not let this box publish to {min(self._denied)}. "
                "Check its access list.",
            )
        else:
            self._health.working(PART, f"Connected to the {self._broker}.")

    def _received(self, message: MQTTMessage) -> None:
        leaf = message.topic.rpartition("/")[2]
        if leaf not in SHAPES:
            self._unknown |= message.payload == ONLINE.encode()
            return
        try:
            self._inbox.receive(leaf, bytes(message.payload), message.retain)
        except HandsayError as error:
            self._outbox.refuse(leaf, str(error))
