from itertools import groupby

import numpy as np
import pytest

from handsay.reading.motion import Motion
from handsay.reading.tokens import Mode
from handsay.stages import open_reader, read_whole
from reading.puppet import follow, frame, hand, path
from spelling.spellers import nobody, spell, then

RAISE_HOLD_LOWER = [(0, -1, 4), (1, -1, 4), (1.5, -1, 1), (2.5, -1, 1), (3, -1, 4), (4, -1, 4)]


def changes(frames):
    motion = Motion()
    states = [(motion.follow(pose), pose.time) for pose in follow(frames)]
    return [next(run) for _, run in groupby(states, lambda entry: entry[0])]


@pytest.mark.parametrize("rate", [10, 15, 30, 60])
def test_states_change_at_the_same_moments_at_any_frame_rate(rate):
    states, times = zip(*changes(then(path(RAISE_HOLD_LOWER, rate=rate), nobody(1))), strict=True)
    assert states == ("resting", "moving", "holding", "moving", "resting", "absent")
    assert times == pytest.approx([0, 1.1, 1.7, 2.55, 2.9, 4.2], abs=0.12)


def test_a_trembling_hand_is_holding():
    times = np.arange(0, 3, 1 / 30)
    frames = [frame(t, hand(-1 + 0.08 * np.sin(2 * np.pi * 5 * t), 1)) for t in times]
    state, since = changes(frames)[-1]
    assert state == "holding"
    assert since < 0.3


def test_a_hand_lying_on_the_desk_is_resting():
    assert changes(path([(0, -1, 2.6), (1, -1, 2.6)]))[-1][0] == "resting"


def test_a_brief_loss_of_tracking_is_not_a_hold():
    frames = [f if not 0.4 < f.time < 0.6 else frame(f.time) for f in path([(0, -2, 1), (1, 2, 1)])]
    assert [state for state, _ in changes(frames)] == ["moving"]


@pytest.mark.parametrize("mode", [Mode.LETTERS, Mode.AUTO])
@pytest.mark.parametrize(("down", "messages"), [(1, [["CALL", "MARY"]]), (3, [["CALL"], ["MARY"]])])
def test_a_pause_ends_the_word_and_lowered_hands_end_the_message(mode, down, messages):
    read = read_whole(then(spell("CALL"), nobody(down), spell("MARY")), open_reader(mode))
    assert [[token.label for token in message] for message in read] == messages
