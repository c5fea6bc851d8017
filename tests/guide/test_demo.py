import shutil

from handsay.avatar.demo import MESSAGES, SPELLED, WORDS, DemoSigner
from handsay.packs import SHIPPED, Shelf
from handsay.reading.tokens import Kind
from handsay.stages import open_reader, open_tracker, read_whole


def test_demos_signs_and_spelling_are_read_surely_from_its_pixels():
    signer, tracker = DemoSigner.signing(), open_tracker()
    seen = map(tracker.track, signer.film(signer.choreography.seconds, 1 / 12))
    messages = read_whole(seen, open_reader())
    assert [
        tuple(SPELLED * (token.kind is Kind.SPELLED) + token.label for token in tokens)
        for tokens in messages
    ] == list(MESSAGES)
    assert all(token.sure for tokens in messages for token in tokens)
    assert messages[0][-1].end < 6


def test_demo_spells_where_the_packs_for_signs_were_removed(tmp_path):
    shutil.copytree(SHIPPED / "alphabet-ase", tmp_path / "packs/alphabet-ase")
    packs = Shelf(folders=[tmp_path / "packs"])
    choreography = DemoSigner.signing(packs=packs).choreography
    seen = (choreography.at(tick / 15) for tick in range(int(choreography.seconds * 15)))
    messages = read_whole(seen, open_reader(packs=packs))
    assert tuple(token.label for (token,) in messages) == WORDS
