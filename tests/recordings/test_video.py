import os
import socket
import struct
import wave
import zlib

import cv2
import numpy as np
import pytest

from appliance.footage import corners, write_video
from handsay.camera.video import BACKDROP, WORKING_PIXELS, Video
from handsay.errors import InputError
from handsay.recordings.inputs import open_frames
from recordings.making import ffmpeg

COUNTER = ("-f", "lavfi", "-i", "testsrc=64x64:rate=10,format=yuv420p")
"""No two of its frames are alike."""


def frames_of(path):
    with open_frames(path) as (frames, _):
        return list(frames)


def assert_looks_like(pixels, expected):
    assert pixels.shape == expected.shape
    assert pixels.flags.c_contiguous
    assert np.abs(pixels.astype(int) - expected).mean() < 15


@pytest.mark.parametrize("name", ["clip.mp4", "clip.mkv", "clip.ts"])
def test_uneven_timestamps_are_kept_and_start_at_zero(tmp_path, name, caplog):
    path = write_video(tmp_path / name, [corners()] * 4, stamps=[500, 540, 800, 1500])
    assert [frame.time for frame in frames_of(path)] == pytest.approx([0, 0.04, 0.3, 1.0])
    assert not caplog.records


def test_stream_with_no_timestamps_still_advances(tmp_path):
    times = [f.time for f in frames_of(write_video(tmp_path / "raw.h264", [corners()] * 5))]
    assert len(times) == 5
    assert (np.diff(times) > 0).all()


@pytest.mark.parametrize("turns", range(4))
def test_phone_clip_is_turned_upright(tmp_path, turns):
    path = write_video(tmp_path / "phone.mp4", [np.rot90(corners(), turns)] * 2)
    cos, sin = [(1, 0), (0, 1), (-1, 0), (0, -1)][turns]
    matrix = struct.pack(">5i", *(65536 * value for value in (cos, sin, 0, -sin, cos)))
    content = bytearray(path.read_bytes())
    start = content.rindex(b"tkhd") + 44
    content[start : start + len(matrix)] = matrix
    path.write_bytes(content)
    assert_looks_like(frames_of(path)[0].pixels, corners())


@pytest.mark.parametrize("orientation", range(1, 9))
def test_photo_is_turned_as_its_exif_says(tmp_path, orientation):
    jpeg = cv2.imencode(".jpg", corners()[..., ::-1])[1].tobytes()
    exif = b"Exif\0\0MM\0*" + struct.pack(">IHHHIHHI", 8, 1, 274, 3, 1, orientation, 0, 0)
    content = jpeg[:2] + b"\xff\xe1" + struct.pack(">H", len(exif) + 2) + exif + jpeg[2:]
    path = tmp_path / "фото %d 1.JPG"
    path.write_bytes(content)
    (frame,) = frames_of(path)
    by_opencv = cv2.imdecode(np.frombuffer(content, np.uint8), cv2.IMREAD_COLOR)
    assert_looks_like(frame.pixels, by_opencv[..., ::-1])


@pytest.mark.parametrize("channels", [1, 4])
@pytest.mark.parametrize("depth", [np.uint8, np.uint16])
def test_grey_transparent_and_deep_pngs_become_plain_colour(tmp_path, channels, depth):
    cv2.imwrite("photo.png", np.full((20, 30, channels), np.iinfo(depth).max // 2, depth))
    assert_looks_like(frames_of(tmp_path / "photo.png")[0].pixels, np.full((20, 30, 3), 127))


def test_tags_that_are_not_utf8_do_no_harm(tmp_path):
    path = write_video(
        tmp_path / "a.mp4", [corners()], prepare=lambda s: s.container.metadata.update(title="cafe")
    )
    path.write_bytes(path.read_bytes().replace(b"cafe", b"caf\xe9"))
    assert len(frames_of(path)) == 1


def test_4k_is_scaled_down_in_proportion(tmp_path):
    (frame,) = frames_of(write_video(tmp_path / "4k.mp4", [corners(3840, 2160)]))
    height, width, _ = frame.pixels.shape
    assert width * height == pytest.approx(WORKING_PIXELS, rel=0.01)
    assert width / height == pytest.approx(16 / 9, rel=0.01)


def test_picture_over_the_limit_is_refused(tmp_path):
    def chunk(body):
        return struct.pack(">I", len(body) - 4) + body + struct.pack(">I", zlib.crc32(body))

    path = tmp_path / "huge.png"
    header = chunk(b"IHDR" + struct.pack(">IIBBBBB", 9000, 9000, 1, 0, 0, 0, 0))
    rows = chunk(b"IDAT" + zlib.compress(bytes(9000 * 1126)))
    path.write_bytes(b"\x89PNG\r\n\x1a\n" + header + rows + chunk(b"IEND"))
    with pytest.raises(InputError, match="64 megapixels"):
        frames_of(path)


@pytest.mark.parametrize(
    ("name", "options"), [("cut.mp4", {"movflags": "faststart"}), ("cut.mkv", {}), ("cut.avi", {})]
)
def test_video_that_ends_early_gives_what_it_has_and_says_so(tmp_path, caplog, name, options):
    noise = np.random.default_rng(0).integers(0, 255, (40, 48, 64, 3), np.uint8)
    path = write_video(tmp_path / name, noise, **options)
    os.truncate(path, path.stat().st_size // 2)
    assert 10 < len(frames_of(path)) < 30
    assert "ends early" in caplog.text


def test_mp4_that_lost_its_index_says_so(tmp_path):
    path = write_video(tmp_path / "cut.mp4", [corners()] * 40)
    os.truncate(path, path.read_bytes().index(b"moov") - 20)
    with pytest.raises(InputError, match="ends before its MP4 index"):
        frames_of(path)


def test_what_a_transparent_pixel_hides_stays_hidden(tmp_path):
    alpha = np.zeros((48, 64, 1), np.uint8)
    alpha[:, :32] = 255
    cv2.imwrite("photo.png", np.concatenate([corners()[..., ::-1], alpha], axis=2))
    expected = np.where(alpha, corners(), BACKDROP)
    np.testing.assert_equal(frames_of(tmp_path / "photo.png")[0].pixels, expected)


def test_repeated_timestamp_shifts_no_later_frame(tmp_path):
    ffmpeg(*COUNTER, "-frames:v", 8, "-bf", 0, "even.mkv")
    ffmpeg("-i", "even.mkv", "-c", "copy", "-bsf:v", r"setts=ts=TS-100*eq(N\,3)", "twice.mkv")
    times = [frame.time for frame in frames_of(tmp_path / "twice.mkv")]
    assert (np.diff(times) > 0).all()
    assert times[3] < 0.3
    assert times[4:] == pytest.approx([0.4, 0.5, 0.6, 0.7])


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("closed.mp4", "-g 12"),
        ("open.mkv", "-x264-params keyint=12:open-gop=1:b-adapt=0"),
        ("hevc.mp4", "-c:v libx265 -x265-params keyint=12:log-level=0:pools=none"),
        ("one key frame.webm", "-c:v libvpx -g 999"),
        ("reordered.avi", "-c:v libx264 -g 12 -b_strategy 0"),
        ("joined.ts", "-c:v libx264 -g 12"),
        ("untimed.h264", "-g 12"),
    ],
)
def test_skipping_gives_the_same_frames_at_the_same_times(tmp_path, name, options):
    path = ffmpeg(*COUNTER, "-t", 8, *options.split(), tmp_path / name)
    if name == "joined.ts":
        path.write_bytes(path.read_bytes() * 3)
    every = frames_of(path)
    assert [frame.time for frame in every] == pytest.approx(np.arange(len(every)) / 10, abs=0.002)
    with Video(path) as video:
        frames = iter(video)
        for wanted in (every[number] for number in (25, 26, 62, -1)):
            video.skip_to(wanted.time)
            frame = next(frames)
            assert frame.time == wanted.time
            np.testing.assert_equal(frame.pixels, wanted.pixels)
        assert not list(frames)
        assert not video.damaged


def test_sound_alone_is_refused(tmp_path):
    with wave.open("sound.wav", "wb") as sound:
        sound.setparams((1, 2, 8000, 0, "NONE", ""))
        sound.writeframes(bytes(16000))
    with pytest.raises(InputError, match=r"sound\.wav"):
        frames_of(tmp_path / "sound.wav")


def test_playlists_and_addresses_open_nothing_else(tmp_path):
    write_video(tmp_path / "other.ts", [corners()] * 3)
    with socket.create_server(("127.0.0.1", 0)) as server:
        address = f"http://127.0.0.1:{server.getsockname()[1]}/a.ts"
        (tmp_path / "list.m3u8").write_text(
            f"#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\n{address}\n#EXT-X-ENDLIST\n"
        )
        (tmp_path / "list.mp4").write_text("ffconcat version 1.0\nfile other.ts\n")
        for name in ("list.m3u8", "list.mp4", address):
            with pytest.raises(InputError):
                frames_of(type(tmp_path)(name))
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()
