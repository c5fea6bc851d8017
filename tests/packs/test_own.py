"""`handsay-train own`, through to reading with the pack that it writes."""

import json
import re
import shutil
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

from handsay.packs import AS_SHIPPED, CARD
from handsay.packs.examples import examples_in
from handsay.packs.forms import load_pack
from handsay.reading.tokens import UNREAD, Kind, Mode
from handsay.recordings.inputs import landmarks_in
from handsay.stages import SIGN_PACK, open_recogniser
from handsay_training.main import main
from handsay_training.own import command
from packs.making import MOVES, TWO_HANDED, examples, jittered, saved, sign, two_handed
from reading.puppet import labels, tokens
from spelling.spellers import nobody, photo, poses, spell, then

GREEK = dict(zip("ΑΒΓΔΩ", "LWYBC", strict=True))
"""A made-up alphabet, and the ASL shape that each letter has."""


@pytest.fixture
def train(capfd, caplog, handsay, untried, monkeypatch):
    """Trains a pack and installs it."""
    monkeypatch.delenv("HANDSAY_DATASETS", raising=False)

    def run(*arguments):
        status = main(["own", *map(str, arguments), "--out", "own.pack"])
        out, err = capfd.readouterr()
        assert status or handsay("models", "install", "own.pack").status == 0
        shares = dict(re.findall(r"(\w+) pack +\| +([\d.]+)%", out))
        right = {name: float(share) for name, share in shares.items()}
        return SimpleNamespace(status=status, out=out, err=err + caplog.text, right=right)

    return run


@pytest.fixture
def quickly(monkeypatch):
    monkeypatch.setattr(command, "run_once", lambda pack: None)


def greek(letter, person):
    return jittered(photo(poses()[GREEK[letter]]), person)


def test_a_wards_signs_join_the_present_ones(train, shelf, handsay, tmp_path):
    before = open_recogniser().labels
    result = train("signs", examples(tmp_path / "ward", sign, MOVES))
    assert result.right == {"New": 100, "Current": 0}
    assert "without that person" in result.out
    for name in MOVES:
        assert labels(sign(name, 2), packs=shelf) == [name]
    assert open_recogniser(packs=shelf).labels.items() > before.items()
    assert labels(spell("WATER"), packs=shelf) == ["WATER"]
    pack = shelf.open(SIGN_PACK)
    assert (pack.licence, pack.commercial_use) == (AS_SHIPPED.open(SIGN_PACK).licence, False)
    assert pack.contents[CARD].decode() in result.out
    handsay("models", "rollback")
    assert open_recogniser(packs=shelf).labels == before


def test_training_a_label_again_replaces_it_and_keeps_the_rest(train, quickly, shelf, tmp_path):
    train("signs", examples(tmp_path / "first", sign, ["ZIGZAG", "SWEEP"], people=1))
    saved(tmp_path / "second/sweep/1.npz", sign("DRIP TEST"))
    assert "Not tested" in train("signs", tmp_path / "second").out
    assert labels(sign("ZIGZAG", 1), packs=shelf) == ["ZIGZAG"]
    assert labels(sign("DRIP TEST", 1), packs=shelf) == ["SWEEP"]
    assert "SWEEP" not in labels(sign("SWEEP", 1), packs=shelf)


def test_held_out_examples_are_really_held_out(train, quickly, tmp_path):
    """The two people swap the labels, so that learning from one gets the other wrong."""

    def swapped(label, person):
        return sign(["ZIGZAG", "SWEEP"][(label == "ONE") ^ person], person)

    result = train("signs", examples(tmp_path / "in", swapped, ["ONE", "TWO"]), "--language", "xyz")
    assert result.right["New"] == 0
    assert "ONE: 0 of 2 right. Read as TWO (2)" in result.out


def test_a_new_language_has_only_its_own_signs(train, quickly, shelf, handsay, tmp_path):
    train("signs", examples(tmp_path / "bsl", sign, ["ZIGZAG", "SWEEP"]), "--language", "bfi")
    every = open_recogniser("bfi", "all", packs=shelf).labels
    assert sorted(every.values()) == ["SWEEP", "ZIGZAG"]
    clip = saved(tmp_path / "clip.npz", then(sign("SWEEP", 2), sign("ZIGZAG", 2)))
    assert handsay("transcribe", clip, "--language", "bfi").out == "Sweep zigzag.\n"
    assert "no alphabet" in handsay("transcribe", clip, "--language=bfi", "--mode=letters").err
    assert "Sweep" not in handsay("transcribe", clip).out
    handsay("teach", "NAN", saved(tmp_path / "nan.npz", sign("DRIP TEST")), "--language", "bfi")
    assert handsay("transcribe", "nan.npz", "--language", "bfi").out == "Nan.\n"


def test_real_videos_make_a_language_that_marks_what_it_lacks(
    datasets, train, quickly, shelf, tmp_path
):
    def clip(name):
        return sorted((datasets / "videos/signs-train").glob(f"{name}-*"))

    for name in ("DEAF", "CANDY"):
        (tmp_path / "in" / name).mkdir(parents=True)
        for video in clip(name)[:2]:
            shutil.copy(video, tmp_path / "in" / name)
    assert "which flatters" in train("signs", tmp_path / "in", "--language", "xyz").out
    known, unknown = (
        tokens(landmarks_in(video, lambda *_: None), language="xyz", packs=shelf)
        for video in (clip("DEAF")[2], clip("BASKETBALL")[0])
    )
    assert [token.label for token in known + unknown] == ["DEAF", UNREAD]


def test_a_two_handed_alphabet_is_trained_as_signs_and_spells(train, shelf, tmp_path):
    folder = examples(tmp_path / "bsl", two_handed, TWO_HANDED, people=3)
    assert "own signs" in train("alphabet", folder, "--language", "bfi").err
    result = train("signs", examples(folder, sign, ["ZIGZAG"], people=3), "--language", "bfi")
    assert result.right["New"] == 100
    said = then(two_handed("BAG", 1), sign("ZIGZAG", 3), two_handed("AX", 1))
    read = tokens(said, language="bfi", packs=shelf)
    assert [(token.kind, token.label) for token in read] == [
        (Kind.SPELLED, "BAG"),
        (Kind.SIGN, "ZIGZAG"),
        (Kind.SPELLED, "AX"),
    ]
    doubled = then(two_handed("AB"), nobody(0.9), two_handed("BA"), nobody(1.7), two_handed("G"))
    assert labels(doubled, mode=Mode.LETTERS, language="bfi", packs=shelf) == ["ABBA", "G"]


def test_a_sign_can_be_trained_from_photos(train, quickly, shelf, tmp_path):
    def still(label, person):
        return jittered(photo(poses()[label[-1]]), person)

    folder = examples(tmp_path / "in", still, ["SHAPE Y", "SHAPE W"])
    assert train("signs", folder, "--language", "xyz").right["New"] == 100
    assert {one.name for one in examples_in(shelf.open("signs-xyz"))} == {"SHAPE Y", "SHAPE W"}
    Path("one.txt").write_text("shape y")
    listed = open_recogniser("xyz", "one.txt", packs=shelf).glossary.labels
    assert list(listed.values()) == ["SHAPE Y"]


def test_a_new_alphabet_spells_without_signs_or_pytorch(untried, handsay, tmp_path):
    Path("words.txt").write_text("Γαβ, δω!", encoding="utf-8-sig")
    arguments = ["own", "alphabet", str(examples(tmp_path / "in", greek, GREEK))]
    arguments += ["--language", "gss", "--words", "words.txt"]
    code = "import sys; sys.modules['torch'] = None; from handsay_training.main import main; "
    code += f"main({arguments})"
    out = subprocess.run([sys.executable, "-c", code], stdout=subprocess.PIPE, text=True).stdout
    assert re.search(r"New pack +\| +100.0%.*\n\| Current pack +\| +0.0%", out)
    pack = load_pack(Path("alphabet-gss.pack"))
    assert pack.commercial_use
    assert pack.arrays("words.npz")["words"].tobytes().decode() == "ΓΑΒ ΔΩ"
    assert handsay("models", "install", "alphabet-gss.pack").status == 0
    clip = saved(tmp_path / "clip.npz", spell("YLWC"))
    (token,) = json.loads(handsay("transcribe", clip, "--language=gss", "--format=json").out)[
        "tokens"
    ]
    assert token["label"] == "ΓΑΒΩ"


def test_refitting_some_asl_letters_keeps_the_others(train, quickly, shelf, tmp_path):
    swapped = {"L": "Y", "Y": "L"}
    for letter, shape in swapped.items():
        saved(tmp_path / "in" / letter / "1.npz", photo(poses()[shape]))
    train("alphabet", tmp_path / "in")
    assert labels(spell("JOY"), mode=Mode.LETTERS, packs=shelf) == ["JOL"]
    assert labels(spell("357"), mode=Mode.DIGITS, packs=shelf) == ["357"]


def test_unusable_files_are_named_and_left_out(train, quickly, tmp_path):
    good = saved(tmp_path / "in/zigzag/good.npz", sign("ZIGZAG"))
    shutil.copy(good, good.with_name("twin.npz"))
    saved(good.with_name("empty room.npz"), nobody(1))
    for name in ("zigzag/notes.txt", "zigzag/._good.npz", "zigzag/Thumbs.db", "loose.txt"):
        (tmp_path / "in" / name).write_text("words")
    result = train("signs", tmp_path / "in")
    assert "1 examples" in result.out
    assert all(name in result.err for name in ("twin.npz", "empty room", "notes.txt", "loose.txt"))
    assert not any(name in result.err for name in ("._good", "Thumbs"))


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        (["signs", "absent"], "Cannot read absent"),
        (["signs", "in/zigzag"], "no sub-folders"),
        (["signs", "in"], "No example of ZIGZAG"),
        (["signs", "in", "--language", "../x"], "lower-case"),
        (["alphabet", "in"], "one letter, not ZIGZAG"),
        (["alphabet", "in", "--words", "absent"], "Cannot read absent"),
    ],
)
def test_a_wrong_folder_or_option_gets_one_line(train, tmp_path, arguments, complaint):
    saved(tmp_path / "in/zigzag/1.npz", nobody(1))
    result = train(*arguments)
    assert result.status == 1
    assert complaint in result.err
    assert not Path("own.pack").exists()
