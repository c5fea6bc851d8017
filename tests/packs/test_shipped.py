import shutil

import pytest

from handsay.errors import PackError
from handsay.packs import AS_SHIPPED, MANIFEST, SHIPPED, Shelf
from handsay.packs.trial import run_once
from handsay.reading.example import Example
from handsay.reading.tokens import Mode
from handsay.stages import SIGN_PACK, open_reader
from packs.making import sign
from reading.puppet import labels
from spelling.spellers import spell


def test_packs_fit_in_25_mb_and_only_those_made_from_signs_are_non_commercial():
    assert sum(path.stat().st_size for path in SHIPPED.glob("*/*")) < 25_000_000
    for name in AS_SHIPPED.names():
        assert AS_SHIPPED.open(name).commercial_use == name.startswith(("tracker", "alphabet"))


@pytest.mark.parametrize("name", AS_SHIPPED.names())
def test_every_shipped_pack_passes_its_trial(name):
    run_once(AS_SHIPPED.open(name))


@pytest.mark.parametrize(
    ("name", "spoil", "complaint"),
    [
        ("encoder.tflite", lambda content: content[:-1], "checksum"),
        ("encoder.tflite", None, "missing"),
        (MANIFEST, None, "no manifest"),
        (MANIFEST, lambda content: content[:50], "damaged"),
        (MANIFEST, lambda content: b"[]", "damaged"),
        (MANIFEST, lambda content: content.replace(b'"format": 1', b'"format": 2'), "another"),
        (MANIFEST, lambda content: content.replace(b'"features": ', b'"features": 9'), "another"),
    ],
)
def test_a_damaged_sign_pack_leaves_spelling(tmp_path, name, spoil, complaint):
    path = shutil.copytree(SHIPPED / SIGN_PACK, tmp_path / SIGN_PACK) / name
    path.write_bytes(spoil(path.read_bytes())) if spoil else path.unlink()
    packs = Shelf.over(tmp_path)
    assert labels(spell("WATER"), packs=packs) == ["WATER"]
    (problem,) = packs.problems()
    assert complaint in problem
    assert "Reinstall handsay" in problem
    with pytest.raises(PackError, match=complaint):
        open_reader(Mode.SIGNS, packs=packs)


def test_a_damaged_alphabet_leaves_signs(tmp_path, caplog):
    (shutil.copytree(SHIPPED / "alphabet-ase", tmp_path / "alphabet-ase") / "words.npz").unlink()
    taught = [Example("ZIGZAG", sign("ZIGZAG"))]
    assert labels(sign("ZIGZAG", 1), packs=Shelf.over(tmp_path), examples=taught) == ["ZIGZAG"]
    assert "words.npz is missing" in caplog.text
