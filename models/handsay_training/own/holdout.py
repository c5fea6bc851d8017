"""Reads every example with a pack that was trained without it, and with the present packs."""

import logging
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Protocol

from handsay.errors import InputError, PackError
from handsay.packs import Pack, Shelf
from handsay.reading.tokens import Mode, Token
from handsay.stages import open_reader, tokens_in
from handsay_training.corpus import Clip

FOLDS = 5

log = logging.getLogger(__name__)


class Trainer(Protocol):
    base: Pack
    mode: Mode

    def shown_as(self, labels: Iterable[str]) -> dict[str, str]:
        """What the device will call each. It refuses labels that its kind of pack cannot hold."""

    def train(self, clips: Sequence[Clip]) -> Pack: ...


@dataclass(frozen=True)
class Answer:
    """What the device's own reader made of one example."""

    label: str
    tokens: Sequence[Token]

    @property
    def read(self) -> str:
        return " ".join(token.label for token in self.tokens)

    @property
    def right(self) -> bool:
        return self.read == self.label

    @property
    def sure(self) -> bool:
        return bool(self.tokens) and all(token.sure for token in self.tokens)


@dataclass(frozen=True)
class HeldOut:
    by_person: bool
    new: list[Answer]
    current: list[Answer]


def hold_out(trainer: Trainer, clips: Sequence[Clip], language: str, packs: Shelf) -> HeldOut:
    """An example is not tested if no other of its label is left to learn from."""
    people = sorted({clip.signer for clip in clips})
    by_person = len(people) > 1 and "" not in people
    folds = [people.index(c.signer) % FOLDS for c in clips] if by_person else _dealt(clips)
    shown = trainer.shown_as(clip.label for clip in clips)

    new, tested = [], []
    for number, fold in enumerate(rounds := sorted(set(folds)), 1):
        log.info("Testing, round %d of %d", number, len(rounds))
        lessons = [clip for clip, own in zip(clips, folds, strict=True) if own != fold]
        learnt = {clip.label for clip in lessons}
        tests = [
            c for c, own in zip(clips, folds, strict=True) if own == fold and c.label in learnt
        ]
        try:
            trainer.shown_as(learnt)
        except InputError:  # Too little is left to make a pack of.
            continue
        if tests:
            new += answers(
                tests, shown, trainer.mode, language, ShelfWith(packs, trainer.train(lessons))
            )
            tested += tests
    # A new language is compared with the one that it starts from.
    kind, _, nearest = trainer.base.name.partition("-")
    current = language if packs.has(f"{kind}-{language}") else nearest
    return HeldOut(by_person, new, answers(tested, shown, trainer.mode, current, packs))


def answers(
    tests: Sequence[Clip], shown: Mapping[str, str], mode: Mode, language: str, packs: Shelf
) -> list[Answer]:
    reader = open_reader(mode, language, packs=packs)
    return [Answer(shown[clip.label], tokens_in(clip.recording, reader)) for clip in tests]


def _dealt(clips: Sequence[Clip]) -> list[int]:
    """Runs of neighbouring files go together, since they tend to be of one sitting."""
    sizes, seen = Counter(clip.label for clip in clips), Counter[str]()
    folds = []
    for clip in clips:
        folds.append(seen[clip.label] * min(FOLDS, sizes[clip.label]) // sizes[clip.label])
        seen[clip.label] += 1
    return folds


class ShelfWith(Shelf):
    """A shelf as it would be with one more pack installed."""

    def __init__(self, packs: Shelf, pack: Pack) -> None:
        super().__init__()
        self._packs, self._pack = packs, pack

    def names(self) -> list[str]:
        return sorted({*self._packs.names(), self._pack.name})

    def versions(self, name: str) -> Iterator[Pack | PackError]:
        return iter([self._pack]) if name == self._pack.name else self._packs.versions(name)
