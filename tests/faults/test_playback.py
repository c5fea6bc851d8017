import itertools

import pytest

from handsay.camera.frame import Frame
from handsay.camera.playback import Playback
from handsay.landmarks import Landmarks


def test_file_plays_in_real_time_and_then_ticks_on(clock):
    playback = Playback(clock, clock.sleep)
    played = [clock.now for _ in playback.play(Frame(time) for time in (5, 5.5, 5.6, 3600, 3601))]
    assert played == pytest.approx([0, 0.5, 0.6, 2.6, 3.6])
    ticks = itertools.islice(playback.ticks(), 2)
    assert [tick.time for tick in ticks] == pytest.approx([3601.1, 3601.2])


@pytest.mark.parametrize(("kind", "least", "most"), [(Frame, 28, 34), (Landmarks, 90, 90)])
def test_slow_machine_drops_pictures_but_no_landmarks(clock, kind, least, most):
    played = 0
    for _ in Playback(clock, clock.sleep).play(kind(n / 30) for n in range(90)):
        played += 1
        clock.sleep(0.1)
    assert least <= played <= most
