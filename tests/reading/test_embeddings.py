import pytest

from handsay.reading.example import Example
from handsay.reading.signs.recogniser import Recogniser
from handsay.stages import open_recogniser
from handsay.store.embeddings import FILE, WORTH_KEEPING, remembered
from reading.test_taught import zigzag

LESSON = [Example(f"SIGN {n}", zigzag(0.4, n / 50)) for n in range(WORTH_KEEPING)]


def opened(folder, examples=LESSON):
    with remembered(folder, examples) as memory:
        taught = open_recogniser(examples=examples, memory=memory).taught
    return {name: embeddings.tolist() for name, embeddings in taught.items()}


def test_a_second_opening_embeds_nothing(tmp_path, monkeypatch):
    first = opened(tmp_path)
    monkeypatch.delattr(Recogniser, "embed")
    assert opened(tmp_path) == first


@pytest.mark.parametrize("left", [2, 0])
def test_a_removed_sign_is_forgotten(tmp_path, left):
    opened(tmp_path)
    opened(tmp_path, LESSON[:left])
    with remembered(tmp_path, LESSON) as memory:
        assert len(memory) == left


def test_a_damaged_file_or_a_missing_folder_costs_only_time(tmp_path):
    first = opened(tmp_path)
    whole = (tmp_path / FILE).read_bytes()
    for damaged in (b"", whole[:2000], whole[:9000] + b"spoilt" + whole[9006:]):
        (tmp_path / FILE).write_bytes(damaged)
        assert opened(tmp_path) == first
    assert opened(tmp_path / "missing") == first
    assert not (tmp_path / "missing").exists()
