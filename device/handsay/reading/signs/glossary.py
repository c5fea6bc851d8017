"""Every sign the device knows, built in or taught, as directions in the encoder's space."""

import json
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self, TypeVar

import numpy as np
from numpy.typing import NDArray

from handsay.landmarks import Floats
from handsay.packs import Pack
from handsay.reading.signs.encoder import unit
from handsay.reading.signs.vocabulary import numbers_by_name, plain
from handsay.reading.tokens import Alternative

CHOICES = 5
GLIMPSE = 0.1
"""Seeing both hands for this share of a sign is enough: touching hands are often seen as one."""
BATCH = 256
"""Taught examples are compared this many at a time, which bounds the memory used."""

Value = TypeVar("Value", float, Floats)


@dataclass(frozen=True)
class Calibration:
    """Turns similarity into confidence. The pack's manifest holds the values."""

    sharpness: float
    """Log-odds for each unit of cosine similarity."""
    unknown_similarity: float
    """How similar a sign that no entry describes is taken to be."""
    gesture_lead: float
    """Added to the similarity to gesturing, which is known only roughly, before the two compete."""
    missing_hand: float
    """Similarity lost by a two-handed sign when one hand is seen. It can still be read so."""
    outside_share: float
    """How much signing is expected to fall outside the vocabulary."""
    sure_confidence: float
    alarming_confidence: float
    """The higher bar for a sign that would frighten a caregiver."""
    unread_confidence: float
    """With less than this share among signs, a guess would mislead: it is shown as unread."""
    same_sign_similarity: float
    """A taught example this close to a built-in sign looks the same as it."""
    quick_sharpness: float
    quick_unknown_similarity: float
    """These two take over for a quick sign, which shows less of itself."""
    quick_guess_confidence: float
    """Below this a quick sign is shown as unread: at three a second, wrong guesses add up."""
    sign_search: Sequence[float]
    example_search: Sequence[float]
    """Logistic weights for `spotting`'s clues, when a built-in sign or an example is sought."""


@dataclass(frozen=True)
class BuiltIn:
    """The pack's entries."""

    entries: Sequence[Sequence[str]]
    """Each entry's synonyms."""
    everyday: Sequence[str]
    alarming: Sequence[str]
    prototypes: Floats
    """(P, width): one or more for each entry, since a gloss can have regional variants."""
    owners: NDArray[np.intp]
    """(P,): each prototype's entry, in rising order."""
    two_handed: Floats
    """(P,): the share of each prototype's stroke that is made with both hands."""
    gestures: Floats
    """(G, width): prototypes of hands that are not signing."""
    usage: Floats
    """(entries,): in proportion to how often people say each."""
    fluent_factor: Floats
    """Multiplies the first entries' usage in fluent signing, which is less about bare needs."""

    @cached_property
    def numbers(self) -> dict[str, int]:
        """Each entry, by the `plain` form of each of its names."""
        return numbers_by_name(self.entries)

    @classmethod
    def of(cls, pack: Pack) -> Self:
        arrays = pack.arrays("prototypes.npz")
        prototypes = arrays["prototypes"].astype(np.float32)
        prototypes *= arrays["scale"]
        owners = arrays["owners"].astype(np.intp)
        names = json.loads(pack.read("glosses.json"))
        return cls(
            **names,
            prototypes=prototypes,
            owners=owners,
            two_handed=arrays["two_handed"].astype(np.float32),
            gestures=arrays["gestures"].astype(np.float32),
            usage=arrays["usage"],
            fluent_factor=arrays["fluent_factor"],
        )


@dataclass(frozen=True)
class Match:
    ranked: tuple[Alternative, ...]
    """The likeliest signs in the vocabulary, best first."""
    sure: bool
    readable: bool
    clarity: float
    """The confidence of the likeliest sign of all, in the vocabulary or outside it."""


def prototypes_of(embeddings: Floats) -> Floats:
    """Takes of one sign, each drawn halfway to their mean: near its variant, less its accidents."""
    drawn: Floats = (embeddings + unit(embeddings.mean(axis=0))) / 2
    return drawn


class Glossary:
    """Signs outside the vocabulary still compete, so that they do not snap to one inside it."""

    def __init__(
        self,
        built_in: BuiltIn,
        calibration: Calibration,
        vocabulary: Mapping[int, str],
        taught: Mapping[str, Floats],
    ) -> None:
        """`vocabulary` labels the entries in use. `taught` gives each name's embeddings."""
        self._built_in, self._calibration = built_in, calibration
        self._starts = np.flatnonzero(np.diff(built_in.owners, prepend=-1))
        loss = np.interp(built_in.two_handed, (0.3, 1), (0, calibration.missing_hand))
        self._missing_hand = loss.astype(np.float32)
        numbers = built_in.numbers
        self.labels = dict(vocabulary)
        self._alarming = {numbers[plain(name)] for name in built_in.alarming}
        self._size = len(built_in.entries)
        owners: dict[int, list[Floats]] = {}
        self._replaced: list[int] = []
        for name, embeddings in taught.items():
            number = numbers.get(plain(name), self._size)
            if plain(self.labels.get(number, name)) != plain(name):
                # A synonym keeps its own name. It replaces the entry only if it looks the same.
                like = (built_in.prototypes[built_in.owners == number] @ embeddings.T).max()
                if like > calibration.unknown_similarity and number not in owners:
                    self._replaced.append(number)
                number = self._size
            self._size = max(self._size, number + 1)
            self.labels[number] = name
            owners.setdefault(number, []).extend(prototypes_of(embeddings))
        self._taught_owners = np.array(list(owners), np.intp)
        self._taught_starts = np.cumsum([0, *map(len, owners.values())])[:-1]
        self._taught = np.array([one for group in owners.values() for one in group], np.float32)
        self._listed = np.array(sorted(self.labels), np.intp)
        self._log_priors = self._priors()

    def _priors(self) -> Floats:
        """(2, signs): the log of each one's usage, made on its own and in fluent signing."""
        known, factor = self._built_in.usage, self._built_in.fluent_factor
        usage = np.zeros((2, self._size), np.float32)
        usage[:, : len(known)] = known
        usage[1, : len(factor)] *= factor
        # People teach the signs that they use.
        taught = self._taught_owners
        usage[:, taught] = np.maximum(usage[:, taught], np.quantile(known, 0.97))
        outside = np.ones(self._size, np.bool_)
        outside[self._listed] = False
        if outside.any() and len(self._listed):
            share = self._calibration.outside_share
            weight = usage[:, ~outside].sum(axis=1) / usage[:, outside].sum(axis=1)
            usage[:, outside] *= np.minimum(weight * share / (1 - share), 1)[:, None]
        usage[:, self._replaced] *= 1e-3
        # An unlisted sign that looks just like a taught one would leave it always in doubt.
        for first in range(0, len(self._taught), BATCH):
            like = (self._taught[first : first + BATCH] @ self._built_in.prototypes.T).max(axis=0)
            twins = self._built_in.owners[like > self._calibration.same_sign_similarity]
            usage[:, twins[outside[twins]]] *= 1e-3
        if len(self._listed):
            usage /= usage[:, self._listed].mean(axis=1, keepdims=True)
        priors: Floats = np.log(np.maximum(usage, 1e-20))
        return priors

    def similarities(self, embeddings: Floats, both_hands: Floats | float = 1.0) -> Floats:
        """(..., signs): to each built-in entry, and then to each newly taught sign."""
        return self._compared(embeddings, both_hands)[0]

    def _compared(self, embeddings: Floats, both_hands: Floats | float) -> tuple[Floats, Floats]:
        """`similarities`, and those of the taught signs' own examples."""
        unseen = np.maximum(1 - np.asarray(both_hands, np.float32) / GLIMPSE, 0)[..., None]
        each = embeddings @ self._built_in.prototypes.T - unseen * self._missing_hand
        similarity = np.full((*each.shape[:-1], self._size), -1, np.float32)
        similarity[..., : len(self._starts)] = np.maximum.reduceat(each, self._starts, axis=-1)
        if not len(self._taught):
            return similarity, similarity[..., :0]
        taught = np.maximum.reduceat(embeddings @ self._taught.T, self._taught_starts, axis=-1)
        owners = self._taught_owners
        similarity[..., owners] = np.maximum(similarity[..., owners], taught)
        return similarity, taught

    def likeness(self, embeddings: Floats, both_hands: Floats | float) -> tuple[Floats, Floats]:
        """Each one's similarity to any known sign, in or outside the vocabulary, with likelier
        signs counting for more; and to the nearest taught example."""
        sharpness = self._calibration.sharpness
        every, taught = self._compared(embeddings, both_hands)
        known = np.log(np.exp(every * sharpness + self._log_priors[0]).sum(axis=-1)) / sharpness
        return known, taught.max(axis=-1, initial=-1)

    def match(
        self, embedding: Floats, both_hands: float, signing: bool = False, haste: float = 0.0
    ) -> Match:
        """`signing` says that other signs have shown this to be no gesture. `haste` is the chance
        that it is a quick sign."""
        tuned = self._calibration

        def blend(slow: Value, quick: Value) -> Value:
            return slow + haste * (quick - slow)

        sharpness = blend(tuned.sharpness, tuned.quick_sharpness)
        unknown = blend(tuned.unknown_similarity, tuned.quick_unknown_similarity)
        if not signing:
            gesture = float((self._built_in.gestures @ embedding).max()) + tuned.gesture_lead
            unknown = max(unknown, gesture)
        similarities = self.similarities(embedding, both_hands)
        odds = np.exp(similarities * sharpness + blend(*self._log_priors))
        known = float(odds.sum())
        total = known + math.exp(unknown * sharpness)
        chances = odds[self._listed] / total
        best = np.argpartition(-chances, min(CHOICES, len(chances)) - 1)[:CHOICES]
        best = best[np.argsort(-chances[best])]
        ranked = tuple(Alternative(self.labels[self._listed[i]], float(chances[i])) for i in best)
        confidence = ranked[0].confidence
        alarming = self._listed[best[0]] in self._alarming
        return Match(
            ranked,
            sure=confidence >= (tuned.alarming_confidence if alarming else tuned.sure_confidence),
            readable=confidence * total / known >= tuned.unread_confidence
            and confidence >= tuned.quick_guess_confidence * max(2 * haste - 1, 0),
            clarity=float(odds.max()) / total,
        )
