"""Signs that the real daemon reads on a share of one core, against the same film read whole.

    HANDSAY_DATASETS=... python benchmarks/starved.py [SET...] [--cores SHARE]

The clips are joined into one film, which plays in real time, so it takes about nine minutes.
Decoding the film comes out of the daemon's share. Linux only.
"""

import argparse
import os
import signal
import tempfile
import time
from fractions import Fraction
from pathlib import Path

import av
import cv2
import numpy as np
from comparison import Marking, decoded, table
from driving import Daemon, started

from handsay.camera.frame import Pixels
from handsay.conversation.token_json import token_from_json
from handsay.reading.tokens import Token
from handsay.recordings.inputs import landmarks_in
from handsay.stages import open_reader, tokens_in

WIDTH, HEIGHT = 640, 480
MILLISECOND = Fraction(1, 1000)
# Blank pictures between clips: long enough to end a message and to forget the signer.
GAP_SECONDS, GAP_RATE = 3.2, 10
# As with a container's quota, CPU that is not used within this long is lost.
PERIOD_SECONDS, POLL_SECONDS = 0.1, 0.002
SENDING_SECONDS = 5.0

Span = tuple[str, str, float, float]
"""A clip's set and gloss, and its start and end in the film."""


def write_film(path: Path, sets: list[str], marking: Marking) -> list[Span]:
    spans, now = [], 0.0
    with av.open(str(path), "w") as film:
        stream = film.add_stream("libx264", 30, options={"preset": "ultrafast", "crf": "16"})
        stream.width, stream.height, stream.codec_context.time_base = WIDTH, HEIGHT, MILLISECOND

        def show(pixels: Pixels, seconds: float) -> None:
            picture = av.VideoFrame.from_ndarray(pixels, "rgb24")
            picture.pts, picture.time_base = round(seconds / MILLISECOND), MILLISECOND
            film.mux(stream.encode(picture))

        def gap(start: float) -> float:
            for step in range(round(GAP_SECONDS * GAP_RATE)):
                show(np.zeros((HEIGHT, WIDTH, 3), np.uint8), start + step / GAP_RATE)
            return start + GAP_SECONDS

        now = gap(now)
        for name in sets:
            for gloss, frames in (c for c in decoded(f"{name}/*") if marking.counts(c[0])):
                for frame in frames:
                    assert frame.pixels is not None
                    show(_fitted(frame.pixels), end := now + frame.time - frames[0].time)
                spans.append((name, gloss, now, end))
                now = gap(end + 1 / 30)
        film.mux(stream.encode())
    return spans


def _fitted(pixels: Pixels) -> Pixels:
    """Scaled to the film's height, and centred."""
    scale = HEIGHT / len(pixels)
    place = np.array([[scale, 0, (WIDTH - scale * pixels.shape[1]) / 2], [0, scale, 0]])
    return np.asarray(cv2.warpAffine(pixels, place, (WIDTH, HEIGHT)), np.uint8)


def starve(daemon: Daemon, cores: float, seconds: float) -> None:
    """Stops the process whenever its threads together have overdrawn their share."""
    clock = (~daemon.pid << 3) | 2  # What clock_getcpuclockid(3) gives.
    then, used, credit = time.monotonic(), time.clock_gettime(clock), 0.0
    end = then + seconds
    try:
        while (now := time.monotonic()) < end:
            spent = time.clock_gettime(clock) - used
            credit = min(credit + cores * (now - then) - spent, cores * PERIOD_SECONDS)
            then, used = now, used + spent
            os.kill(daemon.pid, signal.SIGSTOP if credit < 0 else signal.SIGCONT)
            time.sleep(max(-credit / cores, credit / 2, POLL_SECONDS))
    finally:
        os.kill(daemon.pid, signal.SIGCONT)


def read_right(tokens: list[Token], spans: list[Span], marking: Marking) -> int:
    def during(start: float, end: float) -> list[Token]:
        return [t for t in tokens if start - GAP_SECONDS / 2 <= t.start < end + GAP_SECONDS / 2]

    return sum(marking.right(during(start, end), gloss) for _, gloss, start, end in spans)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", nargs="*", default=["webcam", "signs-dev"])
    parser.add_argument("--cores", type=Fraction, default=Fraction(1, 6))
    arguments, marking = parser.parse_args(), Marking()
    with tempfile.TemporaryDirectory() as folder:
        film = Path(folder, "film.mkv")
        spans = write_film(film, arguments.sets, marking)
        landmarks = list(landmarks_in(film, lambda done, total: None))
        whole = tokens_in(landmarks, open_reader())
        with started(str(film)) as daemon:
            starve(daemon, float(arguments.cores), landmarks[-1].time)
            frames = daemon.frames()
            time.sleep(SENDING_SECONDS)
            messages = daemon.desk.ask("GET", "/api/messages?limit=1000")["messages"]
    live = [token_from_json(token) for message in messages for token in message["tokens"]]
    rows = []
    for name in arguments.sets:
        own = [span for span in spans if span[0] == name]
        free, starved = (read_right(tokens, own, marking) for tokens in (whole, live))
        rows.append([name, len(own), free, starved, f"{100 * (free - starved) / len(own):.1f}"])
    print(table(["Set", "Clips", "Read whole", f"On {arguments.cores} core", "Points lost"], rows))
    print(f"The daemon read {frames} of {len(landmarks)} pictures.")


if __name__ == "__main__":
    main()
