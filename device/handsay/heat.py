"""Halves the work while the processor is hot, before it has to slow everything down."""

import logging
import math
from collections.abc import Iterable, Iterator
from pathlib import Path

from handsay.camera.frame import Frame
from handsay.doctor.machine import THERMOMETER, THROTTLING_CELSIUS
from handsay.landmarks import Landmarks

log = logging.getLogger(__name__)

HOT_CELSIUS, COOL_CELSIUS = THROTTLING_CELSIUS - 2, THROTTLING_CELSIUS - 8
"""The gap between the two stops the frame rate from see-sawing."""
HOT_FRAME_SECONDS = 0.06
"""Every other picture of a usual camera. Longer runs cooler, and misreads more quick signs."""
CHECK_SECONDS = 2.0


def cooled(
    source: Iterable[Frame | Landmarks], thermometer: Path = THERMOMETER
) -> Iterator[Frame | Landmarks]:
    """A live source, less the pictures that there is no heat to spare for."""
    hot, checked, kept = False, -math.inf, -math.inf
    for seen in source:
        if abs(seen.time - checked) >= CHECK_SECONDS:
            checked, celsius = seen.time, _celsius(thermometer)
            if not hot and celsius >= HOT_CELSIUS:
                log.warning("The processor is at %.0f °C, so fewer pictures are read.", celsius)
            hot = celsius > COOL_CELSIUS if hot else celsius >= HOT_CELSIUS
        if isinstance(seen, Frame) and seen.pixels is not None:
            if hot and 0 <= seen.time - kept < HOT_FRAME_SECONDS:
                continue
            kept = seen.time
        yield seen


def _celsius(thermometer: Path) -> float:
    try:
        return int(thermometer.read_text()) / 1000
    except (OSError, ValueError):  # Not every machine has one.
        return -math.inf
