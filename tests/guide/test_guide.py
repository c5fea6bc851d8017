import base64
import shutil
from dataclasses import replace

import cv2
import numpy as np
import pytest
from flask import Flask

from appliance.footage import circling, joined, spelled
from handsay.avatar.demo import letter_shapes
from handsay.avatar.film import MOST_ROWS, SIDE
from handsay.avatar.letters import letter_rows
from handsay.packs import SHIPPED, Shelf
from handsay.reading.example import Example
from handsay.recordings.recording import Recording
from handsay.settings import ReadingSettings
from handsay.stages import open_recogniser
from handsay.store.database import Database
from handsay.store.examples import ExampleTable
from handsay_web.guide import guide_routes


class Pages:
    def __init__(self, examples, packs=None, **reading):
        app = Flask(__name__)
        app.register_blueprint(guide_routes(packs or Shelf(), ReadingSettings(**reading), examples))
        self._client = app.test_client()

    def entries(self, kind):
        listed = self._client.get("/api/guide").json["entries"]
        return {entry["label"]: entry for entry in listed if entry["kind"] == kind}

    def film(self, kind, label):
        return self._client.get("/api/guide/film", query_string={"kind": kind, "label": label})

    def pictures(self, kind, label):
        frames = map(base64.b64decode, self.film(kind, label).json["frames"])
        return [cv2.imdecode(np.frombuffer(frame, np.uint8), cv2.IMREAD_COLOR) for frame in frames]


@pytest.fixture
def examples(tmp_path):
    with Database(tmp_path / "box") as database:
        yield ExampleTable(database)


def moves(pictures):
    return max(cv2.absdiff(pictures[0], picture).mean() for picture in pictures) > 1


def test_guide_lists_what_the_device_reads(examples):
    pages = Pages(examples)
    signs = pages.entries("sign")
    assert list(signs) == sorted(open_recogniser().glossary.labels.values())
    assert "BATHROOM" in signs["TOILET"]["also"]
    assert signs["TEA"] == {"label": "TEA", "kind": "sign", "also": [], "taught": 0, "film": True}
    assert "".join(pages.entries("letter")) == "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
    assert "".join(pages.entries("digit")) == "0123456789"


def test_guide_follows_the_vocabulary_and_the_language(examples, tmp_path):
    (tmp_path / "few.txt").write_text("bathroom\nwater\n")
    few = Pages(examples, vocabulary="few.txt")
    assert list(few.entries("sign")) == ["BATHROOM", "WATER"]
    assert moves(few.pictures("sign", "BATHROOM"))
    assert few.film("sign", "HELP").status_code == 404
    russian = Pages(examples, language="rsl")
    assert (russian.entries("sign"), len(russian.entries("letter"))) == ({}, 31)
    assert russian.pictures("letter", "Ж")[0].shape == (SIDE, SIDE, 3)


def test_signs_and_strokes_move_and_other_letters_keep_still(examples):
    pages = Pages(examples)
    assert all(moves(pages.pictures("letter", letter)) for letter in "JZ")
    assert len(pages.pictures("letter", "I")) == len(pages.pictures("digit", "3")) == 1
    film = pages.film("sign", "THANK YOU")
    assert moves(pages.pictures("sign", "THANK YOU"))
    assert 1 < len(film.json["frames"]) * film.json["frame_seconds"] < 4
    assert len(film.data) < 500_000


@pytest.mark.parametrize(
    ("kind", "label"), [("sign", "A"), ("letter", "3"), ("sign", "../x"), ("", ""), ("x", "HELP")]
)
def test_film_of_something_unlisted_is_not_found(examples, kind, label):
    assert Pages(examples).film(kind, label).status_code == 404


def test_taught_sign_is_shown_as_it_was_taught_until_it_is_forgotten(examples):
    pages = Pages(examples)
    built_in = pages.film("sign", "WATER").data
    names = ["MY CAT", "MY CAT", "WATER", "A"]
    examples.add([Example(name, circling(seed)) for seed, name in enumerate(names)])
    signs = pages.entries("sign")
    assert (signs["MY CAT"]["taught"], signs["MY CAT"]["film"], "A" in signs) == (2, True, False)
    assert pages.entries("letter")["A"]["taught"] == 1
    assert moves(pages.pictures("sign", "MY CAT"))
    assert pages.film("sign", "WATER").data != built_in
    examples.remove(["MY CAT", "WATER"])
    assert pages.film("sign", "MY CAT").status_code == 404
    assert pages.film("sign", "WATER").data == built_in


def test_long_faceless_and_one_frame_examples_make_short_films(examples):
    long = joined(*(circling(seed) for seed in range(5)))
    faceless = replace(long, head=long.head * np.nan)
    photo = Recording.collect([list(spelled("Y"))[50]])
    examples.add([Example("LONG", long), Example("FACELESS", faceless), Example("PHOTO", photo)])
    pages = Pages(examples, vocabulary="taught")
    assert moves(pages.pictures("sign", "FACELESS"))
    assert pages.pictures("sign", "PHOTO")
    film = pages.film("sign", "LONG").json
    assert len(film["frames"]) < MOST_ROWS + 15
    assert len(film["frames"]) * film["frame_seconds"] == pytest.approx(16, abs=1.5)


def test_without_its_packs_the_guide_has_no_films_and_then_no_signs(examples, tmp_path):
    for name in ("alphabet-ase", "signs-ase"):
        shutil.copytree(SHIPPED / name, tmp_path / "packs" / name)
    pages = Pages(examples, Shelf(folders=[tmp_path / "packs"]))
    assert {entry["film"] for entry in pages.entries("sign").values()} == {False}
    assert pages.film("sign", "HELP").status_code == 404
    shutil.rmtree(tmp_path / "packs/signs-ase")
    pages = Pages(examples, Shelf(folders=[tmp_path / "packs"]))
    assert (pages.entries("sign"), len(pages.entries("letter"))) == ({}, 26)


def test_letters_point_the_way_that_a_right_hand_makes_them():
    """The camera faces the signer, so across their body is towards greater x."""
    shapes = letter_shapes()
    index, middle = (
        {letter: shapes[letter][tip] - shapes[letter][tip - 3] for letter in "GHPQ"}
        for tip in (8, 12)
    )
    assert all(x > 2 * abs(y) for x, y, _ in [index["G"], index["H"], middle["H"], index["P"]])
    assert middle["P"][1] > 0.3
    assert index["Q"][1] > index["Q"][0] > 0

    z = letter_rows("Z", shapes["Z"])[::4, 8, :2]
    assert np.sign(np.diff(z, axis=0).round(2)).tolist() == [[-1, 0], [1, 1], [-1, 0]]
    j = letter_rows("J", shapes["J"])[:, 20, :2]
    assert j[0, 1] < j[-1, 1] < j[:, 1].max() - 0.3
    assert j[-1, 0] > j[0, 0] + 1
