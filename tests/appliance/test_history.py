import sqlite3
import stat
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from appliance.running import PATIENCE_SECONDS, eventually
from handsay.conversation.history import RETRY_SECONDS, History
from handsay.conversation.message import Changed, Message
from handsay.events import BACKLOG
from handsay.health import Checkup
from handsay.reading.tokens import Alternative, Kind, Token
from handsay.store.database import FILE_NAME, Database, StoreError
from handsay.store.messages import MessageTable
from handsay.store.schema import MIGRATIONS

HELP = Token(Kind.SIGN, "HELP", 0.0, 1.0, 0.5, False, (Alternative("SUPPORT", 0.25),), True)
ANNA = Token(Kind.SPELLED, "ANNA", 1.0, 2.0, 0.75, True)


@pytest.fixture
def heard(box):
    with box.events.subscribe() as subscription:

        def next_of(kind, patience=PATIENCE_SECONDS):
            while (event := subscription.next(patience)) and not isinstance(event, kind):
                pass
            return event

        yield next_of


def on_disk(box):
    return MessageTable(box.database).page(100, 0, 100, False, "")


def test_message_is_saved_before_it_is_published(box, heard):
    box.history.add("signer", "Help(?) Anna.", (HELP, ANNA))
    message = heard(Message)
    assert on_disk(box) == [message]
    assert message.tokens == (HELP, ANNA)


@settings(max_examples=15, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.tuples(st.sampled_from("aaase"), st.integers(1, 30)), max_size=40))
def test_pages_agree_with_a_plain_list_whatever_is_added_seen_or_erased(box, monkeypatch, steps):
    monkeypatch.setattr("handsay.conversation.history.RECENT", 5)
    with TemporaryDirectory() as folder, Database(Path(folder)) as database:
        history, expected = History(MessageTable(database), box.events, box.health), {}
        for step, number in steps:
            if step == "a":
                expected[history.add("signer", "Text")] = ()
            elif step == "e":
                history.erase(number)
                expected.pop(number, None)
            else:
                seen = (str(number),)
                changed = history.amend(lambda message: replace(message, seen_by=seen))  # noqa: B023
                expected |= {message.id: seen for message in changed}
        history.published()
        for source in (history, History(MessageTable(database), box.events, box.health)):
            assert {message.id: message.seen_by for message in source.every(0)} == expected
            assert [message.id for message in source.page(7)] == list(expected)[-7:]


def test_first_schema_opens_whole(tmp_path):
    with closing(sqlite3.connect(tmp_path / FILE_NAME)) as connection, connection:
        for statement in MIGRATIONS[0]:
            connection.execute(statement)
        connection.execute("INSERT INTO messages VALUES (4, 'signer', 'ПРИВЕТ', 9.5, '[]')")
        connection.execute("PRAGMA user_version = 1")
    with Database(tmp_path) as database:
        found = MessageTable(database).page(10, 0, 9, True, "привет")
    assert found == [Message(4, "signer", "ПРИВЕТ", 9.5)]


def test_stalled_disk_does_not_hold_a_message_back_or_lose_it(box, heard, clock):
    with closing(sqlite3.connect(box.database.path)) as other:
        other.execute("BEGIN IMMEDIATE")
        box.history.add("signer", "One")
        box.history.publish_overdue()
        assert heard(Message, patience=0) is None
        clock.sleep(1.5)
        box.history.publish_overdue()
        assert not heard(Message).saved
        assert [message.saved for message in box.history.page(10)] == [False]
        assert not box.health.checkup().ok
    assert heard(Changed).message == on_disk(box)[0]
    eventually(lambda: box.health.checkup().ok)


def test_messages_that_could_not_be_saved_are_saved_when_the_disk_is_back(box, heard, clock):
    away = box.database.path.rename("away")
    for text in ("One", "Two"):
        box.history.add("signer", text)
        assert not heard(Message).saved
    assert "not being saved" in box.health.checkup().parts["store"].detail
    away.rename(box.database.path)
    clock.sleep(RETRY_SECONDS)
    box.history.publish_overdue()
    assert [heard(Changed).message.saved for _ in range(2)] == [True, True]
    assert [(message.id, message.text) for message in on_disk(box)] == [(1, "One"), (2, "Two")]


def test_order_survives_a_restart_with_the_clock_set_back(box):
    box.history.add("signer", "Before")
    box.history.flush()
    later = History(MessageTable(box.database), box.events, box.health, wall_clock=lambda: 0.0)
    later.add("signer", "After")
    later.published()
    assert [message.text for message in later.page(10)] == ["Before", "After"]


def test_subscriber_that_never_reads_costs_the_sender_nothing(box):
    with box.events.subscribe() as subscription:
        for number in range(2 * BACKLOG):
            box.events.publish(number)
        assert subscription.missed
        assert subscription.next(0) == BACKLOG


def test_loop_that_stops_turning_is_a_fault_until_it_turns_again(box, clock, heard):
    clock.sleep(6)
    assert box.health.checkup().ok
    box.health.loop_turned(with_frame=False)
    clock.sleep(6)
    box.health.working("camera", "Watching.")
    box.health.loop_turned(with_frame=False)
    assert [heard(Checkup).parts["pipeline"].ok for _ in range(3)] == [True, False, True]


def test_data_is_private_to_its_owner(box):
    paths = box.database.path.parent, box.database.path
    assert [stat.S_IMODE(path.stat().st_mode) for path in paths] == [0o700, 0o600]


@pytest.mark.parametrize("complaint", ["newer handsay", "not a database"])
def test_newer_or_foreign_database_is_refused_untouched(tmp_path, complaint):
    path = tmp_path / FILE_NAME
    with closing(sqlite3.connect(path)) as connection:
        connection.execute("PRAGMA user_version = 99")
    if complaint == "not a database":
        path.write_text("A shopping list. " * 100)
    before = path.read_bytes()
    with pytest.raises(StoreError, match=complaint):
        Database(tmp_path)
    assert path.read_bytes() == before
