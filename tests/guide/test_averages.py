import numpy as np
import pytest

from handsay.avatar.demo import letter_shapes
from handsay.avatar.movements import MOVEMENTS, at_full_rate, open_movements
from handsay.landmarks import absent
from handsay.packs import AS_SHIPPED
from handsay.reading.handshape import MIRROR, centred
from handsay.stages import open_recogniser
from handsay_training.guide.alignment import Performance
from handsay_training.guide.averaging import averages
from handsay_training.signs.takes import Take

SHAPES = letter_shapes()


def waving(signer, letter="B", rows=36, hurry=1.0, mirror=1, place=(-0.9, 0.8), sideways=True):
    """A hand that swings to and fro twice, 0.5 face heights each way."""
    rng = np.random.default_rng(sum(map(ord, signer)))
    swing = 0.25 * np.sin(4 * np.pi * np.linspace(0, 1, rows) ** hurry)
    strip = absent(rows, 2, 21, 3)
    strip[:, 0] = SHAPES[letter] * 0.55 + [*place, 0] + rng.normal(0, 0.012, (21, 3))
    strip[:, 0, :, 0 if sideways else 1] += swing[:, None]
    return Performance.of(Take("WAVE", signer, "", (strip * mirror).astype(np.float32), 0, rows))


def test_average_keeps_the_movement_whatever_the_pace_and_the_hand():
    best = next(
        averages(
            [
                waving("a", hurry=0.7, rows=28, place=(-0.8, 0.7)),
                waving("b", hurry=1.4, rows=50),
                waving("c", mirror=MIRROR, place=(-1.0, 0.9)),
            ]
        )
    )
    across = best.stroke[:, 0, 0, 0]
    assert best.signers == 3
    assert (across.mean(), np.ptp(across)) == pytest.approx((-0.9, 0.5), abs=0.08)
    assert np.count_nonzero(np.diff(np.sign(np.diff(across)))) == 4
    assert np.abs(centred(best.stroke[5, 0]) - centred(SHAPES["B"])).max() < 0.15
    assert np.isnan(best.stroke[:, 1]).all()


def test_variants_are_not_mixed():
    others = [waving(signer, "S", place=(0, 2), sideways=False) for signer in "de"]
    found = list(averages([*others, *map(waving, "abc")]))
    assert [average.signers for average in found] == [3, 3, 3, 2, 2]
    assert np.ptp(found[0].stroke[:, 0, 0, 1]) < 0.05 < 0.4 < np.ptp(found[-1].stroke[:, 0, 0, 1])


def test_one_person_makes_no_average():
    assert not list(averages([waving("a"), waving("a", place=(-0.6, 1.2), rows=50)]))
    assert not list(averages([waving("ab"), waving("ba")])), "one video under two names"


def test_shipped_movements_are_small_shared_and_read_as_their_signs():
    pack = AS_SHIPPED.open("guide-ase")
    assert len(pack.read(MOVEMENTS)) < 5_000_000
    assert pack.arrays(MOVEMENTS)["signers"].min() >= 2
    movements, recogniser = open_movements(AS_SHIPPED, "ase"), open_recogniser()
    labels = list(recogniser.labels.values())
    read = [
        label in movements
        and recogniser.match(at_full_rate(movements[label])).ranked[0].label == label
        for label in labels
    ]
    assert np.mean(read) > 0.9
