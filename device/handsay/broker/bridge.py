"""Joins the conversation to an MQTT broker."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from handsay.broker.outbox import Outbox
from handsay.broker.topics import Topics
from handsay.events import Events
from handsay.health import Health
from handsay.settings import BoxSettings, MqttSettings
from handsay.worker import working


@contextmanager
def bridging(
    settings: MqttSettings,
    box: BoxSettings,
    events: Events,
    health: Health,
    reply: Callable[[str, str], object],
    acknowledge: Callable[[int | None, str], object],
) -> Iterator[None]:
    """Does nothing if no broker is named, and never waits for one.

    `reply(text, name)` and `acknowledge(alert id or None for all, name)` are called on the bridge's
    thread, and raise a HandsayError to refuse.
    """
    if not settings.host:
        yield
        return
    from handsay.broker.inbox import Inbox  # Slow to import, and most boxes have no broker.
    from handsay.broker.link import Link

    topics = Topics(box.name, settings.discovery_prefix)
    outbox = Outbox(topics)
    link = Link(settings, topics, outbox, Inbox(reply, acknowledge), health)
    with events.subscribe() as news:

        def collect(_: threading.Event) -> None:
            """Apart from the link, which a dead network can hold up for longer than news waits."""
            while (event := news.next(None)) is not None:
                outbox.note(event)

        with working("broker", link.keep), working("broker news", collect):
            try:
                yield
            finally:
                news.close()
