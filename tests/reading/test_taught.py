"""Made-up signs, taught once and then made differently."""

from dataclasses import replace

import numpy as np
import pytest

from handsay.reading.example import Example
from handsay.reading.reader import Reader
from handsay.reading.signs.signs import SignReader
from handsay.reading.tokens import Mode
from handsay.recordings.recording import Recording
from handsay.stages import open_recogniser, review_examples
from reading.puppet import SHAPES, frame, hand, labels, path, tokens
from spelling.spellers import nobody, photo, spell, then


def zigzag(pace=1.0, shift=0.0):
    keys = [(0, -1, 3.6), (0.3, -1.2, 0), (0.6, 0, 0.6), (0.9, -1.2, 1.2), (1.2, 0, 1.8)]
    return path([(t * pace, x + shift, y) for t, x, y in [*keys, (1.5, -1, 3.6)]], "W")


def still(seconds=1.0):
    return path([(0, -0.3, -0.7), (seconds, -0.3, -0.7)], "Y")


def phrase(pace=1.0):
    parts = [
        path([(0, -1, 3.6), (0.4, -0.2, 0.4), (1.3, -1.3, 0.4)], "L"),
        path([(0, -1.3, 0.4), (0.6, -1.3, 1.8), (1.4, 0.6, 1.8)], "S"),
        path([(0, 0.6, 1.8), (0.7, 0, -0.5), (1.2, -1, -0.5), (1.6, -1, 3.6)], "V"),
    ]
    whole = then(*parts)
    return replace(whole, time=whole.time * pace)


def clap():
    gaps = 0.6 + 0.4 * np.cos(np.arange(45) / 30 * 2 * np.pi * 2)
    return Recording.collect(
        frame(n / 30, hand(-gap, 0, "F"), hand(gap, 0, "F", left=True))
        for n, gap in enumerate(gaps)
    )


LESSON = [
    Example("ЗИГЗАГ", zigzag()),
    Example("GRANNY JO", still()),
    Example("TURN ME OVER PLEASE", phrase()),
    Example("PUPPET", clap()),
]


@pytest.mark.parametrize("vocabulary", ["taught", "everyday"])
@pytest.mark.parametrize("mode", [Mode.SIGNS, Mode.AUTO])
def test_moving_still_long_and_two_handed_signs_are_learned_from_one_take(mode, vocabulary):
    again = [zigzag(1.4, 0.15), still(4), phrase(1.15), clap()]
    stream = then(*[part for take in again for part in (take, nobody(1))])
    read = tokens(stream, mode=mode, vocabulary=vocabulary, examples=LESSON)
    assert [(token.label, token.sure) for token in read] == [(one.name, True) for one in LESSON]


def test_a_taught_sign_is_read_in_the_other_hand():
    take = zigzag()
    flip = np.array([-1, 1, 1], np.float32)
    mirrored = replace(take, hands=take.hands * flip, head=take.head * flip)
    assert labels(mirrored, examples=LESSON) == ["ЗИГЗАГ"]


def test_an_untaught_sign_does_not_snap_to_the_only_taught_one():
    read = tokens(clap(), mode=Mode.SIGNS, vocabulary="taught", examples=LESSON[:1])
    assert not any(token.sure for token in read)


def test_a_built_in_sign_is_adapted_and_stays_one_entry():
    (token,) = tokens(zigzag(1.2), examples=[Example("MOTHER", zigzag())])
    assert (token.label, token.sure) == ("MOTHER", True)
    assert "MOTHER" not in [other.label for other in token.alternatives]


def test_only_new_examples_are_embedded_again():
    memory = {}
    open_recogniser(examples=LESSON[:2], memory=memory)
    before = dict(memory)
    reader = Reader(SignReader(open_recogniser(examples=LESSON, memory=memory)))
    assert len(memory) == len(LESSON)
    assert all(memory[key] is value for key, value in before.items())
    assert labels(zigzag(), reader) == ["ЗИГЗАГ"]


def test_good_takes_get_no_remark():
    assert review_examples("NEW SIGN", [zigzag(), zigzag(1.3, 0.1)], LESSON[1:]) == []


def test_a_take_with_no_hands_is_fatal():
    (remark,) = review_examples("NEW SIGN", [zigzag(), nobody(1)], [])
    assert (remark.take, remark.fatal) == (1, True)


def test_the_odd_take_is_pointed_out():
    (remark,) = review_examples(
        "NEW SIGN", [zigzag(), clap(), zigzag(1.3)], [], vocabulary="taught"
    )
    assert remark.take == 1
    assert "disagrees" in remark.text


def test_a_collision_names_the_other_sign():
    (remark,) = review_examples("NEW SIGN", [zigzag(1.2)], LESSON)
    assert "collides with ЗИГЗАГ" in remark.text


def test_synonyms_taught_as_different_signs_keep_their_names():
    lesson = [Example("MOM", zigzag()), Example("MOTHER", clap())]
    assert labels(then(zigzag(), nobody(1), clap()), examples=lesson) == ["MOM", "MOTHER"]


def test_a_sign_taught_from_a_photo_is_read_from_a_photo():
    lesson = [Example("HANG LOOSE", photo(SHAPES["Y"]))]
    assert labels(photo(SHAPES["Y"]), examples=lesson) == ["HANG LOOSE"]
    assert labels(photo(SHAPES["B"]), examples=lesson) == ["B"]


def test_a_letter_of_another_alphabet_is_not_a_sign():
    assert labels(spell("CAB", pace=1), examples=[Example("Б", spell("B", pace=1))]) == ["CAB"]


def test_teaching_one_letter_with_the_shape_of_another_is_a_collision():
    (remark,) = review_examples("B", [photo(SHAPES["B"]), photo(SHAPES["L"])], [])
    assert (remark.take, "collides with L" in remark.text) == (1, True)


def test_a_sign_can_be_taught_while_the_vocabulary_already_lists_it(tmp_path):
    (listed := tmp_path / "signs.txt").write_text("help\nzorp\nblip\n")
    assert review_examples("ZORP", [zigzag()], [], vocabulary=str(listed)) == []
