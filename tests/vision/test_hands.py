import math
import threading

import numpy as np
import pytest

from handsay.camera.frame import Frame
from handsay.camera.video import Video
from handsay.landmarks import palm_length
from handsay.vision import cores
from handsay.vision.hand import Hand, HandNetwork, crop_from_points
from handsay.vision.pair import Pair
from vision.collage import film, first_picture, places, scene, slot_at


def difference(hand, other):
    """In palm lengths."""
    return np.linalg.norm((hand - other)[:, :2], axis=1).mean() / palm_length(other)


def only_hand(landmarks):
    (hand,) = landmarks.hands[np.isfinite(landmarks.hands[:, 0, 0])]
    return hand


def photo(tracker, pixels):
    tracker.reset()
    return tracker.track(Frame(0, pixels))


@pytest.mark.parametrize(("source", "share"), [("ankara", 0.97), ("lee", 0.88), ("massey", 0.97)])
def test_close_up_photo_gives_one_hand_and_no_face(tracker, datasets, source, share):
    paths = sorted(datasets.glob(f"photos/{source}/*"))[::8]
    found = [photo(tracker, first_picture(path)) for path in paths]
    assert np.mean([len(places(each)) == 1 for each in found]) >= share
    assert np.mean([np.isfinite(each.head).any() for each in found]) <= 0.03


@pytest.mark.parametrize("letter", "ACEMOQS")
def test_one_fist_is_never_two_hands(tracker, cutouts, letter):
    def picture(time):
        return scene(cutouts.hand(0.7 + 0.3 * time, 0.5, 0.8 - 0.3 * time, letter))

    assert {len(places(each)) for each in film(tracker, picture, 1)} == {1}


def test_hands_keep_their_slots_while_they_change_sides(tracker, cutouts):
    def picture(time):
        return scene(
            cutouts.hand(0.5 + 0.4 * time, 0.3), cutouts.hand(1.3 - 0.4 * time, 0.65, mirrored=True)
        )

    seen = film(tracker, picture, 2)
    upper = {slot_at(each, 0.5 + 0.4 * each.time, 0.3) for each in seen}
    lower = {slot_at(each, 1.3 - 0.4 * each.time, 0.65) for each in seen}
    assert (upper, lower) in [({0}, {1}), ({1}, {0})]


@pytest.mark.parametrize("x", [0.6, 1.2])
def test_hand_that_was_hidden_returns_to_its_slot(tracker, cutouts, x):
    both = photo(tracker, scene(cutouts.hand(0.6, 0.5), cutouts.hand(1.2, 0.5, mirrored=True)))
    film(tracker, lambda _: scene(), 0.3, start=0.1)
    alone = film(tracker, lambda _: scene(cutouts.hand(x, 0.5)), 0.2, start=0.4)[-1]
    assert slot_at(alone, x, 0.5) == slot_at(both, x, 0.5) is not None


def test_hands_that_overlap_are_two_again_when_they_part(tracker, cutouts):
    def gap(time):
        return 0.25 * abs(1 - time)

    def picture(time):
        return scene(
            cutouts.hand(0.9 - gap(time), 0.5, 0.3),
            cutouts.hand(0.9 + gap(time), 0.5, 0.3, "V", mirrored=True),
        )

    for each in film(tracker, picture, 2):
        if len(places(each)) == 2:
            assert difference(*each.hands) > 0.2
        if gap(each.time) > 0.07:
            slots = {slot_at(each, 0.9 + side * gap(each.time), 0.5) for side in (-1, 1)}
            assert slots == {0, 1}


@pytest.mark.parametrize(("dx", "dy"), [(-1, 0), (1, 0), (0, -0.6), (0, 0.6), (1, 0.6)])
def test_hand_at_the_edge_is_still_tracked_until_it_leaves(tracker, cutouts, dx, dy):
    def place(time):
        return 0.89 + dx * time, 0.5 + dy * time

    seen = film(tracker, lambda time: scene(cutouts.hand(*place(time), 0.3)), 1.5)
    assert all(slot_at(each, *place(each.time)) is not None for each in seen if each.time < 0.72)
    assert not places(seen[-1])


@pytest.mark.parametrize(
    ("light", "wall"), [(0.1, (12, 13, 15)), (0.15, (250, 250, 250))], ids=["dim", "backlit"]
)
def test_hand_is_found_in_poor_light(tracker, cutouts, light, wall):
    parts = cutouts.face(0.9, 0.25), cutouts.hand(0.6, 0.55, letter="L")
    lit = only_hand(photo(tracker, scene(*parts)))
    shaded = [((image * (*[light] * 3, 1)).astype(np.uint8), *place) for image, *place in parts]
    noise = np.random.default_rng(0).normal(0, 1.5, scene().shape)
    pixels = (scene(*shaded, wall=wall) + noise).clip(0, 255).astype(np.uint8)
    assert difference(only_hand(photo(tracker, pixels)), lit) < 0.2


def test_most_hands_are_found_in_black_and_white(tracker, datasets):
    photos = map(first_picture, sorted(datasets.glob("photos/lee/*"))[::9])
    greys = (pixels[..., [1, 1, 1]] for pixels in photos)
    assert np.mean([len(places(photo(tracker, grey))) == 1 for grey in greys]) >= 0.65


def test_video_of_cut_photos_reads_like_the_photos(tracker, datasets):
    paths = [min(datasets.glob(f"photos/massey/{letter}-*")) for letter in "ABCGLVY"]
    pictures = list(map(first_picture, paths))
    alone = [only_hand(photo(tracker, pixels)) for pixels in pictures]
    tracker.reset()
    for n, (pixels, expected) in enumerate(zip(pictures, alone, strict=True)):
        seen = film(tracker, lambda _, pixels=pixels: pixels, 0.6, start=0.6 * n)
        assert max(difference(only_hand(each), expected) for each in seen[2:]) < 0.12


@pytest.mark.parametrize(("first", "second"), ["UV", "AS", "MN", "UR"])
def test_small_change_of_shape_in_a_still_hand_shows_at_once(tracker, cutouts, first, second):
    before, after = (scene(cutouts.hand(0.9, 0.5, 0.4, letter)) for letter in (first, second))
    expected = only_hand(photo(tracker, after))
    tracker.reset()
    held = only_hand(film(tracker, lambda _: before, 0.6, rate=30)[-1])
    changed = only_hand(film(tracker, lambda _: after, 0.1, rate=30, start=0.6)[-1])
    assert difference(changed, expected) < difference(held, expected) / 2


@pytest.mark.parametrize("rate", [10, 15, 30, 60])
def test_hand_is_found_and_followed_alike_at_any_frame_rate(tracker, cutouts, rate):
    def place(time):
        return np.array([0.6 + 0.15 * math.sin(5 * time), 0.6 + 0.1 * math.cos(7 * time)])

    def picture(time):
        hands = [cutouts.hand(*place(time), letter="L")] if time > 0.49 else []
        return scene(cutouts.face(0.9, 0.25), *hands)

    expected = only_hand(photo(tracker, picture(1)))
    tracker.reset()
    for each in film(tracker, picture, 1.5, rate):
        if each.time < 0.49:
            assert not places(each)
        else:
            shift = [*(place(each.time) - place(1)), 0]
            assert difference(only_hand(each), expected + shift) < 0.2


def waving(cutouts):
    def picture(time):
        sway = 0.1 * math.sin(12 * time)
        hands = cutouts.hand(0.6 + sway, 0.6), cutouts.hand(1.2, 0.6 + sway, mirrored=True)
        return scene(cutouts.face(0.9, 0.25), *hands)

    return picture


def test_second_core_of_a_slow_machine_gives_the_same_landmarks(tracker, cutouts, monkeypatch):
    threads, read = set(), HandNetwork.read

    def noted(network, pixels, crop):
        threads.add(threading.get_ident())
        return read(network, pixels, crop)

    monkeypatch.setattr(HandNetwork, "read", noted)
    seen = []
    for slow_seconds, cores_used in ((math.inf, 1), (0, 2)):
        monkeypatch.setattr(cores, "SLOW_SECONDS", slow_seconds)
        tracker.reset()
        seen.append([each.hands for each in film(tracker, waving(cutouts), 0.6)])
        assert len(threads) == cores_used
    assert np.isfinite(seen).all()
    np.testing.assert_array_equal(*seen)


@pytest.mark.parametrize(("presence", "displaced"), [(0.7, True), (0.99, False)])
def test_doubtful_hand_gives_its_slot_to_a_likelier_one(tracker, drawn, presence, displaced):
    points = only_hand(photo(tracker, drawn))

    def hand(x, presence):
        moved = points + np.array([x, 0, 0], np.float32)
        return Hand(moved, presence, crop_from_points(moved))

    pair = Pair(cores=None, sure_presence=0.9)
    pair.take(0, hand(0, 1.0), time=0)
    pair.take(1, hand(0.5, presence), time=0)
    assert pair.complete is not displaced
    assert pair.slot_for(hand(-0.5, 0.95)) == (1 if displaced else None)


def test_signing_is_followed_in_black_and_white(tracker, datasets):
    frames = []
    for path in sorted((datasets / "videos/signs-train").glob("B*"))[:5]:
        with Video(path) as video:
            frames += video

    def hands_seen(channels):
        tracker.reset()
        return sum(
            len(places(tracker.track(Frame(f.time, f.pixels[..., channels])))) for f in frames
        )

    assert hands_seen([1, 1, 1]) >= 0.85 * hands_seen([0, 1, 2]) > 20
