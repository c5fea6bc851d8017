import pytest

from handsay.vision.tracker import Tracker
from recordings.making import ffmpeg


@pytest.fixture(scope="session")
def clip(datasets, tmp_path_factory):
    """A real person signing HELP, at half the frame rate so that it is quick to read."""
    source = datasets / "videos/signs-train/HELP-27209.mp4"
    target = tmp_path_factory.mktemp("clip") / "help.mp4"
    return ffmpeg("-i", source, "-an", "-r", 15, "-preset", "ultrafast", "-crf", 16, target)


@pytest.fixture
def tracked(monkeypatch):
    """The time of each frame that the real tracker is given in this process."""
    times, track = [], Tracker.track

    def counted(tracker, frame):
        times.append(frame.time)
        return track(tracker, frame)

    monkeypatch.setattr(Tracker, "track", counted)
    return times
