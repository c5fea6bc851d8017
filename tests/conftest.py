import os
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def datasets():
    folder = os.environ.get("HANDSAY_DATASETS")
    if not folder:
        pytest.skip("needs the data sets: set HANDSAY_DATASETS")
    return Path(folder).resolve()
