"""Builds a pack's lexicon and character model from word counts and running text."""

import csv
from collections import Counter

import numpy as np
from numpy.typing import NDArray

from handsay_training.alphabets.recipe import Recipe
from handsay_training.corpus import datasets
from handsay_training.packing import npz_bytes

FLATTEN = 0.7
"""Counts are raised to this power: people spell rare words more, and common ones less."""


def spelled_words(text: str, recipe: Recipe) -> list[str]:
    """The words of `text` that the alphabet can spell, without their punctuation."""
    text = text.upper().translate(str.maketrans(dict(recipe.written_as)))
    words = ("".join(filter(str.isalnum, word)) for word in text.split())
    return [word for word in words if word and set(word) <= set(recipe.letters)]


def _counts(name: str, recipe: Recipe) -> Counter[str]:
    text = (datasets() / name).read_text(encoding="utf-8")
    if not name.endswith(".csv"):
        return Counter(spelled_words(text, recipe))
    counts: Counter[str] = Counter()
    for entry, count, *_ in list(csv.reader(text.splitlines()))[1:]:
        counts.update(dict.fromkeys(spelled_words(entry, recipe), int(count)))
    return counts


def build_words(recipe: Recipe) -> bytes:
    chances: dict[str, float] = {}
    for name, share in recipe.words.items():
        for word, chance in weighted(_counts(name, recipe)).items():
            chances[word] = chances.get(word, 0) + share * chance
    return words_file(chances, recipe.letters)


def weighted(counts: Counter[str]) -> dict[str, float]:
    """Each word's chance of being spelled."""
    weights = {word: count**FLATTEN for word, count in counts.items()}
    total = sum(weights.values())
    return {word: weight / total for word, weight in weights.items()}


def words_file(chances: dict[str, float], letters: str) -> bytes:
    """The file that `Lexicon.of` reads."""
    words = sorted(chances)
    return npz_bytes(
        words=np.frombuffer(" ".join(words).encode(), np.uint8),
        log_chances=np.log([chances[word] for word in words]).astype(np.float16),
        trigrams=_trigrams(words, letters),
    )


def _trigrams(words: list[str], letters: str) -> NDArray[np.float16]:
    """Each word counts once: a word we do not know looks like the rare ones."""
    counts = np.zeros((len(letters) + 1,) * 3)
    for word in words:
        path = [-1, -1, *map(letters.index, word), -1]
        for place in zip(path, path[1:], path[2:], strict=False):
            counts[place] += 1
    chances = np.full(len(letters) + 1, 1 / (len(letters) + 1))
    for seen in (counts.sum(axis=(0, 1)), counts.sum(axis=0), counts):
        chances = (seen + 20 * chances) / (seen.sum(axis=-1, keepdims=True) + 20)
    return chances.astype(np.float16)
