import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from handsay.landmarks import absent, palm_length
from reading.puppet import HEAD, follow, frame, hand


@settings(max_examples=25)
@given(x=st.floats(0.2, 1.5), y=st.floats(0.1, 0.6), size=st.floats(0.05, 0.5))
def test_pose_is_the_same_wherever_the_camera_stands(x, y, size):
    head = np.array([x, y, size], np.float32)
    (pose,) = follow([frame(0, hand(-1, 1.5, head=head), head=head)])
    assert pose.hands[pose.dominant, 9, :2] == pytest.approx([-1, 1.5], abs=1e-3)


@settings(max_examples=25)
@given(swaps=st.lists(st.booleans(), min_size=30, max_size=30))
def test_hands_keep_their_slots_as_they_cross_in_any_reported_order(swaps):
    frames = []
    for step, swap in enumerate(swaps):
        pair = [hand(-1 + step / 15, 1, "B"), hand(1 - step / 15, 1.6, "S", left=True)]
        frames.append(frame(step / 30, *pair[:: -1 if swap else 1]))
    heights = np.array([pose.hands[:, 9, 1] for pose in follow(frames)])
    assert heights == pytest.approx(np.tile([1, 1.6], (30, 1)), abs=1e-3)


def test_a_hand_that_jumps_across_the_body_stays_one_hand():
    poses = follow([frame(0, hand(-0.8, 0)), frame(0.1, None, hand(0.5, 1.2))])
    assert np.isnan(poses[-1].hands[1]).all()


def test_a_short_gap_is_filled_and_a_long_one_is_not():
    seen, brief, long = follow([frame(0, hand(-1, 1)), frame(0.2), frame(0.4)])
    assert (brief.hands[0] == seen.hands[0]).all()
    assert (seen.filled, brief.filled) == ((False, False), (True, False))
    assert np.isnan(long.hands).all()


def test_one_fist_reported_twice_is_one_hand():
    (pose,) = follow([frame(0, hand(-1, 1, "S"), hand(-0.98, 1.02, "S"))])
    assert np.isnan(pose.hands[:, 0, 0]).sum() == 1


@pytest.mark.parametrize("left", [False, True])
def test_the_raised_hand_is_dominant(left):
    heights = (3, 1) if left else (1, 3)
    (pose,) = follow([frame(0, hand(-1, heights[0]), hand(1, heights[1], left=True))])
    assert pose.hands[pose.dominant, 9, 0] == pytest.approx(1 if left else -1, abs=1e-3)


def test_the_last_face_is_kept_while_a_hand_covers_it():
    frames = [frame(t, hand(0, 0), head=HEAD if t == 0 else absent(3)) for t in range(10)]
    last = follow(frames)[-1]
    assert last.face_seen
    assert last.hands[last.dominant, 9, :2] == pytest.approx([0, 0], abs=1e-3)


def test_with_no_face_its_size_comes_from_the_palm():
    (pose,) = follow([frame(0, hand(0, 1) * 3, head=absent(3))])
    assert not pose.face_seen
    assert palm_length(pose.hands[pose.dominant]) == pytest.approx(0.55)


def test_a_face_that_left_is_forgotten():
    frames = [frame(0), frame(5, head=absent(3)), frame(6, hand(0, 1), head=absent(3))]
    assert not follow(frames)[-1].face_seen


def test_time_carries_on_when_the_clock_steps_back():
    times = [pose.time for pose in follow(map(frame, [5, 6, 1, 2]))]
    assert np.diff(times) == pytest.approx([1, 1 / 30, 1])
