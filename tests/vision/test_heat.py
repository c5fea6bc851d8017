import numpy as np
import pytest

from handsay.camera.frame import Frame
from handsay.heat import cooled

PICTURE = np.zeros((4, 4, 3), np.uint8)


def camera(seconds, rate=30, start=0):
    return [Frame(start + n / rate, PICTURE) for n in range(seconds * rate)]


def test_hot_processor_reads_half_the_pictures_until_it_is_well_cooled(tmp_path, caplog):
    thermometer, celsius = tmp_path / "temp", [75, 79, 75, 70, 75]

    def source():
        for step, degrees in enumerate(celsius):
            thermometer.write_text(f"{degrees}000\n")
            yield from camera(4, start=4 * step)

    times = [frame.time for frame in cooled(source(), thermometer)]
    rates = np.histogram(times, range(0, 21, 4))[0] / 4
    assert rates == pytest.approx([30, 15, 15, 30, 30], abs=0.5)
    assert [record.getMessage()[:25] for record in caplog.records] == ["The processor is at 79 °C"]


def test_heat_takes_nothing_from_a_slow_camera_or_from_empty_ticks(tmp_path):
    (tmp_path / "temp").write_text("85000\n")
    frames = [*camera(1, rate=15), Frame(0.94), Frame(0.95), *camera(1, rate=10, start=-5)]
    assert len(list(cooled(frames, tmp_path / "temp"))) == len(frames)


def test_machine_with_no_thermometer_reads_every_picture(tmp_path):
    assert len(list(cooled(camera(3), tmp_path / "missing"))) == 90
