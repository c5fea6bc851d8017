"""Upright frames from a video or a photo, with the file's own timing."""

import math
import os
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import Any, Self, TypeAlias

import av
import numpy as np
from av.video.reformatter import VideoReformatter
from numpy.typing import NDArray

from handsay.camera.frame import Frame, Pixels
from handsay.errors import InputError
from handsay.files import open_input

Packet: TypeAlias = "av.Packet[Any]"

LARGEST_PIXELS = 64_000_000
"""Takes 8K video and a phone's full-size photos, and still decodes in a Pi's memory."""
WORKING_PIXELS = 1280 * 960
"""Larger pictures are scaled down to this. More would not sharpen a 224-pixel crop of a hand."""
MISSING_SECONDS = 0.5
"""Pictures that stop this long before the stated end were cut off, not rounded."""
JUMP_SECONDS = 0.5
"""Timestamps that step back further than this have started afresh, as where clips were joined."""
MOST_HELD_PACKETS = 600
"""While skipping. With key frames further apart, the pictures between them are decoded."""
BACKDROP = 128
"""The grey that shows through a transparent picture."""

PHOTO_FORMATS = ["image2", "jpeg_pipe", "png_pipe", "webp_pipe", "bmp_pipe", "tiff_pipe"]
VIDEO_FORMATS = [
    *("mov", "matroska", "avi", "asf", "flv", "ogg", "mpeg", "mpegts", "mxf", "dv", "ivf", "nut"),
    *("gif", "apng", "h264", "hevc", "mjpeg", "mpegvideo", "yuv4mpegpipe"),
]
# FFmpeg would also follow a playlist to other files and hosts, and render a text file as a video.
ONE_LOCAL_FILE = {
    "format_whitelist": ",".join(PHOTO_FORMATS + VIDEO_FORMATS),
    "protocol_whitelist": "none",
}
SIZE_LIMIT = {"max_pixels": str(LARGEST_PIXELS)}
# Ordinary files have tags that are not UTF-8. PyAV 19 accepts them, and has dropped this option.
ANY_TAGS: dict[str, Any] = (
    {"metadata_errors": "ignore"} if int(av.__version__.split(".")[0]) < 19 else {}
)


class Video:
    """An open file whose frames can be read once. A photo is a video of one frame."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._scaler = VideoReformatter()
        with ExitStack() as stack:
            file = stack.enter_context(open_input(path))
            try:
                self._container = stack.enter_context(
                    av.open(file, "r", options=ONE_LOCAL_FILE | SIZE_LIMIT, **ANY_TAGS)
                )
            except (av.FFmpegError, OSError) as error:
                problem = "is not a video, a photo or a recording, or it is damaged"
                if os.pread(file.fileno(), 4, 4) == b"ftyp":
                    problem = "is damaged, or ends before its MP4 index. Copy it again"
                raise InputError(f"{path} {problem}.") from error
            self._stream = self._picture_stream()
            self._resources = stack.pop_all()
        self._is_photo = self._container.format.name in PHOTO_FORMATS
        self._frame_seconds = 1 / float(self._stream.guessed_rate or 30)
        self._pixel_aspect = float(self._stream.sample_aspect_ratio or 1)
        self.seconds = (self._container.duration or 0) / av.time_base
        """The length that the file states, or 0."""
        self.damaged = False
        """Whether any of what has been read so far was broken or missing."""
        self._origin: float | None = None
        """The timestamp that stands for time zero."""
        self._wanted = 0.0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._resources.close()

    def __iter__(self) -> Iterator[Frame]:
        """Time starts at zero and always advances."""
        time = None
        for picture in self._decode():
            time = self._time_of(picture, time)
            if time >= self._wanted:
                yield Frame(time, _upright(self._pixels(picture), picture))
            if self._is_photo:
                return
        if time is None:
            raise self._unreadable()

    def skip_to(self, seconds: float) -> None:
        """Leaves out the frames still to come before this time. Later ones keep their times."""
        self._wanted = seconds

    def _time_of(self, picture: av.VideoFrame, before: float | None) -> float:
        """A single wrong timestamp shifts no other frame, so subtitles do not drift."""
        following = 0.0 if before is None else before + self._frame_seconds
        # AVI keeps no showing times, and those that FFmpeg makes up for it are out of order.
        ticks = picture.dts if self._container.format.name == "avi" else picture.pts
        if ticks is None or self._stream.time_base is None:
            return following
        stamp = float(ticks * self._stream.time_base)
        if self._origin is None or stamp - self._origin < (before or 0) - JUMP_SECONDS:
            self._origin = stamp - following
        time = stamp - self._origin
        return time if before is None or time > before else before + self._frame_seconds / 4

    def _picture_stream(self) -> av.VideoStream:
        stream = self._container.streams.best("video")
        if (
            not isinstance(stream, av.VideoStream)
            or stream.disposition & stream.disposition.attached_pic
        ):
            raise InputError(f"{self.path} has no video in it.")
        if self._container.metadata.get("major_brand") in ("heic", "heix", "mif1"):
            raise InputError(f"{self.path} is a HEIC photo, which is in tiles. Save it as JPEG.")
        decoder = stream.codec_context
        if decoder is None or decoder.width * decoder.height > LARGEST_PIXELS:
            raise self._unreadable()
        decoder.options = dict(SIZE_LIMIT)
        return stream

    def _unreadable(self) -> InputError:
        return InputError(
            f"{self.path} has no readable picture: it is damaged, in an unknown format, "
            f"or larger than {LARGEST_PIXELS // 1_000_000} megapixels."
        )

    def _decode(self) -> Iterator[av.VideoFrame]:
        for packet in self._needed(self._packets()):
            try:
                yield from self._stream.decode(packet)
            except av.FFmpegError:
                # Pictures just after a skip may lean on ones that were skipped.
                self.damaged |= not self._is_early(packet)

    def _packets(self) -> Iterator[Packet]:
        """The picture stream's packets, and last an empty one that drains the decoder."""
        ends_at, cut_short = None, False
        try:
            for packet in self._container.demux():  # The stated length may be the sound's.
                if packet.pts is not None and packet.time_base is not None:
                    end = (packet.pts + (packet.duration or 0)) * float(packet.time_base)
                    ends_at = max(ends_at or 0.0, end)
                cut_short = packet.is_corrupt if packet.size else cut_short
                if packet.stream is self._stream:
                    yield packet
        except (av.FFmpegError, OSError):
            cut_short = True
        starts_at = min(self._container.start_time or 0, 0) / av.time_base
        missing = 0.0 if ends_at is None else self.seconds - (ends_at - starts_at)
        self.damaged |= cut_short or missing > MISSING_SECONDS

    def _needed(self, packets: Iterable[Packet]) -> Iterator[Packet]:
        """Drops each run from one key frame to the next that ends before the wanted time.

        Seeking would be quicker still, but loses count of time in clips that were joined.
        """
        held: list[Packet] = []
        last = -math.inf
        for packet in packets:
            steps_back, last = (packet.dts or 0) < last, packet.dts or 0
            if steps_back or len(held) > MOST_HELD_PACKETS or not self._is_early(packet):
                yield from held
                yield packet
                held = []
            elif packet.is_keyframe:
                if held:
                    self._stream.codec_context.flush_buffers()
                held = [packet]
            elif held:
                held.append(packet)
            else:
                yield packet

    def _is_early(self, packet: Packet) -> bool:
        """With room to spare, since pictures are not stored quite in order."""
        if self._origin is None or packet.pts is None or packet.time_base is None:
            return False
        return 0 < packet.pts * float(packet.time_base) - self._origin < self._wanted - JUMP_SECONDS

    def _pixels(self, picture: av.VideoFrame) -> Pixels:
        width, height = picture.width * self._pixel_aspect, picture.height
        scale = min(1.0, math.sqrt(WORKING_PIXELS / (width * height)))
        layout = picture.format
        see_through = layout.has_palette or any(part.is_alpha for part in layout.components)
        scaled = self._scaler.reformat(
            picture,
            max(1, round(width * scale)),
            max(1, round(height * scale)),
            "rgba" if see_through else "rgb24",
            interpolation="AREA" if scale < 1 else "BILINEAR",
        )
        pixels = np.asarray(scaled.to_ndarray(), np.uint8)
        return _flattened(pixels) if see_through else pixels


def _flattened(rgba: NDArray[np.uint8]) -> Pixels:
    """What lies under a transparent pixel is often what was cut away, and nobody sees it."""
    colours, alpha = rgba[..., :3], rgba[..., 3:]
    if alpha.min() == 255:
        return colours
    weight = alpha.astype(np.uint16)
    return ((colours * weight + BACKDROP * (255 - weight)) // 255).astype(np.uint8)


def _upright(pixels: Pixels, picture: av.VideoFrame) -> Pixels:
    """Applies the turn and the flip that a phone's metadata or a photo's EXIF asks for."""
    display = picture.side_data.get("DISPLAYMATRIX")
    if display is not None:
        # A stored point (x, y) is shown at (a x + c y, b x + d y).
        a, b, _, c, d = np.frombuffer(bytes(display), np.int32)[:5].tolist()
        across, down = a, d
        if abs(b) > abs(a):
            pixels, across, down = pixels.swapaxes(0, 1), c, b
        pixels = pixels[:: -1 if down < 0 else 1, :: -1 if across < 0 else 1]
    return np.ascontiguousarray(pixels)
