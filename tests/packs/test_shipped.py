import json
import shutil

import pytest

from handsay.errors import PackError
from handsay.packs import MANIFEST, SHIPPED, Shelf
from handsay.stages import SIGN_PACK, open_recogniser


def test_packs_fit_in_25_mb_and_only_the_signs_are_non_commercial():
    assert sum(path.stat().st_size for path in SHIPPED.glob("*/*")) < 25_000_000
    manifests = [json.loads(path.read_bytes()) for path in SHIPPED.glob(f"*/{MANIFEST}")]
    assert [one["name"] for one in manifests if not one["commercial_use"]] == [SIGN_PACK]


@pytest.mark.parametrize(
    ("name", "spoil", "complaint"),
    [
        ("encoder.tflite", lambda content: content[:-1], "checksum"),
        (MANIFEST, lambda content: content[:50], "damaged"),
        (MANIFEST, lambda content: b"[]", "damaged"),
        (MANIFEST, lambda content: content.replace(b'"format": 1', b'"format": 2'), "another"),
    ],
)
def test_a_damaged_pack_is_refused(tmp_path, name, spoil, complaint):
    path = shutil.copytree(SHIPPED / SIGN_PACK, tmp_path / SIGN_PACK) / name
    path.write_bytes(spoil(path.read_bytes()))
    with pytest.raises(PackError, match=complaint):
        open_recogniser(packs=Shelf.over(tmp_path))
