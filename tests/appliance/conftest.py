from contextlib import ExitStack
from types import SimpleNamespace

import pytest

from handsay.conversation.history import History
from handsay.events import Events
from handsay.health import Health
from handsay.preview import Preview
from handsay.store.database import Database
from handsay.store.messages import MessageTable
from handsay_web.app import desk_app
from handsay_web.server import Listener


@pytest.fixture
def box(tmp_path, clock):
    """Everything downstream of the conversation, on a clock that the test moves."""
    events = Events()
    health = Health(events, clock)
    with Database(tmp_path / "box") as database:
        history = History(MessageTable(database), events, health, clock)
        yield SimpleNamespace(
            events=events, health=health, database=database, history=history, preview=Preview()
        )


@pytest.fixture
def served(box):
    with ExitStack() as stack:
        listener = stack.enter_context(Listener(0))
        stack.callback(box.events.close)
        stack.callback(box.preview.close)
        listener.serve(desk_app(box.history, box.events, box.health, box.preview))
        box.address, box.port = listener.address, int(listener.address.split(":")[2][:-1])
        yield box
