import signal
import sqlite3
import threading
from contextlib import closing

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from appliance.running import eventually
from faults.stocked import MESSAGES, first_page_of, part, rows_at, rows_in, say, spoil, stock
from handsay.events import Events
from handsay.health import Health
from handsay.store import schema
from handsay.store.database import FILE_NAME, Database, StoreError
from handsay.store.examples import ExampleTable
from handsay.store.keeping import NOTICE_SECONDS, KeptDatabase
from handsay.store.messages import MessageTable
from handsay.store.pages import PAGE_BYTES
from handsay.store.salvage import is_sound, salvaged
from handsay.store.state import StateTable
from handsay.store.tables import blank, tables_of


@pytest.fixture(scope="module")
def sound(tmp_path_factory):
    return stock(tmp_path_factory.mktemp("sound"))


@pytest.fixture
def path(sound, tmp_path):
    (tmp_path / "box").mkdir()
    (tmp_path / "box" / FILE_NAME).write_bytes(sound.read_bytes())
    return tmp_path / "box" / FILE_NAME


@pytest.fixture
def health():
    return Health(Events())


def state(health):
    return health.checkup().parts["database"]


def test_no_row_could_belong_to_two_tables():
    """Salvage knows a row's table by this alone."""
    for version in range(1, schema.VERSION + 1):
        tables = tables_of(version)
        for one in tables:
            for other in set(tables) - {one}:
                shorter, longer = sorted([one.columns, other.columns], key=len)
                alike = [
                    bool({*a.types} & {*b.types}) for a, b in zip(shorter, longer, strict=False)
                ]
                first = [*alike, False].index(False)
                assert not all(c.has_default for c in (*shorter[first:], *longer[first:]))


@pytest.mark.parametrize("page", ["header", "messages", "searched", "sqlite_sequence"])
def test_page_that_only_leads_to_rows_costs_none_of_them(sound, path, health, clock, page):
    spoil(path, 1 if page == "header" else first_page_of(path, page))
    damaged = path.read_bytes()
    with KeptDatabase(path.parent, health, clock) as database:
        assert rows_at(path) == rows_at(sound)
        assert all(rows_at(path).values()), "every table must be stocked"
        assert MessageTable(database).last_id() > MESSAGES
        assert (path.parent / "set-aside/1-damaged" / FILE_NAME).read_bytes() == damaged
        assert path.stat().st_mode & 0o077 == 0
        assert not state(health).ok
        clock.sleep(NOTICE_SECONDS)
        database.tend()
        assert state(health).ok
        assert "set-aside/1-damaged" in state(health).detail


def test_any_page_costs_only_its_own_rows_and_brings_nothing_erased_back(sound, path):
    before = rows_at(sound)
    content = sound.read_bytes()
    for page in range(1, len(content) // PAGE_BYTES + 1, 2):
        path.write_bytes(content)
        spoil(path, page)
        on_it = content[(page - 1) * PAGE_BYTES : page * PAGE_BYTES]
        with closing(salvaged(path)[0]) as connection:
            after = rows_in(connection)
        assert all(after[table] <= before[table] for table in before)
        lost = [row for table in before for row in before[table] - after[table]]
        assert len(lost) <= (int.from_bytes(on_it[3:5]) if on_it[0] == 13 else 1)


@settings(max_examples=40, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.randoms(use_true_random=True), st.sampled_from([1, 30, 1000]), st.booleans())
def test_any_damage_leaves_a_database_that_works(sound, path, random, flips, cut):
    content = bytearray(sound.read_bytes())
    for _ in range(flips):
        content[random.randrange(64, len(content))] ^= 1 << random.randrange(8)
    path.write_bytes(content[: random.randrange(1, len(content))] if cut else content)
    with KeptDatabase(path.parent, Health(Events())) as database:
        with database.reading() as connection:
            assert is_sound(connection)
        messages = MessageTable(database)
        assert messages.last_id() >= MESSAGES
        assert messages.page(200, 0, 2**62, True, "") or cut
        ExampleTable(database).all()
        StateTable(database).put("colour", "red").result()


def test_older_database_is_salvaged_and_brought_up_to_date(tmp_path, health):
    with closing(blank(1)) as old:
        old.execute("INSERT INTO messages VALUES (4, 'signer', 'ПРИВЕТ', 9.5, '[]')")
        (tmp_path / FILE_NAME).write_bytes(old.serialize())
    with closing(sqlite3.connect(tmp_path / FILE_NAME)) as connection:
        connection.execute("PRAGMA user_version = 1")
    spoil(tmp_path / FILE_NAME, first_page_of(tmp_path / FILE_NAME, "examples"))
    with KeptDatabase(tmp_path, health) as database:
        assert [m.id for m in MessageTable(database).page(9, 0, 9, True, "привет")] == [4]


@pytest.mark.parametrize("found_by", ["reading", "writing"])
@pytest.mark.parametrize("fault", ["spoilt", "emptied", "deleted"])
def test_damage_while_running_is_mended(sound, path, health, found_by, fault):
    with KeptDatabase(path.parent, health) as database:
        table = StateTable(database)
        if fault == "spoilt":
            spoil(path, 1)
        elif fault == "emptied":
            path.write_bytes(b"")
        else:
            path.unlink()
        if found_by == "reading":
            with pytest.raises(StoreError):
                table.get("colour")
            database.tend()
        else:
            table.put("shape", "round").result()
            assert table.get("shape") == "round"
        assert table.get("colour") == ({"best": "green"} if fault == "spoilt" else None)
        assert MessageTable(database).last_id() > MESSAGES
        assert "damaged" in state(health).detail


def test_write_by_another_command_during_a_repair_is_not_lost(path, health):
    begun, go_on = threading.Event(), threading.Event()

    def slowly(connection):
        connection.execute("INSERT INTO state VALUES ('late', '1')")
        begun.set()
        go_on.wait()

    with KeptDatabase(path.parent, health) as daemons, Database(path.parent) as commands:
        spoil(path, first_page_of(path, "messages"))
        with pytest.raises(StoreError):
            MessageTable(daemons).page(9, 0, 9, True, "")
        written = commands.write(slowly)
        begun.wait()
        threading.Timer(0.3, go_on.set).start()
        daemons.tend()
        written.result()
        assert "damaged" in state(health).detail
        assert StateTable(daemons).get("late") == 1


def test_daemon_carries_on_through_damage_at_start_and_later(daemon, path, empty_room):
    spoil(path, first_page_of(path, "messages"))
    running = daemon("--source", empty_room, "--data-dir", path.parent)
    assert "1-damaged" in part(running, "database")["detail"]
    assert not running.get("/api/health")["ok"]
    assert running.messages()[-1]["id"] == MESSAGES
    assert say(running, "One")["id"] == MESSAGES + 2
    spoil(path, 1)
    say(running, "Two")
    eventually(lambda: running.messages()[-1]["saved"])
    eventually(lambda: "2-damaged" in part(running, "database")["detail"])
    running.stop(signal.SIGKILL)
    assert len(rows_at(path)["messages"]) == MESSAGES + 2


@pytest.mark.parametrize("damaged", [False, True])
def test_newer_data_is_refused_untouched(handsay, path, damaged):
    with closing(sqlite3.connect(path)) as connection:
        connection.execute(f"PRAGMA user_version = {schema.VERSION + 1}")
    if damaged:
        spoil(path, 2)
    before = path.read_bytes()
    for command in ["run", "--port", 0, "--source", "demo"], ["backup", "b.zip"]:
        result = handsay(*command, "--data-dir", path.parent)
        assert (result.status, result.err.count("\n")) == (1, 1)
        assert "newer handsay" in result.err
    assert [each.read_bytes() for each in path.parent.iterdir()] == [before]
