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
from handsay.packs.examples import examples_in
from handsay.reading.example import Example
from handsay.reading.lettering import Lettering
from handsay.reading.reader import Reader
from handsay.reading.review import Remark, review_letter, review_takes
from handsay.reading.signs import features
from handsay.reading.signs.recogniser import Memory, Recogniser, example_strip
from handsay.reading.signs.signs import SignReader
from handsay.reading.signs.vocabulary import NAMED_VOCABULARIES, plain
from handsay.reading.spelling import speller
from handsay.reading.spelling.alphabet import Alphabet
from handsay.reading.spelling.words import WordReader
from handsay.reading.tokens import Mode, Token
from handsay.recordings.recording import Recording
from handsay.store.embeddings import remembered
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
) -> Reader:
    """`auto` reads whichever of signs and spelling the language has a whole pack for.

    `examples` are all that were taught in the shelf's data folder, where their embeddings are kept.
    """
    _require_language(language, packs)

    def spelling() -> speller.Speller:
        pack = packs.open(f"alphabet-{language}", speller.FEATURES)
        return speller.Speller(
            pack, digits_only=mode is Mode.DIGITS, words=words, examples=examples
        )

    def signs() -> Pack:
        return packs.open(sign_pack_for(language, packs), features.FEATURES)

    alphabet = f"alphabet-{language}"
    if mode is Mode.DIGITS or (mode is Mode.LETTERS and alphabet in packs.names()):
        return Reader(WordReader(spelling()))
    letters = _if_whole(alphabet, packs, spelling) if mode is Mode.AUTO else None
    if pack := _if_whole(sign_pack_for(language, packs), packs, signs) if letters else signs():
        signed = _signed_letters(pack, language)
        if mode is not Mode.LETTERS:
            with remembered(packs.data_dir, examples) as memory:
                glosses = _glosses(vocabulary)
                recogniser = _recogniser(pack, language, glosses, examples, packs, memory)
        elif signed:
            taught = [example for example in examples if example.name in signed]
            recogniser = _recogniser(pack, language, signed, taught, packs, None)
        else:
            raise PackError(f"The language {language} has no alphabet. Choose another mode.")
        if recogniser.glossary.labels:
            reader = SignReader(recogniser, letters)
            return Reader(Lettering(reader, signed) if signed else reader)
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
    _require_language(language, packs)
    pack = packs.open(sign_pack_for(language, packs), features.FEATURES)
    return _recogniser(pack, language, _glosses(vocabulary), examples, packs, memory)


def _recogniser(
    pack: Pack,
    language: str,
    glosses: str | list[str],
    examples: Sequence[Example],
    packs: Shelf,
    memory: Memory | None,
) -> Recogniser:
    spelled = _alphabet_of_symbols(packs, language) if examples else {}
    signed = _signed_letters(pack, language)
    signs = [one for one in examples if one.name in signed or one.name not in spelled]
    if language != pack.parameters["language"]:
        return Recogniser(pack, [], signs, memory)
    carried = examples_in(pack) if glosses != "taught" else []
    if not isinstance(glosses, str):
        listed = set(map(plain, glosses))
        carried = [example for example in carried if plain(example.name) in listed]
    return Recogniser(pack, glosses, [*carried, *signs], memory)


def _signed_letters(pack: Pack, language: str) -> list[str]:
    """A two-handed alphabet is part of its language's sign pack."""
    return pack.parameters.get("letters", []) if pack.parameters["language"] == language else []


def languages(packs: Shelf = AS_SHIPPED) -> list[str]:
    """Those that have signs, an alphabet or both."""
    parts = [name.partition("-") for name in packs.names()]
    return sorted({language for kind, _, language in parts if kind in ("alphabet", "signs")})


def sign_pack_for(language: str, packs: Shelf) -> str:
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


def _alphabet_of_symbols(packs: Shelf, first: str) -> dict[str, Pack]:
    """Every letter and digit that can be taught, in any language. `first` settles ties."""
    alphabets = []
    for language in sorted(languages(packs), key=lambda language: language == first):
        with suppress(PackError):
            alphabets.append(packs.open(f"alphabet-{language}", speller.FEATURES))
    return {symbol: pack for pack in alphabets for symbol in Alphabet.of(pack.parameters).symbols}


def _glosses(vocabulary: str) -> str | list[str]:
    return vocabulary if vocabulary in NAMED_VOCABULARIES else _read_list(Path(vocabulary))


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
    alphabet = _alphabet_of_symbols(packs, language).get(name)
    own = packs.usable(f"signs-{language}")
    if alphabet and not (own and name in _signed_letters(own[0], language)):
        reader = Reader(WordReader(speller.Speller(alphabet)))
        read = [tokens_in(take, reader) for take in recordings]
        return review_letter(name, read, Alphabet.of(alphabet.parameters))
    # The user's own list may name signs that they have yet to teach.
    rivals = vocabulary if vocabulary in NAMED_VOCABULARIES else "all"
    with remembered(packs.data_dir, taught) as memory:
        return review_takes(open_recogniser(language, rivals, taught, packs, memory), name, strips)
