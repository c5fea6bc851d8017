"""The int8 recipe, on MediaPipe's own networks and a few drawn pictures."""

from pathlib import Path

import numpy as np
import pytest

torch = pytest.importorskip("torch")

from handsay.avatar.demo import DemoSigner  # noqa: E402
from handsay.errors import InputError  # noqa: E402
from handsay.network import Network  # noqa: E402
from handsay.vision.crop import Crop, signed  # noqa: E402
from handsay_training.tracker import build  # noqa: E402
from handsay_training.tracker.export import with_byte_input  # noqa: E402
from handsay_training.tracker.graph import read_graph  # noqa: E402


@pytest.mark.parametrize("name", ["hand", "palm"])
def test_int8_network_answers_like_the_float_one(reference_python, name):
    original = build.original(Path(reference_python).parents[1], name)
    graph = read_graph(original, outputs=2)
    frames = DemoSigner.spelling(["LBVA"]).film(6, frame_seconds=0.75)
    pictures = [Crop.whole(frame.pixels).cut(frame.pixels, graph.size) for frame in frames]
    model = build.to_int8(graph, pictures)
    given = signed(pictures[3])
    exact, rounded = (Network(m)(given)[0] for m in (with_byte_input(original, 0), model))
    assert len(model) < 0.7 * len(original)
    assert np.linalg.norm(rounded - exact) < 0.1 * np.linalg.norm(exact)


def test_other_weights_are_refused_by_name(tmp_path):
    (tmp_path / "hand_landmark_full.tflite").write_bytes(b"another release")
    with pytest.raises(InputError, match=r"hand_landmark_full\.tflite"):
        build.build_tracker_pack(tmp_path, tmp_path / "tracker")
