"""The running daemon follows the packs in its data folder."""

from appliance.running import eventually
from handsay.packs.updates import roll_back
from packs.making import flip_a_bit, saved
from spelling.spellers import nobody


def test_the_daemon_reports_a_damaged_pack_until_it_is_rolled_back(daemon, install, data, tmp_path):
    box = daemon("--source", saved(tmp_path / "empty room.npz", nobody(1)))

    def complaint():
        return "models rollback alphabet-ase" in str(box.get("/api/health"))

    assert not complaint()
    flip_a_bit(install("2"))
    eventually(complaint)
    roll_back("alphabet-ase", data)
    eventually(lambda: not complaint())
