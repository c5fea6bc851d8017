"""From the mediapipe 0.10.21 wheel's float networks to the tracker pack."""

import hashlib
from itertools import islice
from pathlib import Path

import numpy as np
import torch

from handsay.camera.frame import Pixels
from handsay.camera.video import Video
from handsay.errors import InputError
from handsay.packs import SHIPPED, open_pack
from handsay.vision.detector import Detector
from handsay.vision.hand import HandNetwork
from handsay.vision.tracker import FEATURES
from handsay_training.corpus import datasets
from handsay_training.packing import CARD, write_pack
from handsay_training.tracker.card import model_card
from handsay_training.tracker.channels import equalise, measure, prune
from handsay_training.tracker.export import int8_model, with_byte_input
from handsay_training.tracker.graph import Graph, read_graph
from handsay_training.tracker.rounding import round_graph
from handsay_training.tracker.scenes import Scenes, load_photos

VERSION = "1"
SOURCES = {
    "hand": ("hand_landmark_full.tflite", "11c272b891e1"),
    "palm": ("palm_detection_full.tflite", "1b14e9422c6a"),
    "face": ("face_detection_short_range.tflite", "bbff11cebd1e"),
    "far_face": ("face_detection_full_range_sparse.tflite", "2c3728e6da56"),
}
"""Each network's file in the wheel, and the start of its SHA-256."""
TWO_GRIDS = [[8, 2], [16, 6]]
FACE_SCORE, NEW_FACE_SCORE, PRESENCE, SURE_PRESENCE = 0.5, 0.6, 0.5, 0.9
# MediaPipe asks 0.5 of every palm. Here the input is smaller, and the hand network checks each.
PALM_SCORES = {"moved": 0.1, "swept": 0.25, "unmoved": 0.5}
# The palm network is convolutional, so it runs at 128 pixels for less than half the cost of 192.
PALM_PIXELS = 128
# Ranges are measured on many pictures, since a clipped activation does harm; weights need fewer.
RANGE_PICTURES, FIT_PICTURES = 900, 300
ROOM_FRAME_STEP = 30


def build_tracker_pack(
    weights: Path = Path(".venv-reference"), folder: Path = SHIPPED / "tracker"
) -> None:
    """`weights` is any folder with mediapipe 0.10.21 installed or unzipped somewhere below it."""
    originals = {name: original(weights, name) for name in SOURCES}
    float_hand = HandNetwork(with_byte_input(originals["hand"], low=0), PRESENCE)
    float_palm = Detector(with_byte_input(originals["palm"], low=0), TWO_GRIDS, min_score=0.5)
    scenes = Scenes(load_photos(datasets(), float_palm, float_hand), _rooms(), seed=0)
    hand = read_graph(originals["hand"], outputs=2)
    palm = read_graph(originals["palm"], outputs=2, size=PALM_PIXELS)
    files = {
        "hand.tflite": to_int8(hand, [scenes.hand_crop(hand.size) for _ in range(RANGE_PICTURES)]),
        "palm.tflite": to_int8(palm, [scenes.wide_view(palm.size) for _ in range(RANGE_PICTURES)]),
        "face.tflite": with_byte_input(originals["face"], low=-1),
        "far_face.tflite": with_byte_input(originals["far_face"], low=-1),
    }
    parameters = {
        "hand": {"min_presence": PRESENCE},
        "palm": {"grids": TWO_GRIDS, "min_score": min(PALM_SCORES.values())},
        "face": {"grids": TWO_GRIDS, "min_score": FACE_SCORE},
        "far_face": {"grids": [[4, 1]], "min_score": FACE_SCORE},
        "new_face_score": NEW_FACE_SCORE,
        "palm_scores": PALM_SCORES,
        "sure_presence": SURE_PRESENCE,
    }
    write_pack(
        folder,
        files,
        version=VERSION,
        licence="Apache-2.0",
        commercial_use=True,
        features=FEATURES,
        parameters=parameters,
    )
    pack = open_pack(folder.name, FEATURES, folder.parent)
    (folder / CARD).write_text(model_card(pack, float_hand), encoding="utf-8")


def original(weights: Path, network: str) -> bytes:
    name, checksum = SOURCES[network]
    for path in weights.rglob(name):
        content = path.read_bytes()
        if hashlib.sha256(content).hexdigest().startswith(checksum):
            return content
    raise InputError(f"{weights} does not hold {name} from mediapipe 0.10.21. Install it there.")


def _rooms() -> list[Pixels]:
    rooms = []
    for path in sorted(datasets().glob("videos/nobody-signing/*")):
        with Video(path) as video:
            frames = islice(video, 0, None, ROOM_FRAME_STEP)
            rooms += [frame.pixels for frame in frames if frame.pixels is not None]
    return rooms


def to_int8(graph: Graph, calibration: list[Pixels]) -> bytes:
    pictures = torch.from_numpy(np.stack(calibration)) / 255
    prune(graph, measure(graph, pictures))
    equalise(graph, measure(graph, pictures))
    return int8_model(graph, round_graph(graph, pictures[:FIT_PICTURES]))
