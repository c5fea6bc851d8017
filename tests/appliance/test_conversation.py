import sqlite3
import stat
from contextlib import closing

import pytest

from appliance.running import PATIENCE_SECONDS, eventually
from handsay.conversation.conversation import LONGEST_MESSAGE_TOKENS, Conversation
from handsay.conversation.history import RETRY_SECONDS, History
from handsay.conversation.message import Draft, Message
from handsay.events import BACKLOG
from handsay.health import Checkup
from handsay.language.sentence import compose
from handsay.reading.tokens import Alternative, Kind, MotionState, Reading, Token
from handsay.store.database import FILE_NAME, Database, StoreError
from handsay.store.messages import MessageTable

HELP = Token(Kind.SIGN, "HELP", 0.0, 1.0, 0.5, False, (Alternative("SUPPORT", 0.25),), True)
ANNA = Token(Kind.SPELLED, "ANNA", 1.0, 2.0, 0.75, True)
MOVING, ABSENT = MotionState.MOVING, MotionState.ABSENT


@pytest.fixture
def heard(box):
    with box.events.subscribe() as subscription:

        def next_of(kind, patience=PATIENCE_SECONDS):
            while (event := subscription.next(patience)) and not isinstance(event, kind):
                pass
            return event

        yield next_of


def on_disk(box):
    return MessageTable(box.database).page(100, None, 0)


def test_draft_grows_and_is_saved_before_it_is_published(box, heard):
    conversation = Conversation(box.history, box.events, compose)
    conversation.update(Reading(MOVING, tokens=(HELP,), draft=(ANNA,)))
    assert heard(Draft) == Draft(ABSENT)
    assert heard(Draft) == Draft(MOVING, compose([HELP, ANNA]), (HELP,), (ANNA,))
    assert not conversation.between_messages

    conversation.update(Reading(ABSENT, tokens=(ANNA,), ended=True))
    message = heard(Message)
    assert (message.text, message.tokens) == (compose([HELP, ANNA]), (HELP, ANNA))
    assert on_disk(box) == [message]
    assert conversation.between_messages


def test_still_hands_and_an_empty_message_publish_nothing(box, heard):
    conversation = Conversation(box.history, box.events, compose)
    heard(Draft)
    conversation.update(Reading(ABSENT))
    conversation.update(Reading(ABSENT, ended=True))
    box.history.flush()
    assert heard(object, patience=0) is None


def test_signing_that_never_pauses_is_sent_in_parts(box, heard):
    conversation = Conversation(box.history, box.events, compose)
    for number in range(LONGEST_MESSAGE_TOKENS + 3):
        conversation.update(
            Reading(MOVING, tokens=(ANNA,), ended=number > LONGEST_MESSAGE_TOKENS + 1)
        )
    assert [len(heard(Message).tokens) for _ in range(2)] == [LONGEST_MESSAGE_TOKENS, 3]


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
    assert heard(Message) == on_disk(box)[0]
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
    assert [heard(Message).saved for _ in range(2)] == [True, True]
    assert [(message.id, message.text) for message in on_disk(box)] == [(1, "One"), (2, "Two")]


def test_order_survives_a_restart_with_the_clock_set_back(box):
    box.history.add("signer", "Before")
    box.history.flush()
    later = History(MessageTable(box.database), box.events, box.health, wall_clock=lambda: 0.0)
    later.add("signer", "After")
    later.flush()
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
