"""Single hands, as in a photo, and letters that a person has taught."""

import numpy as np
import pytest

from handsay.reading.example import Example
from handsay.reading.handshape import MIRROR
from handsay.reading.tokens import Mode
from handsay_training.alphabets import anatomy
from spelling.spellers import labels, nobody, photo, poses, read, spell


def stiff(letter):
    """The letter on a hand whose fingers do not straighten."""
    bends = np.zeros((1, 5, 3))
    bends[:, 1:, 1:] = 0.9
    return anatomy.flexed(poses()[letter][None], bends, np.zeros((1, 5)))[0]


def test_the_average_hands_read_as_their_letters():
    shapes = poses()
    letters = "ABCDEFGHIKLMNOPQRSTUVWXY"
    assert [labels(photo(shapes[letter])) for letter in letters] == [[s] for s in letters]
    digits = "0123456789"
    assert [labels(photo(shapes[digit]), Mode.DIGITS) for digit in digits] == [[s] for s in digits]


@pytest.mark.parametrize("letter", "GMP")
def test_a_mirrored_hand_reads_exactly_alike(letter):
    (right,), (left,) = (read(photo(poses()[letter] * side)) for side in (1, MIRROR))
    assert left.label == right.label
    assert left.confidence == pytest.approx(right.confidence, abs=0.01)


def test_limp_hands_are_seldom_a_sure_letter():
    open_hand = anatomy.open_hand(np.array(list(poses().values())))
    limp = anatomy.relaxed(np.repeat(open_hand[None], 20, axis=0), np.random.default_rng(0))
    assert sum(token.sure for hand in limp for token in read(photo(hand))) <= 3


@pytest.mark.parametrize("as_clip", [False, True])
def test_teaching_adapts_a_letter_and_leaves_the_others(as_clip):
    own = {"B": stiff("B")}
    take = spell("B", hands=own, pace=0.5, seed=5) if as_clip else photo(own["B"])
    assert labels(spell("QBX", hands=own)) != ["QBX"]
    for left in (False, True):
        taught = labels(spell("QBXUVR", hands=own, left=left), examples=[Example("B", take)])
        assert taught == ["QBXUVR"]


def test_teaching_a_textbook_j_leaves_i_alone():
    examples = [Example("J", spell("J", pace=1))]
    assert labels(spell("XIX"), examples=examples) == ["XIX"]


def test_examples_of_signs_or_of_nothing_are_ignored():
    examples = [
        Example("HELLO", photo(poses()["A"])),
        Example("AB", photo(poses()["A"])),
        Example("B", nobody(1)),
    ]
    assert read(spell("AB"), examples=examples) == read(spell("AB"))
