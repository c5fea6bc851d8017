"""What `auto` mode costs on spelling, measured on streams synthesised from the dev signers."""

from collections.abc import Iterator

import numpy as np

from handsay.reading.tokens import Mode
from handsay.stages import tokens_in
from handsay_training.alphabets.recipe import load_recipe, load_stills
from handsay_training.alphabets.streams import Signer, Style
from handsay_training.alphabets.words import spelled_words
from handsay_training.corpus import Clip, datasets
from handsay_training.signs.evaluation import STUDIO, SignEvaluation
from handsay_training.signs.streams import sentences, without_rests
from handsay_training.signs.takes import make_takes

WORDS_PER_SIGNER = 20


def _spelled() -> Iterator[Clip]:
    """Words of messages, at two and four letters a second by turns."""
    rng, recipe = np.random.default_rng(0), load_recipe("ase")
    stills = load_stills(recipe.dev_stills)
    words = spelled_words((datasets() / "text/aac-dev.txt").read_text(encoding="utf-8"), recipe)
    for name in np.unique(stills.signers).tolist():
        signer = Signer(stills[stills.signers == name])
        chosen = rng.choice(list(filter(signer.can_spell, words)), WORDS_PER_SIGNER).tolist()
        for number, word in enumerate(chosen):
            yield Clip(word, name, name, signer.spell(word, Style(2 + number % 2 * 2), rng))


def lost_on_spelling(signs: SignEvaluation) -> float:
    """The share of words right in `letters` mode, less the share right in `auto`."""
    clips = list(_spelled())

    def right(mode: Mode) -> float:
        reader = signs.reader(mode=mode)
        read = [[token.label for token in tokens_in(clip.recording, reader)] for clip in clips]
        return float(
            np.mean([labels == [clip.label] for labels, clip in zip(read, clips, strict=True)])
        )

    return right(Mode.LETTERS) - right(Mode.AUTO)


def mixed_error(signs: SignEvaluation) -> float:
    """Word error on two signs, a spelled word and another sign, with no rests between."""
    rng, reader = np.random.default_rng(0), signs.reader(mode=Mode.AUTO)
    words = make_takes(clip for clip in _spelled() if len(clip.label) > 2)[::2]
    around = sentences(make_takes(signs.listed(STUDIO, "everyday")), len(words), rng)
    errors = 0
    for word, (first, second, last, *_) in zip(words, around, strict=True):
        takes = [first, second, word, last]
        tokens = tokens_in(without_rests(takes, rng), reader)
        errors += signs.marker.word_errors(tokens, [take.label for take in takes])
    return errors / (4 * len(words))
