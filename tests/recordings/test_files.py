"""One real clip, saved in the ways that people have their files."""

import os
import struct
from pathlib import Path

import pytest

from recordings.making import ffmpeg, lines_of

H264 = "-preset ultrafast -crf 18"
HEVC = "-c:v libx265 -preset ultrafast -x265-params log-level=0:pools=none -pix_fmt yuv420p10le"
HDR = "-color_primaries bt2020 -color_trc arib-std-b67 -colorspace bt2020nc"
VIDEOS = {
    "portrait.mp4": f"-vf pad=640:1136:0:300 {H264}",
    "variable rate.mp4": rf"-vf select=mod(n\,5) -vsync vfr {H264}",
    "negative.mkv": "-c copy -output_ts_offset -0.7 -avoid_negative_ts disabled",
    "negative.ts": "-c copy -output_ts_offset -3 -avoid_negative_ts disabled",
    "4k.mp4": f"-vf scale=2880:2160:flags=fast_bilinear,pad=3840:2160:480 {H264}",
    "10-bit hdr.mov": f"{HEVC} {HDR} -tag:v hvc1",
    "no duration.webm": "-c:v libvpx -deadline realtime -cpu-used 8 -b:v 2M -live 1",
    "mirrored.mp4": f"-vf hflip {H264}",
    "narrow pixels.avi": "-vf scale=480:480 -aspect 4:3 -c:v mpeg4 -bf 2 -q:v 2",
    "Бабушка  просит помощь.MP4": "-c copy",
    os.fsdecode(b"caf\xe9.mkv"): os.fsdecode(b"-c copy -metadata title=caf\xe9"),
    "http:example.mp4": "-c copy",
}


def read(handsay, path, *options):
    result = handsay("transcribe", path, "--format", "json", *options)
    assert result.err == ""
    (line,) = lines_of(result)
    return line["text"], [token["start"] for token in line["tokens"]]


@pytest.fixture(scope="session")
def shared_cache(tmp_path_factory):
    return "--data-dir", tmp_path_factory.mktemp("data")


@pytest.fixture
def clean(handsay, clip, shared_cache):
    text, starts = read(handsay, clip, *shared_cache)
    assert text == "Help."
    return text, pytest.approx(starts, abs=0.35)


@pytest.mark.parametrize("name", VIDEOS, ids=ascii)
def test_video_gives_the_same_text_as_a_clean_one(handsay, clip, clean, tmp_path, name):
    ffmpeg("-i", clip, *VIDEOS[name].split(), tmp_path / name)
    assert read(handsay, name) == clean


@pytest.mark.parametrize(("turn", "cos", "sin"), [("transpose=2", 0, 1), ("hflip,vflip", -1, 0)])
def test_clip_turned_by_its_metadata_gives_the_same_text(handsay, clip, clean, turn, cos, sin):
    path = ffmpeg("-i", clip, "-vf", turn, *H264.split(), "phone.mp4")
    # By hand, since FFmpeg's releases disagree on the option that sets it.
    content = bytearray(path.read_bytes())
    start = content.rindex(b"tkhd") + 44
    content[start : start + 20] = struct.pack(">5i", *(65536 * n for n in (cos, sin, 0, -sin, cos)))
    path.write_bytes(content)
    assert read(handsay, path) == clean


def test_video_that_ends_early_says_so_every_time(handsay, clip):
    ffmpeg("-stream_loop", 1, "-i", clip, "-c", "copy", "-movflags", "faststart", "cut.mp4")
    os.truncate("cut.mp4", Path("cut.mp4").stat().st_size * 55 // 100)
    for command in (["transcribe"], ["search", "help"], ["track", "--out", "out"]) * 2:
        result = handsay(*command, "cut.mp4")
        assert result.status == 0
        assert result.out.startswith(("Help.", "cut.mp4", "out/cut.npz"))
        assert result.err.startswith("handsay: cut.mp4 is damaged or ends early. Read 2.")
        assert result.err.count("\n") == 1


def test_photos_give_the_same_letter_as_a_clean_one(handsay, datasets):
    photo = min((datasets / "photos/lee").rglob("L*.jpg"))
    ffmpeg("-i", photo, "-pix_fmt", "gray", "grey.png")
    ffmpeg("-i", photo, "-vf", "format=rgba,pad=iw+80:ih+80:40:40:black@0", "transparent.png")
    jpeg = ffmpeg("-i", photo, "-vf", "transpose=2", "-q:v", 2, "turned.jpg").read_bytes()
    exif = b"Exif\0\0MM\0*" + struct.pack(">IHHHIHHI", 8, 1, 274, 3, 1, 6, 0, 0)
    marker = b"\xff\xe1" + struct.pack(">H", len(exif) + 2)
    Path("turned.jpg").write_bytes(jpeg[:2] + marker + exif + jpeg[2:])
    names = photo, "grey.png", "transparent.png", "turned.jpg"
    lines = lines_of(handsay("transcribe", *names, "--format", "json"))
    assert [[token["label"] for token in line["tokens"]] for line in lines] == [["L"]] * 4


def test_video_over_the_limit_is_refused_from_its_header(handsay):
    Path("huge.y4m").write_bytes(b"YUV4MPEG2 W16000 H9000 F30:1 C420\nFRAME\n" + bytes(1000))
    result = handsay("transcribe", "huge.y4m")
    assert result.status == 1
    assert "64 megapixels" in result.err
