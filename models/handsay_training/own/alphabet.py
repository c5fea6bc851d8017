"""An own one-handed alphabet: a new last layer on a shipped alphabet's network."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import asdict

import numpy as np

from handsay.errors import InputError
from handsay.landmarks import Floats
from handsay.network import Network
from handsay.packs import AS_SHIPPED, Pack
from handsay.reading.handshape import MIRROR, centred
from handsay.reading.motion import drop
from handsay.reading.signs.recogniser import example_strip
from handsay.reading.signs.strip import present
from handsay.reading.spelling import lexicon, personal, rhythm, shapes
from handsay.reading.spelling.alphabet import Alphabet
from handsay.reading.spelling.speller import FEATURES
from handsay.reading.tokens import Mode
from handsay_training.alphabets import anatomy
from handsay_training.alphabets.poses import build_poses
from handsay_training.alphabets.recipe import Recipe, Stills, load_recipe
from handsay_training.alphabets.words import spelled_words, weighted, words_file
from handsay_training.corpus import Clip
from handsay_training.own.graft import grafted
from handsay_training.own.head import NONE, fit_head
from handsay_training.packing import make_pack

WIDEST = "alphabet-ase"
"""Its network has seen the most people."""
STROKELESS = "alphabet-rsl"
"""Its rhythm network times held letters of any shape, and looks for no drawn ones."""
MOST_SYMBOLS = 100
DRAWS = 400
"""Varied hands for each symbol, however many examples it has."""
NO_LETTER_SHARE = 1 / 6


class OwnAlphabet:
    """Starts a language's alphabet, or refits a shipped one, which keeps its other symbols."""

    mode = Mode.LETTERS

    def __init__(self, language: str, version: str, text: str | None = None) -> None:
        """`text` has the words that people will spell."""
        self._language, self._version, self._text = language, version, text
        self._refits = (name := f"alphabet-{language}") in AS_SHIPPED.names()
        self.base = AS_SHIPPED.open(name if self._refits else WIDEST, FEATURES)
        self._shipped = Alphabet.of(self.base.parameters)
        self._poses = self.base.arrays(personal.POSES)
        self._body = Network(grafted(self.base.read(shapes.MODEL)))
        self._held: dict[str, tuple[Floats, bool]] = {}

    def shown_as(self, labels: Iterable[str]) -> dict[str, str]:
        labels = list(dict.fromkeys(labels))
        if odd := [label for label in labels if len(label) != 1]:
            raise InputError(f"Name each folder of an alphabet with one letter, not {odd[0]}.")
        if self._refits and (new := sorted(set(labels) - set(self._shipped.symbols))):
            raise InputError(f"{self.base.name} has no {new[0]}. Give a new --language.")
        if (
            not self._refits
            and not 2 <= sum(map(str.isalpha, labels)) <= len(labels) <= MOST_SYMBOLS
        ):
            raise InputError(f"A new alphabet needs from 2 to {MOST_SYMBOLS} letters.")
        return {label: label for label in labels}

    def train(self, clips: Sequence[Clip]) -> Pack:
        stills = self._stills(clips)
        symbols = sorted(set(stills.labels.tolist()))
        letters = "".join(symbol for symbol in symbols if not symbol.isdigit())
        digits = "".join(filter(str.isdigit, symbols))
        recipe = Recipe(self._language, "", letters, True, [], "", {}, [], [], digits=digits)
        files = {name: self.base.read(name) for name in self.base.checksums}
        if self._refits:
            alphabet, recipe = self._shipped, load_recipe(self._language)
        else:
            alphabet = recipe.alphabet()
            files[rhythm.MODEL] = AS_SHIPPED.open(STROKELESS, FEATURES).read(rhythm.MODEL)
            files[personal.POSES] = build_poses(recipe, stills)
        if self._text is not None or not self._refits:
            files[lexicon.WORDS] = self._words(recipe)
        files[shapes.MODEL] = grafted(files[shapes.MODEL], self._fit(stills, alphabet))
        return make_pack(
            f"alphabet-{self._language}",
            files,
            version=self._version,
            licence=self.base.licence,
            commercial_use=self.base.commercial_use,
            features=FEATURES,
            parameters=asdict(alphabet),
        )

    def _stills(self, clips: Sequence[Clip]) -> Stills:
        for clip in clips:
            if clip.source not in self._held:
                self._held[clip.source] = _held_hand(clip)
        hands, two_handed = zip(*(self._held[clip.source] for clip in clips), strict=True)
        if np.mean(two_handed) > 0.5:
            raise InputError(
                "Most of these examples show two raised hands, and an alphabet pack reads one. "
                "Train a two-handed alphabet with `handsay-train own signs`."
            )
        names = np.array([(clip.label, clip.signer, clip.source) for clip in clips])
        return Stills(anatomy.as_right_hands(np.array(hands)), *names.T)

    def _fit(self, stills: Stills, alphabet: Alphabet) -> Floats:
        rng = np.random.default_rng(0)
        hands: list[Floats] = []
        roles: list[tuple[int, int, int]] = []
        for symbol in alphabet.symbols:
            own = stills.hands[stills.labels == symbol]
            usual = self._poses["hands"][self._poses["labels"] == symbol]
            hands.append(rng.choice(own if len(own) else usual, DRAWS))
            roles += [alphabet.roles(symbol)] * DRAWS
        others = round(len(roles) * NO_LETTER_SHARE)
        flat = anatomy.open_hand(self._poses["hands"].astype(np.float32))
        hands.append(anatomy.relaxed(np.repeat(flat[None], others, axis=0), rng))
        roles += [(NONE, NONE, NONE)] * others
        varied = anatomy.varied(np.concatenate(hands, dtype=np.float32), rng)
        varied[::2] *= MIRROR
        rows = np.array([self._body(row)[0] for row in shapes.features(varied, alphabet)])
        # The shipped network's answers end each row, and are the start wherever they still apply.
        start = np.zeros((rows.shape[1] + 1, len(alphabet.symbols) + 2), np.float32)
        same = start.shape[1] if self._refits else 1
        start[-1 - same : -1, -same:] = np.eye(same)
        return fit_head(rows, np.array(roles), start, len(alphabet.letters))

    def _words(self, recipe: Recipe) -> bytes:
        """With no text, the English words that these letters can spell, if there are any."""
        if self._text is not None:
            if not (counts := Counter(spelled_words(self._text, recipe))):
                raise InputError("These letters spell none of the words that --words gives.")
            return words_file(weighted(counts), recipe.letters)
        english = self.base.arrays(lexicon.WORDS)
        chances = zip(
            english["words"].tobytes().decode().split(),
            np.exp(english["log_chances"].astype(np.float64)).tolist(),
            strict=True,
        )
        letters = set(recipe.letters)
        return words_file({w: chance for w, chance in chances if set(w) <= letters}, recipe.letters)


def _held_hand(clip: Clip) -> tuple[Floats, bool]:
    """The higher hand at its most typical moment, and whether the other is mostly up too."""
    strip = example_strip(clip.recording)
    there = present(strip)
    rows = np.flatnonzero(there.any(axis=1))
    hands = strip[rows, np.nanargmin(drop(strip[rows]), axis=1)]
    points = centred(hands)
    typical = np.abs(points - np.median(points, axis=0)).mean(axis=(1, 2)).argmin()
    return hands[typical], bool(there.all(axis=1).mean() > 0.5)
