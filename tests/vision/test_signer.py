import math

import numpy as np
import pytest

from handsay.camera.frame import Frame
from handsay.landmarks import NOSE
from handsay.vision.signer import HIDDEN_SECONDS, TURN_SECONDS
from vision.collage import film, places, scene, slot_at


def looks_at(landmarks, x):
    return abs(landmarks.head[0] - x) < 0.05


@pytest.fixture
def signer(cutouts):
    return cutouts.face(0.5, 0.25), cutouts.hand(0.3, 0.55)


@pytest.fixture
def bystander(cutouts):
    return cutouts.face(1.35, 0.25, 0.2, person=1), cutouts.hand(1.15, 0.6, 0.28, "V")


@pytest.mark.parametrize("height", [0.07, 0.12, 0.25, 0.5, 0.7])
def test_face_is_measured_alike_at_any_distance(tracker, cutouts, height):
    head = tracker.track(Frame(0, scene(cutouts.face(0.8, 0.45, height)))).head
    assert head[2] == pytest.approx(height, rel=0.1)
    assert head[:2] == pytest.approx((0.8, 0.45), abs=0.1 * height)


@pytest.mark.parametrize("rate", [10, 15, 30, 60])
def test_face_points_keep_up_with_a_head_shake(tracker, cutouts, rate):
    def sway(time):
        return 0.02 * math.sin(2 * math.pi * 3.1 * time)

    def picture(time):
        return scene(cutouts.face(0.9 + sway(time), 0.25), cutouts.hand(0.6, 0.6))

    seen = film(tracker, picture, 1.2, rate)
    noses = np.array([each.face[NOSE, 0] for each in seen])
    assert np.count_nonzero(np.diff(noses)) >= 10
    assert np.ptp(noses) == pytest.approx(0.04, rel=0.3)


def test_bystander_does_not_take_over(tracker, signer, bystander):
    film(tracker, lambda _: scene(*signer), 0.5)
    for each in film(tracker, lambda _: scene(*signer, *bystander), 3, start=0.5):
        assert looks_at(each, 0.5)
        assert len(places(each)) == 1
        assert slot_at(each, 0.3, 0.55) is not None


def test_bystander_does_not_take_over_while_the_signer_pauses(tracker, signer, bystander):
    film(tracker, lambda _: scene(*signer), 0.5)
    for each in film(tracker, lambda _: scene(signer[0], *bystander), 4, start=0.5):
        assert looks_at(each, 0.5)
        assert not places(each)


def test_bystander_who_steps_in_close_does_not_lend_a_hand(tracker, cutouts, signer):
    film(tracker, lambda _: scene(*signer), 0.5)
    close = cutouts.face(1.15, 0.25, person=1), cutouts.hand(1.1, 0.6, letter="V")
    seen = film(tracker, lambda _: scene(*signer, *close), 2, start=0.5)
    assert {len(places(each)) for each in seen} == {1}


def test_hand_out_of_reach_is_not_the_signers(tracker, cutouts):
    picture = scene(cutouts.face(0.3, 0.25, 0.14), cutouts.hand(1.55, 0.5, 0.2))
    assert not any(places(each) for each in film(tracker, lambda _: picture, 2.5))


def test_lock_passes_on_when_the_signer_leaves(tracker, signer, bystander):
    film(tracker, lambda _: scene(*signer), 0.5)
    film(tracker, lambda _: scene(*signer, *bystander), 2, start=0.5)
    last = film(tracker, lambda _: scene(*bystander), HIDDEN_SECONDS + 1, start=2.5)[-1]
    assert looks_at(last, 1.35)
    assert slot_at(last, 1.15, 0.6) is not None


def test_lock_passes_on_when_the_signer_has_long_stopped(tracker, signer, bystander):
    film(tracker, lambda _: scene(*signer), 0.5)
    quiet = scene(signer[0], bystander[0])
    film(tracker, lambda _: quiet, TURN_SECONDS + 1, rate=2, start=0.5)
    last = film(tracker, lambda _: scene(signer[0], *bystander), 0.5, start=TURN_SECONDS + 1.5)[-1]
    assert looks_at(last, 1.35)
    assert slot_at(last, 1.15, 0.6) is not None


def test_of_two_people_the_first_to_raise_a_hand_is_the_signer(tracker, signer, bystander):
    film(tracker, lambda _: scene(signer[0], bystander[0]), 0.5)
    last = film(tracker, lambda _: scene(*signer, bystander[0]), 0.5, start=0.5)[-1]
    assert looks_at(last, 0.5)
    assert slot_at(last, 0.3, 0.55) is not None


def test_face_on_the_far_wall_gives_way_to_someone_who_sits_down(tracker, cutouts, signer):
    poster = cutouts.face(1.3, 0.2, 0.08, person=1)
    assert looks_at(film(tracker, lambda _: scene(poster), 0.5)[-1], 1.3)
    last = film(tracker, lambda _: scene(poster, *signer), 0.6, start=0.5)[-1]
    assert looks_at(last, 0.5)
    assert slot_at(last, 0.3, 0.55) is not None


def test_face_behind_a_close_up_hand_is_not_its_owner(tracker, cutouts):
    hand, passer_by = cutouts.hand(0.6, 0.5, 0.8), cutouts.face(1.4, 0.3, 0.08)
    film(tracker, lambda _: scene(hand), 0.5)
    for each in film(tracker, lambda _: scene(passer_by, hand), 1.5, start=0.5):
        assert np.isnan(each.head).all()
        assert len(places(each)) == 1


def test_covered_face_is_kept_and_a_bystanders_is_not_taken_for_it(tracker, signer, bystander):
    film(tracker, lambda _: scene(*signer), 0.5)
    covered = film(tracker, lambda _: scene(signer[1], bystander[0]), 1, start=0.5)
    assert all(looks_at(each, 0.5) for each in covered)


def test_nearer_person_half_out_of_the_picture_is_not_the_signer(tracker, cutouts, signer):
    picture = scene(*signer, cutouts.face(1.68, 0.4, 0.35, person=1))
    last = film(tracker, lambda _: picture, 0.5)[-1]
    assert looks_at(last, 0.5)
    assert slot_at(last, 0.3, 0.55) is not None
