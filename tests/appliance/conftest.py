import signal
from contextlib import ExitStack
from types import SimpleNamespace

import pytest

from appliance.running import Daemon
from handsay.conversation.history import History
from handsay.events import Events
from handsay.health import Health
from handsay.preview import Preview
from handsay.store.database import Database
from handsay.store.messages import MessageTable
from handsay_cli.main import main
from handsay_web.app import desk_app
from handsay_web.server import Listener


class Clock:
    def __init__(self):
        self.now = 0.0

    def __call__(self):
        return self.now

    def sleep(self, seconds):
        self.now += seconds


@pytest.fixture
def clock():
    return Clock()


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """Keeps every test away from the user's own settings, data and pins."""
    for name in ("HANDSAY_CONFIG", "HANDSAY_DATA_DIR"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("GPIOZERO_PIN_FACTORY", "mock")
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "config"))
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def handsay(capfd):
    """Runs a command in this process."""

    def run(*arguments):
        capfd.readouterr()
        try:
            status = main([str(argument) for argument in arguments])
        except SystemExit as stop:
            status = stop.code
        out, err = capfd.readouterr()
        return SimpleNamespace(status=status, out=out, err=err)

    handler = signal.getsignal(signal.SIGTERM)
    yield run
    signal.signal(signal.SIGTERM, handler)


@pytest.fixture
def daemon():
    started = []

    def start(*arguments, **options):
        started.append(Daemon(*arguments, **options))
        return started[-1]

    yield start
    for each in started:
        if each.process.returncode is None:
            each.stop(signal.SIGKILL)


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
