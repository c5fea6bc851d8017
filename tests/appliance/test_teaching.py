import json
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from appliance.footage import circling, joined, nobody, spelled
from appliance.running import eventually
from handsay.body.body import Body
from handsay.errors import InputError
from handsay.reading.example import Example
from handsay.reading.tokens import Mode
from handsay.recordings.npz import write_recording
from handsay.stages import open_reader
from handsay.store.examples import ExampleTable, taught_in
from handsay.supply import Stages
from handsay.teaching.exchange import export_examples
from handsay.teaching.limits import MOST_TAKES, sign_name

NAME = "БАБУШКА ANNA"


@pytest.fixture
def takes():
    paths = [Path(f"take{seed}.npz") for seed in range(3)]
    for seed, path in enumerate(paths):
        write_recording(path, circling(seed))
    return paths


def labels(handsay, *arguments):
    result = handsay("transcribe", *arguments, "--format", "json")
    return [token["label"] for token in json.loads(result.out)["tokens"]]


def test_taught_phrase_is_read_until_it_is_removed(handsay, takes):
    assert handsay("teach", " бабушка  Anna", *takes[:2]).status == 0
    assert handsay("signs", "list").out == f"{NAME}\t2\n"
    assert (
        labels(handsay, takes[2]) == labels(handsay, takes[2], "--vocabulary", "taught") == [NAME]
    )

    assert handsay("signs", "remove", NAME, "unknown").status == 1
    assert handsay("signs", "list").out == f"{NAME}\t2\n"
    assert handsay("signs", "remove", NAME.lower()).status == 0
    assert NAME not in labels(handsay, takes[2])


@pytest.mark.parametrize(
    ("clips", "complaint"),
    [
        (["take0.npz", "empty.npz"], "empty.npz: No raised hand"),
        (["take0.npz", "long.npz"], "long.npz is longer than 20 seconds"),
        (["take0.npz", "absent.npz"], "absent.npz"),
        (["take0.npz"] * 6, "5 clips at most"),
    ],
)
def test_one_bad_example_stores_nothing(handsay, takes, clips, complaint):
    write_recording(Path("empty.npz"), nobody(2))
    write_recording(Path("long.npz"), joined(circling(), nobody(20)))
    result = handsay("teach", NAME, *clips)
    assert (result.status, handsay("signs", "list").out) == (1, "")
    assert complaint in result.err


def test_collision_is_remarked_on_but_kept(handsay, takes):
    handsay("teach", NAME, takes[0])
    result = handsay("teach", "OTHER", takes[1])
    assert NAME in result.err
    assert handsay("signs", "list").out == f"OTHER\t1\n{NAME}\t1\n"


def test_examples_are_checked_in_the_language_and_vocabulary_given(handsay, takes):
    handsay("teach", NAME, takes[0])
    assert NAME in handsay("teach", "OTHER", takes[2], "--vocabulary", "taught").err
    assert handsay("teach", "Ж", takes[1], "--language", "rsl").err == ""  # A letter, not a sign.


@given(st.text(max_size=40))
def test_name_that_is_accepted_is_stable_and_fits_on_a_line(typed):
    try:
        name = sign_name(typed)
    except InputError:
        return
    assert sign_name(name) == name
    assert name.splitlines() == [name]


def test_export_moves_signs_exactly_and_importing_twice_adds_nothing(handsay, takes, tmp_path):
    handsay("teach", NAME, *takes, "--data-dir", "old")
    assert handsay("signs", "export", "my signs", "--data-dir", "old").status == 0
    assert "3 new" in handsay("signs", "import", "my signs", "--data-dir", "new").out
    assert "0 new" in handsay("signs", "import", "my signs", "--data-dir", "new").out
    np.testing.assert_equal(
        [(example.name, vars(example.recording)) for example in taught_in(tmp_path / "new")],
        [(NAME, vars(circling(seed))) for seed in range(3)],
    )


def test_empty_export_can_be_imported(handsay):
    assert (
        handsay("signs", "export", "none").status == handsay("signs", "import", "none").status == 0
    )


@pytest.mark.parametrize("name", ["take0.npz", "old/handsay.sqlite3"])
def test_export_replaces_no_other_kind_of_file(handsay, takes, name):
    handsay("teach", NAME, *takes, "--data-dir", "old")
    before = Path(name).read_bytes()
    result = handsay("signs", "export", name, "--data-dir", "old")
    assert (result.status, Path(name).read_bytes()) == (1, before)
    assert "not an export" in result.err


def test_export_is_replaced_by_a_newer_one_but_not_by_an_empty_one(handsay, takes):
    for take in takes[:2]:
        handsay("teach", NAME, take, "--data-dir", "old")
        assert handsay("signs", "export", "kept", "--data-dir", "old").status == 0
    assert handsay("signs", "export", "kept", "--data-dir", "new").status == 1
    assert "2 new" in handsay("signs", "import", "kept", "--data-dir", "new").out


@pytest.mark.parametrize(
    ("name", "spoil", "complaint"),
    [
        ("taught_signs_format", lambda version: version + 1, "newer handsay"),
        ("offsets", lambda offsets: offsets[:-1], "damaged"),
        ("hands", lambda hands: hands[:-1], "damaged"),
        ("hands", lambda hands: hands * np.nan, "no hands"),
        ("time", lambda time: np.append(time[:-1], 0), "backwards"),
        ("label", lambda _: np.array(["GOOD", "\x1b[2J"]), "cannot be shown"),
    ],
)
def test_import_with_any_fault_changes_nothing(handsay, name, spoil, complaint):
    export_examples(Path("signs.npz"), [Example("A", circling(0)), Example("B", circling(1))])
    arrays = dict(np.load("signs.npz"))
    np.savez("signs.npz", **arrays | {name: spoil(arrays[name])})
    result = handsay("signs", "import", "signs.npz")
    assert (result.status, handsay("signs", "list").out) == (1, "")
    assert complaint in result.err


def test_examples_past_the_limit_are_refused_whole(box):
    table = ExampleTable(box.database)
    many = [Example(NAME, circling(seed, rate=2)) for seed in range(MOST_TAKES + 1)]
    with pytest.raises(InputError, match=f"{MOST_TAKES} is the most"):
        table.add([Example("OTHER", circling()), *many])
    assert table.takes() == {}


def test_new_reader_waits_for_the_word_in_progress():
    stages, body, labels = Stages(Mode.AUTO), Body(), []
    stages.deliver((open_reader(Mode.LETTERS), Mode.AUTO))
    for number, landmarks in enumerate(joined(spelled("WELCOME"), spelled("V"), nobody(3))):
        if number == 100:
            stages.deliver((open_reader(Mode.DIGITS), Mode.AUTO))
        labels += [token.label for token in stages.read(body.follow(landmarks)).tokens]
    assert labels == ["WELCOME", "2"]


def test_running_daemon_takes_up_a_sign_and_its_removal(handsay, daemon, takes):
    write_recording(Path("again.npz"), joined(*[circling(rate=15), nobody(1.5, rate=15)] * 15))
    running = daemon("--source", "again.npz")
    assert handsay("teach", NAME, *takes).status == 0
    eventually(lambda: [t for m in running.messages() for t in m["tokens"] if t["label"] == NAME])
    handsay("signs", "remove", NAME)
    eventually(
        lambda: running.get("/api/health")["parts"]["reader"]["detail"] == "Taught signs: 0."
    )
