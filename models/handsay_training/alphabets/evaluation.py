"""Measures an alphabet on people it never saw, through the stages that the device runs."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import jiwer
import numpy as np

from handsay.landmarks import Landmarks
from handsay.packs import SHIPPED, open_pack
from handsay.reading.reader import Reader
from handsay.reading.spelling.speller import FEATURES, Speller
from handsay.reading.spelling.words import WordReader
from handsay.reading.tokens import Mode, Token
from handsay.recordings.inputs import landmarks_in
from handsay.stages import tokens_in
from handsay_training.alphabets.recipe import load_recipe, load_stills
from handsay_training.alphabets.streams import Signer, Style
from handsay_training.alphabets.words import spelled_words
from handsay_training.corpus import Clip, datasets, load_clips

WORDS_PER_SIGNER = 60


@dataclass(frozen=True)
class Answer:
    """What was read in one labelled clip."""

    truth: str
    source: str
    tokens: Sequence[Token]

    @property
    def text(self) -> str:
        return " ".join(token.label for token in self.tokens)

    @property
    def right(self) -> bool:
        return self.text == self.truth

    @property
    def sure(self) -> bool:
        return bool(self.tokens) and all(token.sure for token in self.tokens)


def accuracy(answers: Sequence[Answer]) -> float:
    """The mean over sources, so that a large one does not hide the others."""
    sources = {answer.source for answer in answers}
    return float(np.mean([np.mean([a.right for a in answers if a.source == s]) for s in sources]))


def character_error(answers: Sequence[Answer]) -> float:
    return float(jiwer.cer([a.truth for a in answers], [a.text for a in answers]))


class AlphabetEvaluation:
    def __init__(self, language: str = "ase", packs: Path = SHIPPED) -> None:
        self.recipe = load_recipe(language)
        self._pack = open_pack(f"alphabet-{language}", FEATURES, packs)

    def read(self, clips: Iterable[Clip], mode: Mode = Mode.LETTERS) -> list[Answer]:
        return self._answers(((c.label, c.source, c.recording) for c in clips), mode)

    @cached_property
    def stills(self) -> list[Answer]:
        return self.read(load_clips(self.recipe.dev_stills))

    def digits(self) -> list[Answer]:
        return self.read(load_clips("digits/dev.npz"), Mode.DIGITS)

    def real_words(self) -> list[Answer]:
        return self.read(load_clips("spelling/dev.npz"))

    def real_letters(self) -> list[Answer]:
        """Fluent signers' single letters, from hands at rest to hands at rest."""
        clips = load_clips("signs/*/wlasl-*.npz")
        return self.read(clip for clip in clips if clip.label in set(self.recipe.letters))

    def gestures(self) -> list[Answer]:
        return self.read(load_clips("not-signing/gestures.npz"))

    def photos(self) -> list[Answer]:
        paths = (
            datasets() / f"photos/lee-test/{letter}.jpg" for letter in self.recipe.still_letters
        )
        return self._from_pixels(paths)

    def nobody_signing(self) -> list[Answer]:
        return self._from_pixels(sorted((datasets() / "videos/nobody-signing").iterdir()))

    def streams(
        self, pace: float, random: bool = False, count: int = WORDS_PER_SIGNER
    ) -> list[Answer]:
        """Synthesised from each signer's stills: `count` words of messages, or random strings."""
        rng, stills, clips = np.random.default_rng(0), load_stills(self.recipe.dev_stills), []
        text = (datasets() / "text/aac-dev.txt").read_text(encoding="utf-8")
        for name in np.unique(stills.signers).tolist():
            signer = Signer(stills[stills.signers == name])
            if random:
                words = [
                    "".join(rng.choice(signer.symbols, rng.integers(3, 8))) for _ in range(count)
                ]
            else:
                words = rng.choice(
                    list(filter(signer.can_spell, spelled_words(text, self.recipe))), count
                ).tolist()
            clips += [
                Clip(word, name, name, signer.spell(word, Style(pace), rng)) for word in words
            ]
        return self.read(clips)

    def _from_pixels(self, paths: Iterable[Path]) -> list[Answer]:
        films = ((path.stem, "", landmarks_in(path, lambda done, total: None)) for path in paths)
        return self._answers(films, Mode.LETTERS)

    def _answers(
        self, clips: Iterable[tuple[str, str, Iterable[Landmarks]]], mode: Mode
    ) -> list[Answer]:
        reader = Reader(WordReader(Speller(self._pack, digits_only=mode is Mode.DIGITS)))
        return [Answer(truth, source, tokens_in(film, reader)) for truth, source, film in clips]


def spelling_figures(packs: Path = SHIPPED) -> dict[str, str]:
    """Every figure for the shipped alphabets, by what it measures."""

    def count(answers: Sequence[Answer]) -> str:
        return f"{sum(answer.right for answer in answers)} of {len(answers)}"

    def noise(answers: Sequence[Answer]) -> str:
        tokens = [token for answer in answers for token in answer.tokens]
        return f"{len(tokens)} ({sum(token.sure for token in tokens)} sure)"

    def error(pace: float, random: bool = False) -> str:
        return f"{character_error(asl.streams(pace, random)):.1%}"

    asl, russian = AlphabetEvaluation("ase", packs), AlphabetEvaluation("rsl", packs)
    return {
        "Letters, `letters/dev`, mean of sources": f"{accuracy(asl.stills):.1%}",
        "Letters from pixels, `photos/lee-test`": count(asl.photos()),
        "Character error, synthesised, 2 letters a second": error(2),
        "Character error, synthesised, 4 letters a second": error(4),
        "Character error, synthesised random strings, 2 a second": error(2, random=True),
        "Real words, `spelling/dev`": count(asl.real_words()),
        "Real letters, WLASL's single-letter clips": count(asl.real_letters()),
        "Digits, `digits/dev`": f"{accuracy(asl.digits()):.1%}",
        "Russian, `russian/dev`, among all 31": f"{accuracy(russian.stills):.1%}",
        "Words read in `not-signing/gestures`, `letters` mode": noise(asl.gestures()),
        "Words read in `videos/nobody-signing`, `letters` mode": noise(asl.nobody_signing()),
    }
