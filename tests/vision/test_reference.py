"""The shipped models against MediaPipe and tflite-runtime, which live in a second environment."""

import importlib
import subprocess
from itertools import chain
from pathlib import Path

import numpy as np
import pytest
from ai_edge_litert.interpreter import Interpreter

from handsay.camera.frame import Frame
from handsay.packs import SHIPPED
from handsay.reading.signs.features import segment_features
from handsay.reading.signs.recogniser import example_strip
from handsay.stages import SIGN_PACK
from handsay.vision.crop import Crop, signed
from handsay.vision.hand import crop_from_points
from reading.puppet import path

RUN_ON_TFLITE_RUNTIME = """
import sys, numpy
from tflite_runtime.interpreter import Interpreter
model, given, result = sys.argv[1:]
interpreter = Interpreter(model)
interpreter.allocate_tensors()
interpreter.set_tensor(interpreter.get_input_details()[0]["index"], numpy.load(given))
interpreter.invoke()
outputs = interpreter.get_output_details()
numpy.savez(result, *(interpreter.get_tensor(output["index"]) for output in outputs))
"""


@pytest.mark.usefixtures("datasets")
def test_hands_agree_with_mediapipe(reference_python, tracker, monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parents[2] / "benchmarks")
    benchmark = importlib.import_module("comparison")
    clips = chain(
        benchmark.decoded("webcam/BI*"),
        benchmark.decoded("signs-dev/[AB]*"),
        benchmark.decoded("sentences/0[01].*", limit=70),
    )
    result = benchmark.Agreement()
    with benchmark.reference(reference_python) as mediapipe:
        for _, frames in clips:
            tracker.reset()
            for frame, theirs in zip(frames, mediapipe(frames)[0], strict=True):
                result.add(tracker.track(frame).hands, theirs)
    assert len(result.misses) > 500
    assert result.found() >= 0.93
    assert result.median_error <= 0.025
    assert result.our_hands <= 1.1 * len(result.misses)


@pytest.mark.parametrize(
    "model", sorted(SHIPPED.glob("*/*.tflite")), ids=lambda file: str(file.relative_to(SHIPPED))
)
def test_model_gives_the_same_outputs_on_tflite_runtime(
    reference_python, tracker, drawn, model, tmp_path
):
    interpreter = Interpreter(str(model))
    interpreter.allocate_tensors()
    (entry,) = interpreter.get_input_details()
    if model.parent.name == "tracker":
        hand = tracker.track(Frame(0, drawn)).hands[0]
        crop = crop_from_points(hand) if model.stem == "hand" else Crop.whole(drawn)
        given = signed(crop.cut(drawn, entry["shape"][1]))[np.newaxis]
    elif model.parent.name == SIGN_PACK:  # Noise is like no sign: its embedding is all rounding.
        given = segment_features([example_strip(path([(0, -1, 3), (0.5, 0, 0.4), (1, 0, 0.4)]))])
    else:
        given = np.random.default_rng(0).normal(0, 0.3, entry["shape"]).astype(entry["dtype"])
    interpreter.set_tensor(entry["index"], given)
    interpreter.invoke()

    # The runtimes' int8 kernels round differently, which adds up over the deepest networks.
    tolerance = 0.1 if model.stem in ("palm", "encoder") else 0.05
    files = tmp_path / "given.npy", tmp_path / "result.npz"
    np.save(files[0], given)
    subprocess.run([reference_python, "-c", RUN_ON_TFLITE_RUNTIME, model, *files], check=True)
    with np.load(files[1]) as results:
        for output, theirs in zip(interpreter.get_output_details(), results.values(), strict=True):
            ours = interpreter.get_tensor(output["index"])
            assert np.linalg.norm(theirs - ours) <= tolerance * np.linalg.norm(ours)
