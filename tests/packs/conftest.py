import pytest

from handsay.packs import Shelf, updates
from handsay.packs.forms import load_pack
from handsay.settings import default_data_dir
from packs.making import archive, contents


@pytest.fixture
def data(home):
    return default_data_dir()


@pytest.fixture
def shelf(data):
    return Shelf(data)


@pytest.fixture
def untried(monkeypatch):
    """Spares a test the process that tries each pack."""
    monkeypatch.setattr(updates, "run_once", lambda pack: None)


@pytest.fixture
def install(untried, data, tmp_path):
    """Installs another version of a shipped pack, and returns its file in the data folder."""

    def run(version, of="alphabet-ase", **changes):
        file = archive(tmp_path / f"{version}.pack", contents(of, version=version, **changes))
        updates.install(load_pack(file), data)
        return next(Shelf(data).versions(changes.get("name", of))).folder

    return run
