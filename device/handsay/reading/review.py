"""Checks the takes of a sign or letter before they are kept."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from handsay.landmarks import Floats
from handsay.reading.signs.recogniser import Recogniser
from handsay.reading.signs.strip import Strip
from handsay.reading.signs.vocabulary import numbers_by_name, plain
from handsay.reading.spelling.alphabet import Alphabet
from handsay.reading.tokens import Token

AGREEING_SIMILARITY = 0.35
"""Takes of one sign are rarely less alike than this, and takes of two signs rarely more."""


@dataclass(frozen=True)
class Remark:
    take: int | None
    """Which of the takes it is about, if only one."""
    text: str
    fatal: bool = False
    """The takes cannot be used."""


def review_letter(name: str, read: Sequence[Sequence[Token]], alphabet: Alphabet) -> list[Remark]:
    """`read` is what the untaught speller makes of each take."""
    remarks = []
    for take, tokens in enumerate(read):
        shown = "".join(token.label for token in tokens)
        if len(set(shown) - set(alphabet.with_twin(name))) > 1:
            remarks.append(Remark(take, "This example holds several shapes. Show one, steadily."))
        elif shown and tokens[0].sure and shown[0] not in alphabet.with_twin(name):
            text = f"{name} collides with {shown[0]}: from now on, this shape is read as {name}."
            remarks.append(Remark(take, text))
    return remarks


def review_takes(recogniser: Recogniser, name: str, strips: Sequence[Strip]) -> list[Remark]:
    embeddings = np.stack([recogniser.embed(strip) for strip in strips])
    earlier = recogniser.taught.get(name, embeddings[:0])
    return _disagreements(embeddings, earlier) + _collisions(recogniser, name, embeddings)


def _disagreements(embeddings: Floats, earlier: Floats) -> list[Remark]:
    similarity = embeddings @ np.concatenate([embeddings, earlier]).T
    if similarity.shape[1] == 1:
        return []
    np.fill_diagonal(similarity, -1)
    odd = np.flatnonzero(similarity.max(axis=1) < AGREEING_SIMILARITY).tolist()
    text = "This example disagrees with the others. Record it again if it is not a variant."
    return [Remark(take, text) for take in odd]


def _collisions(recogniser: Recogniser, name: str, embeddings: Floats) -> list[Remark]:
    own = numbers_by_name(recogniser.built_in.entries).get(plain(name))
    labels = recogniser.glossary.labels
    others = [number for number, label in labels.items() if number != own and label != name]
    if not others:
        return []
    every = np.stack([recogniser.glossary.similarities(one) for one in embeddings])
    nearest = every.max(axis=0)
    rival = max(others, key=lambda number: nearest[number])
    if nearest[rival] < recogniser.calibration.same_sign_similarity:
        return []
    if own is not None and nearest[own] > nearest[rival]:
        return []
    text = f"{name} collides with {labels[rival]}: they look alike, and may be read as each other."
    return [Remark(None, text)]
