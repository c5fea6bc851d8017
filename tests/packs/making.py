"""Other versions of the shipped packs, and folders of made-up examples."""

import json
import zipfile
from dataclasses import replace

import numpy as np

from handsay.packs import AS_SHIPPED, MANIFEST
from handsay.packs.pack import checksum
from handsay.recordings.npz import write_recording
from handsay.recordings.recording import Recording
from reading.puppet import frame, hand, path


def contents(of="alphabet-ase", files=None, **changes):
    """With a manifest that is true of the changed `files`."""
    every = {**AS_SHIPPED.open(of).contents, **(files or {})}
    manifest = json.loads(every[MANIFEST]) | {"version": "2"}
    manifest["checksums"] |= {name: checksum(content) for name, content in (files or {}).items()}
    return every | {MANIFEST: json.dumps(manifest | changes).encode()}


def archive(file, members, compression=zipfile.ZIP_STORED):
    with zipfile.ZipFile(file, "w", compression) as zipped:
        for name, content in members.items():
            zipped.writestr(name, content)
    return file


def flip_a_bit(file, share=0.5):
    content = bytearray(file.read_bytes())
    content[int(share * (len(content) - 1))] ^= 1
    file.write_bytes(content)


def snapshot(folder):
    return {file: file.is_file() and file.read_bytes() for file in folder.rglob("*")}


MOVES = {
    "ZIGZAG": ("W", [(-1.2, 0), (0, 0.6), (-1.2, 1.2), (0, 1.8)]),
    "SWEEP": ("L", [(0.8, 1.5), (-1.5, 1.5), (-1.5, 0), (-1.5, 1.5)]),
    "DRIP TEST": ("Y", [(-0.8, -0.6), (-0.8, 0.8), (-0.2, -0.6), (-0.2, 0.8)]),
}


def sign(name, person=0):
    """Each person has their own pace and place."""
    shape, places = MOVES[name]
    places = [(-1, 3.6), *places, (-1, 3.6)]
    pace, shift = 0.3 + 0.03 * person, 0.06 * person
    return path([(pace * n, x + shift, y) for n, (x, y) in enumerate(places)], shape)


TWO_HANDED = {
    "A": ("1", (-0.2, 1.3), "5", (0.4, 1.5)),
    "B": ("O", (-0.3, 1.2), "O", (0.3, 1.2)),
    "G": ("S", (0, 0.9), "S", (0, 1.5)),
    "X": ("G", (-0.5, 1.5), "G", (0.5, 1.5)),
}


def two_handed(word, person=0):
    """Made-up letters that both hands hold still, with no rest between them."""
    held = [
        np.stack([hand(*at, right), hand(*other, left, left=True)])
        + np.array([0.01 * person, 0, 0])
        for right, at, left, other in map(TWO_HANDED.get, word)
    ]
    down, apart = np.array([0, 0.5, 0]), np.array([[[-0.12, 0, 0]], [[0.12, 0, 0]]])
    keys = [(0, held[0] + down)]
    for number, hands in enumerate(held):
        keys += [(0.3, hands + apart)] if number else []
        keys += [(0.35, hands), (0.5 + 0.04 * person, hands)]
    seconds, poses = zip(*keys, (0.35, held[-1] + down), strict=True)
    times, points = np.cumsum(seconds), np.reshape(poses, (len(poses), -1)).T
    moments = np.arange(0, times[-1], 1 / 30)
    rows = np.array([np.interp(moments, times, each) for each in points]).T.reshape(-1, 2, 21, 3)
    return Recording.collect(frame(t, *row) for t, row in zip(moments.tolist(), rows, strict=True))


def jittered(recording, seed):
    noise = np.random.default_rng(seed).normal(0, 0.002, recording.hands.shape)
    return replace(recording, hands=recording.hands + noise.astype(np.float32))


def saved(file, recording):
    file.parent.mkdir(parents=True, exist_ok=True)
    write_recording(file, recording)
    return file


def examples(folder, make, labels, people=2):
    for label in labels:
        for person in range(people):
            name = label.lower().replace(" ", "_")
            saved(folder / name / f"person {person}/1.npz", make(label, person))
    return folder
