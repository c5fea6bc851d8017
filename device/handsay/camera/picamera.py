"""A Raspberry Pi camera module, through picamera2."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

from handsay.camera.frame import Pixels
from handsay.camera.link import Camera, CameraError, WedgedError

HEIGHT = 480
FRAMES_PER_SECOND = 30
CAPTURE_SECONDS = 1.0
"""With no time-out, a capture over a loose cable never returns."""
FIRST_CAPTURE_SECONDS = 2.0
CONTINUOUS_FOCUS = 2
SHORT_EXPOSURE = 1
"""libcamera's numbers for AfMode and AeExposureMode. Short exposures keep moving hands sharp."""


def is_present() -> bool:
    """picamera2 lists USB cameras too, but has no sensor modes or controls for them."""
    with suppress(CameraError):
        return any("/usb" not in each["Id"] for each in _library().global_camera_info())
    return False


@contextmanager
def picamera() -> Iterator[Camera]:
    library = _library()
    if not is_present():
        raise CameraError(
            "No Pi camera was found. Check the ribbon cable with the power off, "
            "or use a USB camera with --source webcam."
        )
    try:
        camera = library()  # Those on a ribbon come first.
    except (IndexError, RuntimeError) as error:
        raise CameraError("The Pi camera is busy. Stop the program that is using it.") from error
    patience = FIRST_CAPTURE_SECONDS

    def capture() -> Pixels:
        nonlocal patience
        try:
            picture: Pixels = camera.capture_array("main", wait=patience)
        except TimeoutError as error:
            camera.cancel_all_and_flush()
            raise WedgedError("No picture from the Pi camera. Check the ribbon cable.") from error
        patience = CAPTURE_SECONDS
        return picture

    try:
        camera.configure(_configuration(camera))
        camera.start()
        yield Camera("the Pi camera", capture)
    finally:
        camera.close()


def _library() -> Any:
    try:
        from picamera2 import Picamera2
    except (ImportError, ValueError) as error:  # ValueError: built for another numpy.
        raise CameraError(
            f"Cannot load picamera2 ({error}). "
            "Install python3-picamera2 with apt, or try --source webcam."
        ) from error
    return Picamera2


def _configuration(camera: Any) -> Any:
    modes = [mode for mode in camera.sensor_modes if "crop_limits" in mode]
    # Left to itself, picamera2 serves a small picture from a cropped mode, and hands fall outside.
    mode = max(modes, key=_suitability)
    width, height = mode["size"]
    wanted = {"AfMode": CONTINUOUS_FOCUS, "AeExposureMode": SHORT_EXPOSURE}
    controls = {name: value for name, value in wanted.items() if name in camera.camera_controls}
    return camera.create_video_configuration(
        # The format's name is back to front: BGR888 is red, green, blue in memory.
        main={"size": (round(HEIGHT * width / height / 2) * 2, HEIGHT), "format": "BGR888"},
        sensor={"output_size": mode["size"], "bit_depth": mode["bit_depth"]},
        controls={"FrameRate": min(FRAMES_PER_SECOND, mode["fps"]), **controls},
    )


def _suitability(mode: dict[str, Any]) -> tuple[bool, int, int, int]:
    """Fast enough, then the widest view, then the fewest pixels to move."""
    _, _, view_width, view_height = mode["crop_limits"]
    fast = mode["fps"] >= FRAMES_PER_SECOND
    return fast, view_width * view_height, -mode["size"][0], mode["bit_depth"]
