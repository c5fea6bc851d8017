import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from appliance.footage import circling
from handsay.errors import HandsayError, InputError
from handsay.files import replacing
from handsay.recordings.npz import open_recording, read_recording, write_pieces, write_recording

PLAIN = {"time": np.arange(3.0), "hands": np.zeros((3, 2, 21, 3)), "head": np.ones((3, 3))}


def saved(folder, **changes):
    arrays = {name: array for name, array in (PLAIN | changes).items() if array is not None}
    np.savez(folder / "a.npz", **arrays)
    return folder / "a.npz"


def test_recording_comes_back_as_it_was_written(tmp_path):
    write_recording(tmp_path / "a.npz", circling())
    np.testing.assert_equal(vars(read_recording(tmp_path / "a.npz")), vars(circling()))


@pytest.mark.parametrize("order", "CF")
def test_recording_is_the_same_read_and_written_in_pieces(tmp_path, order):
    arrays = {name: np.asarray(array, order=order) for name, array in vars(circling()).items()}
    with open_recording(saved(tmp_path, **arrays), piece_frames=7) as (pieces, last):
        write_pieces(tmp_path / "b.npz", pieces)
    np.testing.assert_equal(dict(np.load(tmp_path / "b.npz")), arrays | {"format": 1})
    assert last == arrays["time"][-1]
    assert sorted(path.name for path in tmp_path.iterdir()) == ["a.npz", "b.npz"]


@pytest.mark.parametrize("kind", ["f2", "f4", "f8", ">f4", np.longdouble])
def test_any_float_type_is_read_and_the_face_is_optional(tmp_path, kind):
    arrays = {name: array.astype(kind) for name, array in PLAIN.items()}
    recording = read_recording(saved(tmp_path, **arrays, notes=np.array([{}], object)))
    assert (recording.time.dtype, recording.hands.dtype) == (np.float64, np.float32)
    assert recording.time.tolist() == [0, 1, 2]
    assert np.isnan(recording.face).all()


def test_hand_with_a_missing_point_is_absent(tmp_path):
    hands = PLAIN["hands"].copy()
    hands[1, 0, 7, 2] = np.nan
    absent = np.isnan(read_recording(saved(tmp_path, hands=hands)).hands).all(axis=(2, 3))
    assert absent.tolist() == [[False, False], [True, False], [False, False]]


@pytest.mark.parametrize(
    ("changes", "complaint"),
    [
        ({"head": None}, "no `head`"),
        ({"time": np.empty(0)}, "no frames"),
        ({"hands": np.zeros((3, 21, 3))}, r"`hands` has shape \(3, 21, 3\)"),
        ({"hands": np.full((3, 2, 21, 3), 320.0)}, "picture heights"),
        ({"head": np.full((3, 3), np.inf)}, "picture heights"),
        ({"time": np.array([0, 2, 1.0])}, "backwards"),
        ({"time": np.array([0, np.nan, 1])}, "seconds"),
        ({"time": np.array([0, 33, 67])}, "seconds, but its frames are 33.5 apart"),
        ({"time": np.float32(1.8e9 + np.arange(3) / 30)}, "never advances"),
        ({"time": np.array(["a", "b", "c"])}, "numbers"),
        ({"time": np.array([0, 1, {}], object)}, "plain arrays"),
        ({"format": np.array(2)}, "newer"),
        ({"offsets": np.array([0, 1, 3])}, "many recordings"),
    ],
)
def test_wrong_recording_is_refused_with_the_cause(tmp_path, changes, complaint):
    with pytest.raises(InputError, match=complaint):
        read_recording(saved(tmp_path, **changes))


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=200)
@given(place=st.floats(0, 0.999), byte=st.integers(0, 255))
def test_damaged_recording_is_refused_or_unchanged(tmp_path, place, byte):
    path = saved(tmp_path)
    content = bytearray(path.read_bytes())
    content[int(place * len(content))] = byte
    path.write_bytes(content)
    try:
        recording = read_recording(path)
    except InputError:
        return
    np.testing.assert_equal(recording.hands, PLAIN["hands"])


def test_failed_write_leaves_the_old_file_and_nothing_else(tmp_path):
    def fill_the_disk():
        with replacing(tmp_path / "a.npz") as file:
            file.write(b"half")
            raise OSError(28, "No space left on device")

    (tmp_path / "a.npz").write_bytes(b"old")
    with pytest.raises(HandsayError, match="No space left"):
        fill_the_disk()
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"old"]
