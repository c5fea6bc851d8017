"""`handsay run`: builds the daemon's graph and turns the frame loop until it is told to stop."""

from argparse import Namespace
from contextlib import ExitStack, suppress
from functools import partial

from handsay.camera.sources import open_source
from handsay.conversation.conversation import Conversation
from handsay.conversation.history import History
from handsay.events import Events
from handsay.health import Health
from handsay.language.sentence import compose
from handsay.lights import shining
from handsay.pipeline import Pipeline
from handsay.preview import Preview
from handsay.reading.signs.recogniser import Memory
from handsay.stages import open_reader, open_tracker
from handsay.store.database import Database
from handsay.store.examples import ExampleTable
from handsay.store.messages import MessageTable
from handsay.teaching.watch import TaughtWatch
from handsay.worker import working
from handsay_cli.options import data_dir_from, packs_from, settings_from
from handsay_web.app import desk_app
from handsay_web.server import Listener


def main(arguments: Namespace) -> int:
    settings = settings_from(arguments)
    reading, packs = settings.reading, packs_from(arguments)
    events, preview = Events(), Preview()
    health = Health(events)
    with suppress(KeyboardInterrupt), ExitStack() as stack:
        listener = stack.enter_context(Listener(settings.web.port))
        stack.callback(events.close)
        stack.callback(preview.close)
        source = stack.enter_context(open_source(settings.camera.source, health))

        database = stack.enter_context(Database(data_dir_from(arguments)))
        stack.enter_context(database.sole_daemon())
        history = History(MessageTable(database), events, health)
        stack.callback(history.flush)
        conversation = Conversation(history, events, partial(compose, language=reading.language))

        embedded: Memory = {}
        taught = TaughtWatch(
            ExampleTable(database),
            lambda examples: open_reader(
                **vars(reading), examples=examples, packs=packs, memory=embedded
            ),
            health,
        )
        pipeline = Pipeline(
            open_tracker(packs), taught.current_reader(), conversation, preview, health
        )
        stack.enter_context(working("taught signs", partial(taught.watch, pipeline.use_reader)))
        stack.enter_context(shining(settings.lights, events, health))

        listener.serve(desk_app(history, events, health, preview))
        print(f"The desk page is at {listener.address} (Ctrl-C stops it)")
        pipeline.run(source)
    return 0
