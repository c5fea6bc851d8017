"""Builds an alphabet's pack from its recipe."""

from dataclasses import asdict, replace
from pathlib import Path

import numpy as np

from handsay.packs import SHIPPED
from handsay.reading.spelling import lexicon, personal, rhythm, shapes
from handsay.reading.spelling.speller import FEATURES
from handsay_training.alphabets import anatomy
from handsay_training.alphabets.card import model_card
from handsay_training.alphabets.photos import tracked_stills
from handsay_training.alphabets.poses import build_poses
from handsay_training.alphabets.recipe import Recipe, Stills, load_recipe
from handsay_training.alphabets.rhythm_training import synthesise, train_rhythm, windows
from handsay_training.alphabets.shape_training import Hands, scorer, train_shapes
from handsay_training.alphabets.words import build_words
from handsay_training.packing import CARD, write_pack
from handsay_training.quantise import to_int8

VERSION = "1.0.0"
SHAPE_STEPS, MEMBERS = 9000, 3
HELD_OUT_STEPS = 1500
STREAMS, RHYTHM_STEPS = 9000, 7000
CALIBRATION_ROWS = 400
TEMPERATURES = [1.0, 1.1, 1.2, 1.35, 1.5, 1.75, 2.0]


def train_alphabet(language: str = "ase", packs: Path = SHIPPED, effort: float = 1.0) -> Path:
    """Trains, quantises and evaluates the pack, and returns the path of its model card.

    `effort` scales the length of training.
    """
    recipe, rng = load_recipe(language), np.random.default_rng(0)

    def scaled(steps: int) -> int:
        return max(round(steps * effort * recipe.effort), 20)

    stills = recipe.training_stills()
    seen = stills + tracked_stills(recipe.photos, rng) if recipe.photos else stills
    seen = recipe.with_variants(seen, rng)
    alphabet = recipe.alphabet(_temperature(recipe, stills, seen, scaled(HELD_OUT_STEPS), rng))
    hands = Hands(seen, alphabet, rng, recipe.variety)
    classifier = train_shapes(hands, alphabet, scaled(SHAPE_STEPS), MEMBERS)
    reader = shapes.ShapeReader(alphabet, scorer(classifier))
    cues, truth = synthesise(recipe, stills, reader, scaled(STREAMS), rng)
    timer = train_rhythm(recipe, cues, truth, scaled(RHYTHM_STEPS), rng)
    files = {
        shapes.MODEL: to_int8(classifier, hands.batch(CALIBRATION_ROWS)[0]),
        rhythm.MODEL: to_int8(
            timer, cues[windows(cues, CALIBRATION_ROWS, rhythm.WINDOW_TICKS, rng)]
        ),
        lexicon.WORDS: build_words(recipe),
        personal.POSES: build_poses(recipe, stills),
    }
    folder = packs / f"alphabet-{language}"
    write_pack(
        folder,
        files,
        version=VERSION,
        licence="Apache-2.0",
        commercial_use=True,
        features=FEATURES,
        parameters=asdict(alphabet),
    )
    (folder / CARD).write_text(model_card(language, packs), encoding="utf-8")
    return folder / CARD


def _temperature(
    recipe: Recipe, stills: Stills, seen: Stills, steps: int, rng: np.random.Generator
) -> float:
    """The one at which each source's letters are likeliest, to a network trained without it.

    With a single source, heavily distorted stills stand in for strangers.
    """
    alphabet = recipe.alphabet()
    letters = stills[np.isin(stills.labels, recipe.still_letters)]
    sources = np.unique(letters.sources)
    surprise = np.zeros(len(TEMPERATURES))
    for source in sources:
        others, strangers = seen[seen.sources != source], letters[letters.sources == source]
        if len(sources) == 1:
            distorted = anatomy.varied(strangers.hands, rng, 1.5 * recipe.variety)
            others, strangers = seen, replace(strangers, hands=distorted)
        score = scorer(
            train_shapes(Hands(others, alphabet, rng, recipe.variety), alphabet, steps, 1)
        )
        right = strangers.labels[:, None] == np.array(alphabet.symbols)
        for index, temperature in enumerate(TEMPERATURES):
            evidence, _ = shapes.ShapeReader(recipe.alphabet(temperature), score).read(
                strangers.hands
            )
            surprise[index] -= np.log(evidence[right]).mean()
    return TEMPERATURES[surprise.argmin()]
