"""Measures how well `handsay search` finds spelled words. It needs HANDSAY_DATASETS.

python benchmarks/spelled_search.py [--split train|dev]

Each of 120 first names is spelled once, from one signer's stills, between real signs and with no
rests. Every name is then sought in every stream.
"""

import argparse
from collections.abc import Iterator, Sequence

import numpy as np

from handsay.packs import AS_SHIPPED
from handsay.reading.spelling.alphabet import Alphabet
from handsay.reading.spelling.speller import FEATURES, Speller
from handsay.recordings.npz import Arrays
from handsay.recordings.search import SURE_CONFIDENCE
from handsay.recordings.spelled import find_spelled, index_letters, spelling_of
from handsay_training.alphabets.recipe import load_stills
from handsay_training.alphabets.streams import Signer, Style
from handsay_training.corpus import Clip, datasets, load_clips
from handsay_training.signs.streams import without_rests
from handsay_training.signs.takes import make_takes

NAMES, SIGNS = 120, 100


def some_signs(split: str, count: int) -> list[Clip]:
    clips = load_clips(f"signs/{split}/wlasl-*.npz")
    return [clips[n] for n in np.random.default_rng(0).choice(len(clips), count, replace=False)]


def between_signs(split: str) -> Iterator[Clip]:
    rng, stills = np.random.default_rng(0), load_stills(f"letters/{split}.npz")
    signers = [Signer(stills[stills.signers == name]) for name in np.unique(stills.signers)]
    rows = (datasets() / "text/first-names.csv").read_text(encoding="utf-8").splitlines()[1:]
    every = sorted({row.split(",")[0].upper() for row in rows})
    possible = [name for name in every if any(signer.can_spell(name) for signer in signers)]
    names = rng.choice(possible, NAMES, replace=False).tolist()
    signs = make_takes(some_signs(split, 2 * NAMES + 20))
    for number, name in enumerate(names):
        able = [signer for signer in signers if signer.can_spell(name)]
        spelled = able[number % len(able)].spell(name, Style(2 + number % 3), rng)
        (word,) = make_takes([Clip(name, "", "", spelled)])
        takes = [signs[2 * number], word, signs[2 * number + 1]]
        yield Clip(name, "", "", without_rests(takes, rng))


def best(word: str, indexes: Sequence[Arrays], alphabet: Alphabet) -> list[float]:
    each = (find_spelled(index, alphabet, word, 0) for index in indexes)
    return [hits[0].confidence if hits else 0.0 for hits in each]


def main() -> None:
    parser = argparse.ArgumentParser(description="Measures the search for spelled words.")
    parser.add_argument("--split", choices=["train", "dev"], default="dev")
    split = parser.parse_args().split
    pack = AS_SHIPPED.open("alphabet-ase", FEATURES)
    speller, alphabet = Speller(pack), Alphabet.of(pack.parameters)
    sets = {"Names between signs (synthesised)": list(between_signs(split))}
    if split == "dev":
        sets["Real words, among those streams"] = load_clips("spelling/dev.npz")
    indexes: list[Arrays] = []
    for title, clips in sets.items():
        indexes = [index_letters(clip.recording, speller) for clip in clips] + indexes
        scores = np.array([best(clip.label.upper(), indexes, alphabet) for clip in clips])
        own, sure = scores.diagonal(), scores >= SURE_CONFIDENCE
        first = (scores >= own[:, np.newaxis]).sum(axis=1) == 1
        print(
            f"{title}: of {len(clips)}, {first.sum()} ranked first and {sure.trace()} sure; "
            f"{sure.sum() - sure.trace()} sure hits in other streams"
        )
    glosses = (datasets() / "signs/everyday.txt").read_text(encoding="utf-8").split()
    words = sorted({spelling_of(gloss, alphabet) for gloss in glosses} - {""})
    signed = [index_letters(clip.recording, speller) for clip in some_signs(split, SIGNS)]
    false = np.array([best(word, signed, alphabet) for word in words]) >= SURE_CONFIDENCE
    print(f"{len(words)} everyday words sought in {SIGNS} real signs: {false.sum()} sure hits")


if __name__ == "__main__":
    main()
