"""The shipped packs on people they never saw."""

from dataclasses import replace

import cv2
import numpy as np
import pytest

from handsay.camera.frame import Frame
from handsay.reading.handshape import MIRROR
from handsay.recordings.recording import Recording
from handsay.stages import open_tracker
from handsay_training.alphabets.evaluation import AlphabetEvaluation, accuracy, character_error
from handsay_training.alphabets.photos import load_photo
from handsay_training.corpus import load_clips
from spelling.spellers import labels


@pytest.fixture(scope="module")
def asl(datasets):
    return AlphabetEvaluation("ase")


def right(answers):
    return sum(answer.right for answer in answers)


def test_still_letters(asl):
    assert accuracy(asl.stills) >= 0.915


def test_sure_letters_are_right_far_more_often_than_doubtful_ones(asl):
    sure, doubtful = ([a.right for a in asl.stills if a.sure == flag] for flag in (True, False))
    assert np.mean(sure) > 0.94
    assert np.mean(doubtful) < 0.7


def test_letters_from_pixels(asl):
    assert right(asl.photos()) >= 22


def test_digits(asl):
    assert accuracy(asl.digits()) >= 0.97


def test_russian(datasets):
    assert accuracy(AlphabetEvaluation("rsl").stills) >= 0.78


@pytest.mark.parametrize(("pace", "most"), [(2, 0.05), (4, 0.1)])
def test_synthesised_messages(asl, pace, most):
    assert character_error(asl.streams(pace, count=25)) <= most


def test_synthesised_random_strings(asl):
    assert character_error(asl.streams(2, random=True)) <= 0.12


def test_real_words(asl):
    assert right(asl.real_words()) >= 4


def test_real_single_letters(asl):
    assert right(asl.real_letters()) >= 42


@pytest.mark.parametrize("rate", [None, 10, 15, 60])
@pytest.mark.parametrize("mirrored", [False, True])
def test_are_reads_the_same_mirrored_and_at_any_frame_rate(datasets, rate, mirrored):
    (clip,) = (clip for clip in load_clips("spelling/dev.npz") if clip.label == "ARE")
    film = clip.recording
    if rate:
        time = np.arange(0, film.time[-1], 1 / rate)
        shown = np.searchsorted(film.time, time, side="right") - 1
        film = Recording(time, film.hands[shown], film.head[shown], film.face[shown])
    if mirrored:
        film = replace(
            film, hands=film.hands * MIRROR + [1, 0, 0], head=film.head * MIRROR + [1, 0, 0]
        )
    assert labels(film) == ["ARE"]


@pytest.mark.parametrize("seconds", [0.5, 1.5])
def test_a_film_of_photos_spells_its_words(datasets, seconds):
    pictures = []
    for letter in "BAD WOLF":
        if letter == " ":
            pictures += [np.zeros((384, 384, 3), np.uint8)] * 7
        else:
            still = cv2.resize(load_photo(datasets / f"photos/lee-test/{letter}.jpg"), (384, 384))
            pictures += [still] * round(10 * seconds)
    tracker = open_tracker()
    frames = (tracker.track(Frame(n / 10, picture)) for n, picture in enumerate(pictures))
    assert labels(frames) == ["BAD", "WOLF"]
