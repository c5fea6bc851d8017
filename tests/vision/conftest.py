import os

import pytest

from handsay.avatar.demo import DemoSigner
from handsay.packs import open_pack
from handsay.vision.tracker import FEATURES, Tracker
from vision.collage import Cutouts


@pytest.fixture(scope="session")
def pack():
    return open_pack("tracker", FEATURES)


@pytest.fixture
def tracker(pack):
    return Tracker(pack)


@pytest.fixture(scope="session")
def drawn():
    """A picture of the drawn signer holding a letter."""
    signer = DemoSigner.spelling(["LLLL"])
    return signer.frame(0.4 * signer.choreography.seconds).pixels


@pytest.fixture(scope="session")
def cutouts(datasets):
    return Cutouts(datasets)


@pytest.fixture(scope="session")
def reference_python():
    python = os.environ.get("HANDSAY_REFERENCE_PYTHON")
    if not python:
        pytest.skip("needs mediapipe and tflite-runtime: set HANDSAY_REFERENCE_PYTHON")
    return python
