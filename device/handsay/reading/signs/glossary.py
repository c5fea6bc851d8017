"""Every sign the device knows, built in or taught, as directions in the encoder's space."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Self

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
        )


@dataclass(frozen=True)
class Match:
    ranked: tuple[Alternative, ...]
    """The likeliest signs in the vocabulary, best first."""
    sure: bool
    readable: bool
    similarity: float
    """To any known sign, in or outside the vocabulary, with likelier signs counting for more."""
    gesture_excess: float
    """How much more it resembles gesturing than any sign; 0 if it does not."""
    taught_similarity: float
    """To the nearest taught example."""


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
        self._needs_both = np.interp(built_in.two_handed, (0.3, 1), (0, 1)).astype(np.float32)
        numbers = numbers_by_name(built_in.entries)
        self.labels = dict(vocabulary)
        self._alarming = {numbers[plain(name)] for name in built_in.alarming}
        self._size = len(built_in.entries)
        owners: list[int] = []
        self._replaced: list[int] = []
        for name, embeddings in taught.items():
            number = numbers.get(plain(name), self._size)
            if plain(self.labels.get(number, name)) != plain(name):
                # A synonym keeps its own name. It replaces the entry only if it looks the same.
                like = max(self._built_in_similarity(one)[number] for one in embeddings)
                if like > calibration.unknown_similarity and number not in owners:
                    self._replaced.append(number)
                number = self._size
            self._size = max(self._size, number + 1)
            self.labels[number] = name
            owners += [number] * len(embeddings)
        self._taught_owners = np.array(owners, np.intp)
        self._taught = np.concatenate(
            [built_in.prototypes[:0], *map(prototypes_of, taught.values())]
        )
        self._listed = np.array(sorted(self.labels), np.intp)
        self._log_prior = self._prior()

    def _prior(self) -> Floats:
        usage = np.resize(self._built_in.usage, self._size)
        # People teach the signs that they use.
        usage[self._taught_owners] = np.maximum(
            usage[self._taught_owners], np.quantile(self._built_in.usage, 0.97)
        )
        outside = np.ones(self._size, np.bool_)
        outside[self._listed] = False
        if outside.any() and len(self._listed):
            share = self._calibration.outside_share
            weight = usage[self._listed].sum() * share / (1 - share) / usage[outside].sum()
            usage[outside] *= min(weight, 1)
        usage[self._replaced] *= 1e-3
        # An unlisted sign that looks just like a taught one would leave it always in doubt.
        for example in self._taught:
            twins = self._built_in_similarity(example) > self._calibration.same_sign_similarity
            usage[: len(twins)][twins & outside[: len(twins)]] *= 1e-3
        prior: Floats = np.log(usage / (usage[self._listed].mean() if len(self._listed) else 1))
        return prior

    def _built_in_similarity(self, embedding: Floats, both_hands: float = 1.0) -> Floats:
        unseen = max(1 - both_hands / GLIMPSE, 0)
        missing = unseen * self._needs_both
        each = self._built_in.prototypes @ embedding - self._calibration.missing_hand * missing
        nearest: Floats = np.maximum.reduceat(each, self._starts)
        return nearest

    def similarities(self, embedding: Floats, both_hands: float = 1.0) -> Floats:
        """To each built-in entry, and then to each newly taught sign."""
        similarity = np.full(self._size, -1, np.float32)
        similarity[: len(self._starts)] = self._built_in_similarity(embedding, both_hands)
        np.maximum.at(similarity, self._taught_owners, self._taught @ embedding)
        return similarity

    def match(self, embedding: Floats, both_hands: float, signing: bool = False) -> Match:
        """`signing` says that other signs have shown this to be no gesture."""
        tuned = self._calibration
        odds = np.exp(self.similarities(embedding, both_hands) * tuned.sharpness + self._log_prior)
        known = float(odds.sum())
        similarity = float(np.log(known)) / tuned.sharpness
        gesture = float((self._built_in.gestures @ embedding).max()) + tuned.gesture_lead
        neither = np.exp(
            max(tuned.unknown_similarity, -1 if signing else gesture) * tuned.sharpness
        )
        chances = odds[self._listed] / (known + neither)
        best = np.argpartition(-chances, min(CHOICES, len(chances)) - 1)[:CHOICES]
        best = best[np.argsort(-chances[best])]
        ranked = tuple(Alternative(self.labels[self._listed[i]], float(chances[i])) for i in best)
        alarming = self._listed[best[0]] in self._alarming
        bar = tuned.alarming_confidence if alarming else tuned.sure_confidence
        return Match(
            ranked,
            sure=ranked[0].confidence >= bar,
            readable=odds[self._listed[best[0]]] / known >= tuned.unread_confidence,
            similarity=similarity,
            gesture_excess=max(gesture - similarity, 0),
            taught_similarity=float((self._taught @ embedding).max(initial=-1)),
        )
