"""The shipped sign pack on people it never saw. docs/figures.md has the exact figures."""

import pytest

from handsay.reading.tokens import Mode
from handsay_training.signs.auto import lost_on_spelling
from handsay_training.signs.evaluation import EVERY_DEV, STUDIO, WEBCAM, SignEvaluation


@pytest.fixture(scope="module")
def signs(datasets):
    return SignEvaluation()


@pytest.fixture(scope="module")
def sample(datasets):
    """For the figures that are far from their floors."""
    return SignEvaluation(every=4)


@pytest.mark.parametrize(
    ("clips", "vocabulary", "first", "among_five"),
    [
        (STUDIO, "wlasl-300", 0.80, 0.93),
        (STUDIO, "all", 0.60, 0.86),
        ("signs/dev/learner.npz", "everyday", 0.75, 0.85),
        ("signs/dev/home.npz", "everyday", 0.57, 0.69),
        (WEBCAM, "everyday", 15 / 20, 17 / 20),
    ],
)
def test_strangers_are_read(signs, clips, vocabulary, first, among_five):
    accuracy = signs.streaming(clips, vocabulary)
    assert accuracy.first >= first
    assert accuracy.among_five >= among_five


def test_sure_tokens_are_right_and_most_are_sure(signs):
    right, sure = signs.sureness()
    assert right >= 0.9
    assert sure >= 0.6


def test_signs_outside_the_vocabulary_are_seldom_sure(sample):
    assert sample.sure_outside() <= 0.1


def test_tilt_and_tremor_cost_little(sample):
    assert sample.lost_to_tilt() <= 0.08
    assert sample.lost_to_tremor() <= 0.08


def test_ten_frames_a_second_are_nearly_enough(sample):
    assert sample.lost_at_rate(10) <= 0.06


@pytest.mark.parametrize("mode", [Mode.SIGNS, Mode.AUTO])
def test_gestures_give_few_tokens_and_fewer_sure_ones(signs, mode):
    sure, every = signs.gesture_tokens(mode)
    assert sure <= 0.8
    assert every <= 6


def test_signs_joined_without_rests(signs):
    assert signs.stream_error() <= 0.35


def test_a_sign_is_on_show_soon_after_it_ends(sample):
    """In the clips' own time, so this does not depend on the machine."""
    assert sample.delays()[0] <= 0.7


def test_auto_mode_loses_little_to_the_right_fixed_mode(sample):
    assert (
        sample.streaming(EVERY_DEV).first - sample.streaming(EVERY_DEV, mode=Mode.AUTO).first
        <= 0.05
    )
    assert lost_on_spelling(sample) <= 0.05
