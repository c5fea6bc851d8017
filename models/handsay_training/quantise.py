"""From a trained PyTorch module to an int8 TFLite model."""

import tempfile
from pathlib import Path

import litert_torch
import numpy as np
import torch
from ai_edge_quantizer import calibrator, quantizer, recipe, recipe_manager
from ai_edge_quantizer.utils.qsv_utils import min_max_update

from handsay.landmarks import Floats


def to_int8(module: torch.nn.Module, calibration: Floats) -> bytes:
    """A model with int8 weights and activations, and float input and outputs.

    `calibration` is a batch of typical inputs; it sets each activation's range.
    """
    converted = litert_torch.convert(module.eval(), (torch.from_numpy(calibration[:1]),))
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "float.tflite")
        converted.export(str(path))
        model = path.read_bytes()
    rules = recipe_manager.RecipeManager()
    rules.load_quantization_recipe(recipe.static_wi8_ai8())
    for boundary in ("INPUT", "OUTPUT"):
        rules.add_quantization_config(".*", boundary, algorithm_key="no_quantize")
    # The default averages each example's range, which clips every example above the average.
    ranges = calibrator.Calibrator(model, num_threads=1, qsv_update_func=min_max_update)
    samples = [{"args_0": example[np.newaxis]} for example in calibration]
    ranges.calibrate({"serving_default": samples}, rules)
    tool = quantizer.Quantizer(bytearray(model), rules.get_quantization_recipe())
    return bytes(tool.quantize(ranges.get_model_qsvs()).quantized_model)
