"""What the tracker does with odd or long streams."""

import gc
import tracemalloc
from collections import Counter

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from handsay.camera.frame import Frame
from handsay.network import Network
from handsay.vision.crop import Crop
from handsay.vision.tracker import Tracker
from vision.collage import film, places, scene


@pytest.fixture
def runs(monkeypatch):
    """Counts how often each network runs, by the size of its input."""
    counts, run = Counter(), Network.__call__

    def counted(network, example):
        counts[network.input_shape[0]] += 1
        return run(network, example)

    monkeypatch.setattr(Network, "__call__", counted)
    return counts


def test_empty_tick_gives_absent_landmarks_and_loses_nothing(tracker, drawn):
    before = tracker.track(Frame(0, drawn))
    tick = tracker.track(Frame(0.05))
    assert tick.time == 0.05
    assert all(np.isnan(part).all() for part in (tick.hands, tick.head, tick.face))
    assert len(places(before)) == 1
    np.testing.assert_allclose(tracker.track(Frame(0.1, drawn)).hands, before.hands, atol=0.02)


def test_repeated_backward_and_leaping_timestamps_still_track(tracker, drawn):
    for time in (5.0, 5.0, 5.0, 5.1, 2.0, 2.0, -3.0, -2.9, 1e9, 0.0):
        seen = tracker.track(Frame(time, drawn))
        assert seen.time == time
        assert len(places(seen)) == 1
        assert np.isfinite(seen.head).all()


def test_picture_may_change_size_and_lie_anyhow_in_memory(tracker, drawn):
    aspect = drawn.shape[1] / drawn.shape[0]
    ((x, y),) = places(tracker.track(Frame(0, drawn)))
    views = [
        (drawn[::2, ::2], x),
        (drawn[:, 48:], x - 48 / len(drawn)),
        (drawn[:, ::-1], aspect - x),
    ]
    for n, (pixels, expected) in enumerate(views, start=1):
        seen = film(tracker, lambda _, pixels=pixels: pixels, 0.2, start=n / 5)
        assert places(seen[-1])[0] == pytest.approx((expected, y), abs=0.02)


@settings(max_examples=25)
@given(
    st.lists(
        st.tuples(
            st.floats(-2, 2), *[st.sampled_from([0, 1, 2, 37, 900])] * 2, st.integers(1, 256)
        ),
        max_size=4,
    )
)
def test_noise_of_any_size_holds_nobody(pack, frames):
    tracker, random = Tracker(pack), np.random.default_rng(0)
    for time, height, width, levels in frames:
        seen = tracker.track(Frame(time, random.integers(0, levels, (height, width, 3), np.uint8)))
        assert not places(seen)


@given(st.floats(-1, 2), st.floats(-1, 2), st.floats(0.05, 3), st.floats(-4, 4))
def test_crop_locates_what_it_places(x, y, side, angle):
    crop, points = Crop(x, y, side, angle), np.array([[0.1, 0.9], [0.5, 0.2]], np.float32)
    np.testing.assert_allclose(crop.locate(crop.place(points)), points, atol=1e-4)
    assert crop.overlap(crop) == pytest.approx(1)


def test_memory_does_not_grow(tracker, drawn):
    empty = np.zeros_like(drawn)

    def run(start):
        """Hours apart, with the signer coming and going."""
        film(tracker, lambda time: drawn if time % 1 < 0.7 else empty, 10, rate=10, start=start)
        gc.collect()
        return tracemalloc.get_traced_memory()[0]

    tracemalloc.start()
    try:
        first, *_, last = (run(3600.0 * hour) for hour in range(4))
    finally:
        tracemalloc.stop()
    assert last - first < 10_000


def noisy(picture):
    random = np.random.default_rng(0)
    copies = [(picture + random.normal(0, 3, picture.shape)).clip(0, 255) for _ in range(7)]
    return lambda time: copies[round(30 * time) % 7].astype(np.uint8)


def test_empty_room_hardly_runs_a_network(tracker, runs):
    room = noisy(scene())
    film(tracker, room, 0.1, rate=30)
    runs.clear()
    film(tracker, room, 5, rate=30, start=0.1)
    assert runs.total() <= 3


def test_still_hand_is_not_read_in_every_frame(tracker, drawn, runs):
    seen = film(tracker, noisy(drawn), 3, rate=30)
    assert all(len(places(each)) == 1 for each in seen)
    assert runs[224] < len(seen) / 4


def test_hand_that_enters_a_long_empty_room_is_seen_within_a_tenth_of_a_second(tracker, drawn):
    for arrival in (2.0, 2.03):
        tracker.reset()
        room = np.zeros_like(drawn)
        seen = film(
            tracker, lambda time, at=arrival, room=room: drawn if time >= at else room, 2.2, rate=30
        )
        assert next(each.time for each in seen if places(each)) - arrival < 0.07


def test_camera_being_moved_does_not_start_afresh_on_every_frame(tracker, runs):
    walls = [scene(wall=(level,) * 3) for level in (90, 200)]
    seen = film(tracker, lambda time: walls[round(30 * time) % 2], 1, rate=30)
    assert runs.total() < 2 * len(seen)


def test_hand_that_hangs_out_of_the_picture_is_not_read_in_every_frame(tracker, cutouts, runs):
    image, *place = cutouts.hand(0.7, 0.93, 0.2)
    picture = scene(cutouts.face(0.9, 0.2, 0.14), (image[::-1], *place))
    seen = film(tracker, noisy(picture), 1.5, rate=30)
    assert len(places(seen[-1])) == 1
    assert runs[224] < len(seen) / 3
