import numpy as np
import pytest

from handsay.reading.signs.encoder import unit
from handsay.reading.signs.features import HAND_FEATURES, LIMIT, STEPS, segment_features
from handsay_training.corpus import load_clips
from handsay_training.signs.activities import Activities
from handsay_training.signs.glosses import Glosses
from handsay_training.signs.takes import make_takes


@pytest.fixture(scope="module")
def takes(datasets):
    clips = load_clips("signs/train/wlasl-aslsearch.npz")
    return make_takes(c for n, c in enumerate(clips) if n % 30 == 0 or len(c.label) == 1)


def test_joined_glosses_stay_apart_and_synonyms_merge(datasets):
    glosses = Glosses(["INFECTION|INSURANCE", "MOM", "MOTHER", "B"])
    assert glosses.entries == [("INFECTION",), ("INSURANCE",), ("MOTHER", "MOM")]
    assert glosses.numbers("INFECTION|INSURANCE") == (0, 1)


def test_every_variation_of_every_activity_gives_usable_features(takes):
    activities = Activities(takes, spelled=10, rng=np.random.default_rng(0))
    strips, truths = zip(*(activities.draw() for _ in range(600)), strict=True)
    features = activities.timing.features(strips)
    assert len(set(truths)) == 5
    assert (features.shape, features.dtype) == ((600, STEPS, 2, HAND_FEATURES), np.float32)
    assert np.abs(features).max() <= LIMIT


def test_the_encoder_learns_and_is_restored_from_its_checkpoints(takes, tmp_path):
    torch = pytest.importorskip("torch")
    from handsay_training.signs.encoder_training import train_encoder

    signs = [take for take in takes if len(take.label) > 1][:12]
    glosses = Glosses(take.label for take in signs)

    def embed(encoder, strips):
        return unit(encoder(torch.from_numpy(segment_features(strips))).detach().numpy())

    trained = train_encoder(signs, glosses, [25, 2], tmp_path / "encoder")
    whole, strokes = [take.strip for take in signs], [take.stroke for take in signs]
    similarity = embed(trained, strokes) @ embed(trained, whole).T
    assert (similarity.argmax(axis=1) == np.arange(len(signs))).mean() > 0.9
    assert similarity[~np.eye(len(signs), dtype=bool)].mean() < 0.3
    restored = train_encoder(signs[::-1], glosses, [25, 2], tmp_path / "encoder")
    assert (embed(restored, whole) == embed(trained, whole)).all()
