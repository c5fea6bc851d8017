"""What goes out and what is let in, with no broker and no waiting."""

import json
import re
from contextlib import suppress
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from handsay.broker.inbox import MOST_AT_ONCE, Inbox
from handsay.broker.outbox import MOST_MESSAGES, REPEAT_SECONDS, STALE_SECONDS, Outbox
from handsay.broker.topics import Topics
from handsay.conversation.alert import Alert, Alerts, AlertState, Tier
from handsay.conversation.message import CAREGIVER, SIGNER, Changed, Erased, Message
from handsay.errors import InputError, TooSoonError

CHOKING = Alert(3, Tier.EMERGENCY, "CHOKE", AlertState.OPEN, 100.0)
TOILET = Alert(4, Tier.REQUEST, "TOILET", AlertState.OPEN, 101.0)
HELLO = Message(1, SIGNER, "Hello.", 100.0)


@pytest.fixture
def outbox(clock):
    return Outbox(Topics("bed", "homeassistant"), clock)


def sent(outbox, *events):
    """The kind and id of each message and alert that then goes out."""
    for event in events:
        outbox.note(event)
    posts = outbox.due([])
    for post in posts:
        outbox.delivered(post)
    news = [json.loads(post.payload) for post in posts if not post.retained]
    return [(one["event_type"], one["id"]) for one in news]


def test_alert_is_told_when_it_opens_is_repeated_and_ends(outbox):
    assert sent(outbox, Alerts((TOILET,))) == [("request", 4)]
    assert sent(outbox, Alerts((replace(TOILET, saved=False), CHOKING))) == [("emergency", 3)]
    assert sent(outbox, Alerts((replace(TOILET, count=2), CHOKING))) == [("request", 4)]
    ended = replace(CHOKING, state=AlertState.ACKNOWLEDGED), replace(TOILET, count=2)
    assert sent(outbox, Alerts(ended)) == [("acknowledged", 3)]
    assert sent(outbox, Alerts(ended)) == []


def test_doubtful_alert_that_the_signer_denies_is_never_told(outbox):
    for state in (AlertState.ASKING, AlertState.CANCELLED):
        assert sent(outbox, Alerts((replace(CHOKING, state=state),))) == []


def test_only_an_open_emergency_is_told_again_and_again(outbox, clock):
    sent(outbox, Alerts((CHOKING, TOILET)))
    for _ in range(3):
        clock.sleep(REPEAT_SECONDS - 1)
        assert sent(outbox) == []
        clock.sleep(1)
        assert sent(outbox) == [("emergency", 3)]
    sent(outbox, Alerts((replace(CHOKING, state=AlertState.CANCELLED),)))
    clock.sleep(REPEAT_SECONDS)
    assert sent(outbox) == []


def test_long_outage_loses_old_messages_but_no_open_alert(outbox, clock):
    outbox.note(HELLO)
    outbox.note(Alerts((TOILET,)))
    clock.sleep(STALE_SECONDS)
    outbox.introduce()
    assert sent(outbox, replace(HELLO, id=2)) == [("request", 4), ("message", 2)]


def test_backlog_keeps_the_newest_messages_and_every_alert(outbox):
    news = sent(outbox, Alerts((TOILET,)), *(replace(HELLO, id=n) for n in range(1, 1001)))
    assert news == [("request", 4), *(("message", n) for n in range(1001 - MOST_MESSAGES, 1001))]


def test_retraction_is_told_once_and_a_receipt_not_at_all(outbox):
    answer = replace(HELLO, id=2, sender=CAREGIVER)
    assert sent(outbox, HELLO, answer) == [("message", 1), ("reply", 2)]
    assert sent(outbox, Changed(replace(HELLO, seen_by=("Nurse",)))) == []
    assert sent(outbox, Changed(replace(HELLO, retracted=True))) == [("retracted", 1)]
    assert sent(outbox, Changed(replace(HELLO, retracted=True, seen_by=("Nurse",)))) == []


@pytest.mark.parametrize(
    ("erased", "left"), [(Erased(2), [1, 3]), (Erased(2, upto=True), [3]), (Erased(None), [])]
)
def test_erased_message_is_not_sent_later(outbox, erased, left):
    messages = [replace(HELLO, id=number) for number in (1, 2, 3)]
    assert sent(outbox, *messages, erased) == [("message", number) for number in left]


@pytest.mark.parametrize(
    ("leaf", "payload"),
    [
        ("reply", b""),
        ("reply", b" \n"),
        ("reply", b"secret " * 200),
        ("reply", b"secret \xff"),
        ("reply", b'{"text": "secret"'),
        ("reply", b'{"text": "secret \\ud800"}'),
        ("reply", b'{"text": "secret", "name": "%s"}' % (b"x" * 41)),
        ("reply", b'{"text": ' + b"[" * 5000),
        ("acknowledge", b""),
        ("acknowledge", b"3"),
        ("acknowledge", b'{"ID": 3}'),
        ("acknowledge", b'{"id": null}'),
        ("acknowledge", b'{"id": true}'),
        ("acknowledge", b'{"id": 0}'),
        ("acknowledge", b'{"id": 99999999999999999999}'),
    ],
)
def test_bad_command_does_nothing_and_is_not_quoted(leaf, payload):
    with pytest.raises(InputError, match=r"^Send (?!.*secret)"):
        Inbox(pytest.fail, pytest.fail).receive(leaf, payload, retained=False)


@given(st.binary() | st.text().map(str.encode))
def test_any_reply_is_taken_as_text_or_refused(payload):
    taken = []
    with suppress(InputError):
        Inbox(lambda text, _: taken.append(text), pytest.fail).receive("reply", payload, False)
    assert all(text and text in payload.decode() for text in taken)


def test_flood_of_replies_is_cut_short_and_does_not_stop_an_acknowledgement(clock):
    taken = []
    inbox = Inbox(lambda text, _: taken.append(text), lambda id, _: taken.append(id), clock)
    for _ in range(MOST_AT_ONCE):
        inbox.receive("reply", b"Hi", False)
    with pytest.raises(TooSoonError):
        inbox.receive("reply", b"Hi", False)
    inbox.receive("acknowledge", b'{"id": 3}', False)
    clock.sleep(1)
    inbox.receive("reply", b"Again", False)
    assert taken == ["Hi"] * MOST_AT_ONCE + [3, "Again"]


@given(st.text(min_size=1, max_size=64))
def test_any_name_makes_a_safe_topic(name):
    assert re.fullmatch(r"[a-z0-9_-]+", Topics(name, "homeassistant").id)


def test_names_that_lose_characters_stay_apart():
    names = ["Палата 1", "Комната 1", "1", "Bed 1", "Bed/1", "Bed #1"]
    assert len({Topics(name, "homeassistant").id for name in names}) == len(names)
