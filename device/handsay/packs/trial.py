"""Runs a pack once, in a process of its own: a bad network can crash or hang its interpreter."""

import subprocess
import sys
from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from handsay.avatar import movements
from handsay.avatar.choreography import gesticulating, saying, spelled
from handsay.avatar.demo import DemoSigner, letter_shapes
from handsay.avatar.letters import shapes_in
from handsay.errors import PackError
from handsay.landmarks import Landmarks
from handsay.packs.examples import examples_in
from handsay.packs.forms import receive_pack, zipped
from handsay.packs.pack import Pack
from handsay.reading.reader import Reader
from handsay.reading.signs import features
from handsay.reading.signs.recogniser import Recogniser, example_strip
from handsay.reading.signs.signs import SignReader
from handsay.reading.spelling import speller
from handsay.reading.spelling.words import WordReader
from handsay.recordings.recording import Recording
from handsay.stages import tokens_in
from handsay.vision import tracker

PATIENCE_SECONDS = 120
"""A trial takes a second or two."""
SIGNING_SECONDS = 2.0
FRAME_SECONDS = 0.1


def run_once(pack: Pack) -> None:
    """Raises `PackError` unless the stage that it is for can work with it."""
    pack.require_features(_kind(pack.name).features)
    failed = f"The pack {pack.name} {pack.version} failed its trial run"
    try:
        trial = subprocess.run(
            [sys.executable, "-P", "-m", __name__],
            input=zipped(pack),
            capture_output=True,
            timeout=PATIENCE_SECONDS,
        )
    except subprocess.TimeoutExpired as error:
        raise PackError(f"{failed}: it did not finish in {PATIENCE_SECONDS} seconds.") from error
    if trial.returncode:
        said = trial.stderr.decode(errors="replace").strip().rpartition("\n")[2][:200]
        reason = said if trial.returncode > 0 else "it crashed"
        raise PackError(f"{failed}: {reason.rstrip('.')}.")


def _track(pack: Pack) -> None:
    frames = DemoSigner(gesticulating(letter_shapes())).film(5 * FRAME_SECONDS, FRAME_SECONDS)
    seen = Recording.collect(map(tracker.Tracker(pack).track, frames))
    _require(np.isfinite(seen.hands).any(), "it finds no hand")
    _require(np.isfinite(seen.head).any(), "it finds no face")


def _spell(pack: Pack) -> None:
    letters = speller.Speller(pack)
    word = "".join(letters.symbols[:8])
    spelling = saying([spelled(word, shapes_in(pack))])
    read = tokens_in(_performed(spelling.at, spelling.seconds), Reader(WordReader(letters)))
    _require(any(set(token.label) & set(word) for token in read), "it reads no letter")


def _sign(pack: Pack) -> None:
    language = pack.parameters["language"]
    _require(pack.name == f"signs-{language}", f"its language is {language}")
    signing = Recording.collect(_performed(gesticulating(letter_shapes()).at, SIGNING_SECONDS))
    recogniser = Recogniser(pack, "everyday", examples_in(pack))
    best = recogniser.match(example_strip(signing)).ranked[0]
    _require(0 <= best.confidence <= 1, "it gives no confidence")
    tokens_in(signing, Reader(SignReader(recogniser)))


def _show(pack: Pack) -> None:
    shown = movements.Movements(pack)
    _require(len(shown) and all(len(shown[label]) for label in shown), "it has no movements")


def _performed(at: Callable[[float], Landmarks], seconds: float) -> Iterator[Landmarks]:
    return map(at, np.arange(0, seconds, FRAME_SECONDS).tolist())


def _require(fact: object, otherwise: str) -> None:
    if not fact:
        raise PackError(otherwise)


class _Kind(NamedTuple):
    features: int
    run: Callable[[Pack], None]


KINDS = {
    "tracker": _Kind(tracker.FEATURES, _track),
    "alphabet-LANGUAGE": _Kind(speller.FEATURES, _spell),
    "signs-LANGUAGE": _Kind(features.FEATURES, _sign),
    "guide-LANGUAGE": _Kind(movements.FEATURES, _show),
}


def _kind(name: str) -> _Kind:
    kind, _, language = name.partition("-")
    if found := KINDS.get(f"{kind}-LANGUAGE" if language else name):
        return found
    raise PackError(f"handsay has no use for a pack called {name}, only for: {', '.join(KINDS)}.")


if __name__ == "__main__":
    try:
        candidate = receive_pack(sys.stdin.buffer)
        _kind(candidate.name).run(candidate)
    except PackError as problem:
        sys.exit(str(problem))
