import json
import os
import subprocess
import sys
import zipfile
from pathlib import Path

import numpy as np
import pytest

from handsay.packs import AS_SHIPPED, CARD, MANIFEST, forms, trial
from handsay.reading.example import Example
from handsay.stages import SIGN_PACK
from handsay_training.own.graft import OPERATOR, Graph
from handsay_training.packing import npz_bytes
from packs.making import archive, contents, flip_a_bit, saved, sign, snapshot
from reading.puppet import labels
from spelling.spellers import spell

SCRIPT = Path(__file__).parents[2] / "scripts/update-models"
RUSSIAN = AS_SHIPPED.open("alphabet-rsl")


def listed(handsay):
    rows = map(json.loads, handsay("models", "list", "--json").out.splitlines())
    return {row["name"]: (row["version"], row["origin"], row["previous"]) for row in rows}


def test_an_installed_pack_is_used_until_it_is_rolled_back(handsay, tmp_path):
    parameters = AS_SHIPPED.open("alphabet-ase").parameters
    swapped = parameters | {"letters": parameters["letters"].translate(str.maketrans("AT", "TA"))}
    clip, before = saved(tmp_path / "clip.npz", spell("CAT")), listed(handsay)
    result = handsay("models", "install", archive(Path("new"), contents(parameters=swapped)))
    assert (result.status, result.err) == (0, "")
    assert listed(handsay)["alphabet-ase"] == ("2", "installed", before["alphabet-ase"][0])
    assert "CTA" in handsay("transcribe", clip, "--mode", "letters").out.upper()
    assert handsay("models", "rollback").status == 0
    assert "CAT" in handsay("transcribe", clip, "--mode", "letters").out.upper()
    assert listed(handsay) == before
    again = handsay("models", "rollback", "alphabet-ase")
    assert again.status == 1
    assert "nothing to roll back" in again.err


def test_an_export_is_the_whole_pack_and_is_not_installed_twice(handsay, untried, shelf):
    assert handsay("models", "export", "alphabet-rsl", "copy").status == 0
    assert forms.load_pack(Path("copy")).contents == RUSSIAN.contents
    assert CARD in RUSSIAN.contents
    assert "in use already" in handsay("models", "install", "copy").out
    assert not shelf.revision()


def test_an_export_replaces_no_other_kind_of_file(handsay):
    Path("notes").write_text("mine")
    assert handsay("models", "export", "tracker", "notes").status == 1
    assert Path("notes").read_text() == "mine"


def test_list_reports_damage_and_transcribe_carries_on(handsay, install, tmp_path):
    flip_a_bit(install("2"))
    listing = handsay("models", "list")
    assert listing.status == 1
    assert "shipped" in listing.out
    result = handsay("transcribe", saved(tmp_path / "clip.npz", spell("CAT")))
    assert (result.status, result.out, result.err) == (0, "Cat.\n", listing.err)
    assert "damaged" in result.err


def test_losing_the_language_in_the_settings_is_pointed_out(handsay, install):
    install("2", name="alphabet-xyz")
    Path("settings.toml").write_text('[reading]\nlanguage = "xyz"')
    result = handsay("models", "rollback", "--config", "settings.toml")
    assert result.out == "Removed alphabet-xyz.\n"
    assert "no model pack for the language xyz" in result.err


def cut_short(file):
    file.write_bytes(archive(file, contents()).read_bytes()[:-100])


def bomb(file):
    archive(file, contents(files={"big": bytes(forms.LARGEST_BYTES)}), zipfile.ZIP_DEFLATED)


def huge(file):
    file.touch()
    os.truncate(file, 10**10)


def without(name):
    return {key: content for key, content in contents().items() if key != name}


REFUSED = {
    "cut short": cut_short,
    "is not a model pack": lambda file: file.write_text("<html>404</html>"),
    "Cannot read": lambda file: None,
    "not a regular file": os.mkfifo,
    "over 64 MB": bomb,
    "too large": huge,
    "too many": contents() | {f"f{number}": b"" for number in range(200)},
    "checksum of words.npz": contents() | {"words.npz": b"other"},
    "words.npz is missing": without("words.npz"),
    "no manifest.json": without(MANIFEST),
    "does not list": contents() | {"extra": b""},
    "'../escape'": contents(files={"../escape": b""}),
    "'/escape'": contents(files={"/escape": b""}),
    "lists '../../manifest.json'": contents(checksums={"../../manifest.json": ""}),
    "no valid name": contents(name="../tracker"),
    "no valid version": contents(version="1\x1b[2J"),
    "no valid licence": contents(licence=None),
    "format 2, not 1": contents(format=2),
    "features 99": contents(features=99),
    "no use for a pack called weather": contents(name="weather"),
    "trial run: ValueError": contents(files={"shapes.tflite": b"not a network"}),
    "trial run: The pack tracker has no": contents(
        name="tracker",
        features=AS_SHIPPED.open("tracker").features,
        parameters=AS_SHIPPED.open("tracker").parameters,
    ),
    "failed its trial": contents(files={"rhythm.tflite": RUSSIAN.read("rhythm.tflite")}),
}


@pytest.mark.parametrize("complaint", REFUSED)
def test_a_bad_pack_is_refused_with_nothing_changed(handsay, tmp_path, complaint):
    file, make = tmp_path / "bad.pack", REFUSED[complaint]
    make(file) if callable(make) else archive(file, make)
    result = handsay("models", "install", file)
    assert (result.status, result.out, result.err.count("\n")) == (1, "", 1)
    assert complaint in result.err
    assert set(tmp_path.iterdir()) <= {file}


def test_a_trial_that_never_ends_is_given_up(handsay, data, monkeypatch):
    monkeypatch.setattr(trial, "PATIENCE_SECONDS", 0.01)
    assert "did not finish" in handsay("models", "install", archive(Path("p"), contents())).err
    assert not data.exists()


def with_another_encoder(pack):
    """Its embeddings are the shipped one's, in another order and with other signs."""
    model = Graph(pack.read("encoder.tflite"))
    (output,) = model.subgraph.outputs
    turn = -np.roll(np.eye(model.width(output), dtype=np.float32), 1, axis=0)
    inputs = [output, model.constant(turn.T), model.constant(np.zeros(len(turn)))]
    encoder = model.ending_in(model.add(OPERATOR.FULLY_CONNECTED, inputs, len(turn)))
    arrays = pack.arrays("prototypes.npz")
    arrays |= {k: (arrays[k] @ turn).astype(arrays[k].dtype) for k in ("prototypes", "gestures")}
    return {"encoder.tflite": encoder, "prototypes.npz": npz_bytes(**arrays)}


def test_taught_signs_outlive_a_change_of_encoder(install, shelf, data, monkeypatch):
    monkeypatch.setattr("handsay.store.embeddings.WORTH_KEEPING", 1)
    data.mkdir(parents=True, exist_ok=True)
    taught = [Example("ZIGZAG", sign("ZIGZAG"))]
    assert labels(sign("ZIGZAG", 1), examples=taught, packs=shelf) == ["ZIGZAG"]
    install("2", SIGN_PACK, files=with_another_encoder(AS_SHIPPED.open(SIGN_PACK)))
    assert labels(sign("ZIGZAG", 1), examples=taught, packs=shelf) == ["ZIGZAG"]
    assert shelf.open(SIGN_PACK).version == "2"


def test_the_script_installs_the_good_files_and_goes_back(handsay, data):
    def script(*arguments):
        path = f"{Path(sys.executable).parent}:{os.environ['PATH']}"
        return subprocess.run(
            [SCRIPT, *arguments], env=os.environ | {"PATH": path}, capture_output=True, text=True
        )

    result = script("absent", archive(Path("a new one.pack"), contents(), zipfile.ZIP_DEFLATED))
    assert result.returncode == 1
    assert "absent" in result.stderr
    assert listed(handsay)["alphabet-ase"][0] == "2"
    assert script("--rollback").returncode == 0
    assert snapshot(data / "packs") == {}
