"""From a trained PyTorch module to an int8 TFLite model."""

import tempfile
from pathlib import Path

import litert_torch
import numpy as np
import torch
from ai_edge_quantizer import quantizer, recipe

from handsay.landmarks import Floats


def to_int8(module: torch.nn.Module, calibration: Floats) -> bytes:
    """A model with int8 weights and activations, and float input and outputs.

    `calibration` is a batch of typical inputs; it sets each activation's range.
    """
    converted = litert_torch.convert(module.eval(), (torch.from_numpy(calibration[:1]),))
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "float.tflite")
        converted.export(str(path))
        tool = quantizer.Quantizer(bytearray(path.read_bytes()), recipe.static_wi8_ai8())
    for boundary in ("INPUT", "OUTPUT"):
        tool.update_quantization_recipe(".*", boundary, algorithm_key="no_quantize")
    samples = [{"args_0": example[np.newaxis]} for example in calibration]
    return bytes(tool.quantize(tool.calibrate({"serving_default": samples})).quantized_model)
