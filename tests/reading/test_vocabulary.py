import shutil

import pytest

from handsay.errors import InputError, PackError
from handsay.packs import SHIPPED, Shelf
from handsay.reading.tokens import Mode
from handsay.stages import open_reader, open_recogniser
from reading.puppet import labels
from spelling.spellers import spell


def listed(vocabulary):
    return set(open_recogniser(vocabulary=str(vocabulary)).labels.values())


def test_synonyms_are_one_entry_and_letters_are_none():
    every = listed("all")
    assert 1900 < len(every) < 2000
    assert {"MOTHER", "ME"} <= every
    assert not {"MOM", "I", "B"} & every
    assert listed("everyday") < every


@pytest.mark.parametrize(
    "content",
    [
        b"THANK YOU\nMOM\nDON'T WANT\n",
        "\ufeffthank you \r\n\r\n Mom\r\ndon’t want".encode(),
        b"Thank_you\rmom\rMOM\rdon't-want",
    ],
)
def test_a_list_reads_the_same_however_it_was_saved(tmp_path, content):
    (path := tmp_path / "signs.txt").write_bytes(content)
    assert listed(path) == {"THANK YOU", "MOM", "DON'T WANT"}


@pytest.mark.parametrize(
    ("content", "complaint"),
    [
        (b"water\nhungy\n", r"'HUNGY' \(did you mean HUNGRY\?\)"),
        (b"\n".join(b"zz%d" % n for n in range(30)), "and 25 more"),
        (b" \n", "is empty"),
        ("water".encode("utf-16"), "not UTF-8"),
        (b"water\n" * 200_000, "under 1 MB"),
    ],
    ids=["unknown", "many unknown", "empty", "utf-16", "huge"],
)
def test_a_bad_list_is_refused_with_its_cause(tmp_path, content, complaint):
    (path := tmp_path / "signs.txt").write_bytes(content)
    with pytest.raises(InputError, match=complaint):
        listed(path)


def test_signs_mode_needs_some_sign():
    with pytest.raises(InputError, match="handsay teach"):
        open_reader(Mode.SIGNS, vocabulary="taught")


def test_spelling_is_read_without_the_sign_pack(tmp_path):
    shutil.copytree(SHIPPED / "alphabet-ase", tmp_path / "alphabet-ase")
    packs = Shelf(folders=[tmp_path])
    assert labels(spell("WATER"), packs=packs) == ["WATER"]
    with pytest.raises(PackError, match="signs-ase"):
        open_reader(Mode.SIGNS, packs=packs)
