"""The tracker pack's model card, from measurements of the finished pack."""

from itertools import islice

import numpy as np

from handsay.camera.video import Video
from handsay.landmarks import palm_length
from handsay.packs import Pack
from handsay.vision.hand import HandNetwork, crop_from_points
from handsay.vision.tracker import Tracker
from handsay_training.corpus import datasets

FRAME_STEP = 15

TEXT = """\
# Tracker pack, version {version}

Finds one signer's hands and face. The networks are Google's, from `mediapipe` 0.10.21, under
Apache-2.0; they have been changed as the table says. Free for commercial use.

| File | From | Changes | kB |
|---|---|---|---|
| `hand.tflite` | `hand_landmark_full` | int8; dead channels and two outputs removed | {hand} |
| `palm.tflite` | `palm_detection_full` | int8; 128-pixel input in place of 192 | {palm} |
| `face.tflite` | `face_detection_short_range` | Takes bytes; still float | {face} |
| `far_face.tflite` | `face_detection_full_range_sparse` | Takes bytes; still float | {far_face} |

In the int8 networks the output layers, and the palm network's PReLU activations, run in float.

## Calibration

Nothing was trained. Ranges and rounding were fitted on synthesised scenes: photos of hands pasted
into rooms, then blurred, dimmed and scaled.

| Data | By | Terms |
|---|---|---|
| ASL Letters | David Lee | Public domain |
| Massey University gestures | Barczak et al. | CC0 as republished |
| Sign Language Digits | Ankara Ayrancı Anadolu High School, Arda Mavi | Apache-2.0 |
| Rooms, from sample-videos | Intel | CC BY 4.0 |

## Rounding error

The int8 hand network against the float one, on the same {crops} crops from `videos/signs-dev`,
which took no part in calibration. Error is the mean distance between the 21 points in the picture,
in palm lengths.

| Median | Mean | 95th percentile | Hands that int8 also finds |
|---|---|---|---|
| {median:.1%} | {mean:.1%} | {high:.1%} | {found:.1%} |

Accuracy has not been measured by skin tone, nor on gloved hands or hands with missing fingers.
"""


def model_card(pack: Pack, float_hand: HandNetwork) -> str:
    errors = np.array(_rounding_errors(pack, float_hand))
    found = errors[np.isfinite(errors)]
    return TEXT.format(
        version=pack.version,
        **{name.removesuffix(".tflite"): len(pack.read(name)) // 1000 for name in pack.checksums},
        crops=len(errors),
        median=np.median(found),
        mean=found.mean(),
        high=np.percentile(found, 95),
        found=len(found) / len(errors),
    )


def _rounding_errors(pack: Pack, float_hand: HandNetwork) -> list[float]:
    """One for each hand that the float network sees; NaN where the int8 network sees none."""
    tracker = Tracker(pack)
    int8_hand = HandNetwork(pack.read("hand.tflite"), **pack.parameters["hand"])
    errors = []
    for path in sorted(datasets().glob("videos/signs-dev/*")):
        with Video(path) as video:
            frames = list(islice(video, 0, None, FRAME_STEP))
        for frame in frames:
            tracker.reset()
            hands = tracker.track(frame).hands
            for crop in map(crop_from_points, hands[np.isfinite(hands[:, 0, 0])]):
                assert frame.pixels is not None
                if exact := float_hand.read(frame.pixels, crop):
                    rounded = int8_hand.read(frame.pixels, crop)
                    flat = exact.points[:, :2]
                    offsets = rounded.points[:, :2] - flat if rounded else flat * np.nan
                    errors.append(np.linalg.norm(offsets, axis=1).mean() / palm_length(flat))
    return errors
