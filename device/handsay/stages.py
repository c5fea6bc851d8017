"""Opens the stages from their packs, for the daemon, the commands and evaluation alike."""

import logging
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

from handsay.body.body import Body
from handsay.errors import InputError, PackError
from handsay.landmarks import Landmarks
from handsay.packs import AS_SHIPPED, Pack, Shelf
from handsay.reading.example import Example
from handsay.reading.reader import Reader
from handsay.reading.review import Remark, review_letter, review_takes
from handsay.reading.signs import features
from handsay.reading.signs.recogniser import Memory, Recogniser, example_strip
from handsay.reading.signs.signs import SignReader
from handsay.reading.signs.vocabulary import NAMED_VOCABULARIES
from handsay.reading.spelling import speller
from handsay.reading.spelling.alphabet import Alphabet
from handsay.reading.spelling.words import WordReader
from handsay.reading.tokens import Mode, Token
from handsay.recordings.recording import Recording
from handsay.vision import tracker

SIGN_PACK = "signs-ase"
LARGEST_VOCABULARY_BYTES = 1_000_000

Stage = TypeVar("Stage")
log = logging.getLogger(__name__)


def open_tracker(packs: Shelf = AS_SHIPPED) -> tracker.Tracker:
    return tracker.Tracker(packs.open("tracker", tracker.FEATURES))


def open_reader(
    mode: Mode = Mode.AUTO,
    language: str = "ase",
    vocabulary: str = "everyday",
    words: Sequence[str] = (),
    examples: Sequence[Example] = (),
    packs: Shelf = AS_SHIPPED,
    memory: Memory | None = None,
) -> Reader:
    """`auto` reads whichever of signs and spelling the language has a whole pack for."""
    _require_language(language, packs)

    def spelling() -> speller.Speller:
        pack = packs.open(f"alphabet-{language}", speller.FEATURES)
        return speller.Speller(
            pack, digits_only=mode is Mode.DIGITS, words=words, examples=examples
        )

    def signs() -> Recogniser:
        return open_recogniser(language, vocabulary, examples, packs, memory)

    if mode in (Mode.LETTERS, Mode.DIGITS):
        return Reader(WordReader(spelling()))
    letters = _if_whole(f"alphabet-{language}", packs, spelling) if mode is Mode.AUTO else None
    recogniser = _if_whole(_sign_pack(language, packs), packs, signs) if letters else signs()
    if recogniser and recogniser.glossary.labels:
        return Reader(SignReader(recogniser, letters))
    if letters:
        return Reader(WordReader(letters))
    raise InputError("There is no sign in this vocabulary. Teach one with `handsay teach`.")


def open_recogniser(
    language: str = "ase",
    vocabulary: str = "everyday",
    examples: Sequence[Example] = (),
    packs: Shelf = AS_SHIPPED,
    memory: Memory | None = None,
) -> Recogniser:
    glosses = vocabulary if vocabulary in NAMED_VOCABULARIES else _read_list(Path(vocabulary))
    letters = _alphabet_of_symbols(packs) if examples else {}
    signs = [example for example in examples if example.name not in letters]
    pack = packs.open(_sign_pack(language, packs), features.FEATURES)
    return Recogniser(
        pack, glosses if language == pack.parameters["language"] else [], signs, memory
    )


def languages(packs: Shelf = AS_SHIPPED) -> list[str]:
    """Those that have signs, an alphabet or both."""
    parts = [name.partition("-") for name in packs.names()]
    return sorted({language for kind, _, language in parts if kind in ("alphabet", "signs")})


def _sign_pack(language: str, packs: Shelf) -> str:
    """A language with no sign pack has only its taught signs, for which it borrows ASL's."""
    return f"signs-{language}" if f"signs-{language}" in packs.names() else SIGN_PACK


def _require_language(language: str, packs: Shelf) -> None:
    if language not in (known := languages(packs)):
        raise PackError(
            f"There is no model pack for the language {language}, only for: {', '.join(known)}."
        )


def _if_whole(name: str, packs: Shelf, stage: Callable[[], Stage]) -> Stage | None:
    """None if the pack is absent, or damaged, which is worth a warning."""
    try:
        return stage()
    except PackError as error:
        if name in packs.names():
            log.warning("%s", error)
        return None


def _alphabet_of_symbols(packs: Shelf) -> dict[str, Pack]:
    """Every letter and digit that can be taught, whichever language is in use."""
    alphabets = []
    for language in languages(packs):
        with suppress(PackError):
            alphabets.append(packs.open(f"alphabet-{language}", speller.FEATURES))
    return {symbol: pack for pack in alphabets for symbol in Alphabet.of(pack.parameters).symbols}


def _read_list(path: Path) -> list[str]:
    try:
        if not path.is_file() or path.stat().st_size > LARGEST_VOCABULARY_BYTES:
            raise InputError(
                f"The vocabulary {path} is not a file of under 1 MB. "
                f"Give a list of glosses, one a line, or one of: {', '.join(NAMED_VOCABULARIES)}."
            )
        lines = path.read_text(encoding="utf-8-sig").splitlines()
    except OSError as error:
        raise InputError(f"Cannot read the vocabulary {path}: {error.strerror}.") from error
    except UnicodeDecodeError as error:
        raise InputError(f"The vocabulary {path} is not UTF-8 text. Save it as UTF-8.") from error
    if not any(line.strip() for line in lines):
        raise InputError(f"The vocabulary {path} is empty. Put one gloss on each line.")
    return lines


def read_whole(landmarks: Iterable[Landmarks], reader: Reader) -> list[list[Token]]:
    """The tokens of each message. The end counts as the hands being lowered."""
    body = Body()
    messages: list[list[Token]] = [[]]
    try:
        for frame in landmarks:
            reading = reader.read(body.follow(frame))
            messages[-1] += reading.tokens
            if reading.ended:
                messages.append([])
    finally:  # A file that fails halfway must leave nothing in the reader for the next one.
        messages[-1] += reader.finish().tokens
    return [tokens for tokens in messages if tokens]


def tokens_in(landmarks: Iterable[Landmarks], reader: Reader) -> list[Token]:
    """As `read_whole`, with the messages run together."""
    return [token for message in read_whole(landmarks, reader) for token in message]


def review_examples(
    name: str,
    recordings: Sequence[Recording],
    taught: Sequence[Example],
    language: str = "ase",
    vocabulary: str = "everyday",
    packs: Shelf = AS_SHIPPED,
) -> list[Remark]:
    """What the teacher should know before `recordings` are kept as examples of `name`."""
    strips = [example_strip(recording) for recording in recordings]
    text = "No raised hand was found in this example. Keep your hands and face in the picture."
    if empty := [Remark(take, text, fatal=True) for take, s in enumerate(strips) if not len(s)]:
        return empty
    if alphabet := _alphabet_of_symbols(packs).get(name):
        reader = Reader(WordReader(speller.Speller(alphabet)))
        read = [tokens_in(take, reader) for take in recordings]
        return review_letter(name, read, Alphabet.of(alphabet.parameters))
    # The user's own list may name signs that they have yet to teach.
    rivals = vocabulary if vocabulary in NAMED_VOCABULARIES else "all"
    return review_takes(open_recogniser(language, rivals, taught, packs), name, strips)
