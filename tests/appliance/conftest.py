from types import SimpleNamespace

import pytest

from appliance.rig import PIN, Rig
from handsay.conversation.history import History
from handsay.events import Events
from handsay.health import Health
from handsay.settings import Profile
from handsay.store.database import Database
from handsay.store.messages import MessageTable


@pytest.fixture
def box(tmp_path, clock):
    """The history alone, on a clock that the test moves."""
    events = Events()
    health = Health(events, clock)
    with Database(tmp_path / "box") as database:
        history = History(MessageTable(database), events, health, clock)
        yield SimpleNamespace(events=events, health=health, database=database, history=history)


@pytest.fixture
def rigs(tmp_path):
    started = []

    def start(*arguments, **options):
        started.append(Rig(tmp_path / f"rig{len(started)}", *arguments, **options))
        return started[-1]

    yield start
    for rig in started:
        rig.stop()


@pytest.fixture
def rig(rigs):
    return rigs()


@pytest.fixture
def kiosk(rigs):
    started = rigs(Profile.KIOSK)
    started.box.pin.reset(PIN)
    return started
