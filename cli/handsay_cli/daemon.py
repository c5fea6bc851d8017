"""Builds the daemon's graph, and keeps its threads and listeners for as long as it runs."""

import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from pathlib import Path

from handsay.access.audience import Audience
from handsay.access.entrance import Entrance
from handsay.access.pairing import Pairing
from handsay.access.pin import OwnerPin
from handsay.allocator import share_one_heap
from handsay.conversation.alarm import Alarm
from handsay.conversation.conversation import Conversation
from handsay.conversation.exchange import Exchange
from handsay.conversation.history import History
from handsay.conversation.preferences import Preferring
from handsay.conversation.retention import Retention
from handsay.conversation.visits import Visits
from handsay.desk.desk import Desk
from handsay.desk.switches import Switches
from handsay.errors import HandsayError
from handsay.events import Events
from handsay.health import Health
from handsay.language.sentence import compose
from handsay.lights import shining
from handsay.packs import Shelf
from handsay.pins import Pins
from handsay.pipeline import Pipeline
from handsay.preview import Preview
from handsay.settings import Settings
from handsay.stages import review_examples
from handsay.store.devices import DeviceTable
from handsay.store.examples import ExampleTable
from handsay.store.keeping import kept_open
from handsay.store.messages import MessageTable
from handsay.store.state import StateTable
from handsay.supply import Stages, Supply
from handsay.surroundings import AddressWatch, ClockWatch
from handsay.teaching.tutor import Tutor
from handsay.watchdog import Watchdog
from handsay.worker import working
from handsay_web.app import desk_app, phone_app
from handsay_web.box import Box
from handsay_web.server import EVERY_ADDRESS, LOOPBACK, Listener

CHORE_SECONDS = 1.0


@contextmanager
def assembled(
    settings: Settings,
    data_dir: Path,
    erase_old: bool = True,
    clock: Callable[[], float] = time.monotonic,
) -> Iterator[Box]:
    """Everything but the camera and the listeners. `erase_old` applies to a kiosk."""
    share_one_heap()
    events, preview, packs, reading = Events(), Preview(), Shelf(data_dir), settings.reading
    health = Health(events)
    with ExitStack() as stack:
        database = stack.enter_context(kept_open(data_dir, health))
        messages, examples, state = (
            MessageTable(database),
            ExampleTable(database),
            StateTable(database),
        )

        history, alarm = History(messages, events, health), Alarm(state, events, clock)
        stack.callback(history.flush)
        preferring = Preferring(state, events)
        visits = Visits(settings.box.profile, history, alarm, events, clock)
        exchange = Exchange(history, alarm, visits, preferring, events, clock)
        conversation = Conversation(exchange, events, partial(compose, language=reading.language))

        stages = Stages(reading.mode)
        supply = Supply(reading, packs, examples, stages, health)
        supply.refresh()
        stack.enter_context(working("supply", supply.watch))
        stack.callback(supply.close)
        review = partial(
            review_examples, language=reading.language, vocabulary=reading.vocabulary, packs=packs
        )
        tutor = Tutor(examples, preferring, review, supply.refresh)
        stack.callback(tutor.close)

        switches = Switches(reading.mode, state, events, supply.want_mode)
        desk = Desk(
            *(stages, conversation, exchange, history, alarm, visits, switches, preferring),
            *(events, tutor.keep_example),
        )
        pipeline = Pipeline(stages, desk, preview, health, Watchdog())

        pins = Pins(settings.lights, alarm.call, health)
        stack.enter_context(shining(pins, settings.lights.quiet, events))
        pin, pairing = OwnerPin(state, clock), Pairing(DeviceTable(database), clock)
        audience = Audience(pairing, pin, events)
        chores = [audience.refresh, ClockWatch(health).tick]
        if visits.kiosk and erase_old:
            chores.append(Retention(messages, history).tick)
        stack.enter_context(doing(chores))
        yield Box(
            *(settings, events, health, preview, pipeline, switches, history, exchange, alarm),
            *(visits, preferring, packs, examples, tutor, pin, pairing, audience),
            Entrance(settings.web, data_dir),
        )


@contextmanager
def serving(box: Box) -> Iterator[int]:
    """Gives the desk listener's port. Phones and the broker are kept trying if they fail."""
    settings, entrance = box.settings, box.entrance
    with ExitStack() as stack:
        desk = Listener(LOOPBACK, settings.web.port, desk_app(box))
        stack.callback(desk.close)
        listen: Callable[[], None] = lambda: None  # noqa: E731
        if settings.web.phone_port:
            phones = Listener(EVERY_ADDRESS, settings.web.phone_port, phone_app(box), entrance.tls)
            stack.callback(phones.close)
            listen = phones.open
        stack.callback(box.events.close)
        stack.callback(box.preview.close)
        desk.open()
        stack.enter_context(doing([AddressWatch(entrance, box.audience, listen, box.health).tick]))
        if settings.mqtt.host:
            from handsay.broker.bridge import bridging

            inward = box.exchange.reply, box.alarm.acknowledge
            stack.enter_context(
                bridging(settings.mqtt, settings.box, box.events, box.health, *inward)
            )
        yield desk.port


@contextmanager
def doing(chores: Sequence[Callable[[], None]]) -> Iterator[None]:
    """Now, and then every second. A failing disk is reported by the store."""

    def do_all() -> None:
        for chore in chores:
            with suppress(HandsayError):
                chore()

    def repeat(stopping: threading.Event) -> None:
        while not stopping.wait(CHORE_SECONDS):
            do_all()

    do_all()
    with working("chores", repeat):
        yield
