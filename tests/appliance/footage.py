"""Videos and recordings, made on the spot."""

from fractions import Fraction

import av
import numpy as np

from handsay.avatar.demo import DemoSigner
from handsay.landmarks import Landmarks, absent
from handsay.recordings.recording import Recording


def write_video(path, pictures, rate=10, stamps=None, codec="libx264", prepare=None, **options):
    """`stamps` are in milliseconds."""
    pictures = list(pictures)
    with av.open(str(path), "w", options=options) as container:
        stream = container.add_stream(codec, rate, options={"preset": "ultrafast", "crf": "16"})
        stream.codec_context.height, stream.codec_context.width = pictures[0].shape[:2]
        stream.codec_context.time_base = Fraction(1, 1000)
        stream.codec_context.thread_count = 1
        if prepare:
            prepare(stream)
        for number, picture in enumerate(pictures):
            frame = av.VideoFrame.from_ndarray(np.ascontiguousarray(picture), "rgb24")
            frame.pts = stamps[number] if stamps else round(1000 * number / rate)
            frame.time_base = Fraction(1, 1000)
            container.mux(stream.encode(frame))
        container.mux(stream.encode())
    return path


def corners(width=64, height=48):
    """Red at the top left and green at the top right, so that any turn or flip shows."""
    picture = np.zeros((height, width, 3), np.uint8)
    picture[: height // 2, : width // 2, 0] = picture[: height // 2, width // 2 :, 1] = 255
    return picture


def spelled(word, rate=30):
    """The drawn signer's own landmarks for one word."""
    choreography = DemoSigner.spelling([word]).choreography
    return Recording.collect(map(choreography.at, np.arange(0, choreography.seconds, 1 / rate)))


def circling(seed=0, rate=30):
    """An invented sign: a Y hand comes up, circles twice beside the face, and goes down."""
    held = DemoSigner.spelling(["Y"]).choreography.at(1.6)
    noise = np.random.default_rng(seed)
    frames = []
    for time in np.arange(0, 3.4, 1 / rate):
        hands = absent(2, 21, 3)
        if 0.3 < time < 2.3:
            turn = 2 * np.pi * np.clip((time - 0.6) / 0.7, 0, 2)
            down = 0.6 * (np.clip((0.6 - time) / 0.3, 0, 1) + np.clip((time - 2.0) / 0.3, 0, 1))
            shift = [0.1 * np.sin(turn), 0.1 * np.cos(turn) - 0.15 + down, 0]
            hands[0] = held.hands[0] + shift + noise.normal(0, 0.001, (21, 3))
        frames.append(Landmarks(time, hands, held.head))
    return Recording.collect(frames)


def joined(*recordings, gap_seconds=1 / 30):
    frames, start = [], 0.0
    for recording in recordings:
        frames += [Landmarks(start + f.time, f.hands, f.head, f.face) for f in recording]
        start = frames[-1].time + gap_seconds
    return Recording.collect(frames)


def nobody(seconds, rate=30):
    return Recording.collect(map(Landmarks, np.arange(0, seconds, 1 / rate)))
