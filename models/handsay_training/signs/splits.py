"""What the sibling encoder and the gate never see, so that they can be calibrated and tested."""

from handsay_training.corpus import Clip
from handsay_training.signs.takes import Take

TRAINING = "signs/train/*.npz"
HELD_OUT_SIGNERS = {("signschool", signer) for signer in ("6", "31", "32", "39")} | {
    ("desk", "ayaanniaz")
}
"""A tenth of the training clips, with a left-hander and a learner among them."""
UNSEEN_EVERY = 10
"""The sibling is not trained on every tenth entry, which can then be taught to it."""


def held_out(take: Take | Clip) -> bool:
    return (take.source, take.signer) in HELD_OUT_SIGNERS


def unseen(numbers: tuple[int, ...]) -> bool:
    return any(number % UNSEEN_EVERY == 0 for number in numbers)
