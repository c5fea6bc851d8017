"""Opens the stages from their packs, for the daemon, the commands and evaluation alike."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from handsay.body.body import Body
from handsay.errors import InputError, PackError
from handsay.landmarks import Landmarks
from handsay.packs import SHIPPED, Pack, has_pack, open_pack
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


def open_tracker() -> tracker.Tracker:
    return tracker.Tracker(open_pack("tracker", tracker.FEATURES))


def open_reader(
    mode: Mode = Mode.AUTO,
    language: str = "ase",
    vocabulary: str = "everyday",
    words: Sequence[str] = (),
    examples: Sequence[Example] = (),
    packs: Path = SHIPPED,
    memory: Memory | None = None,
) -> Reader:
    """`packs` is where the sign pack is. With none, or no sign to read, `auto` reads spelling."""
    alphabet = open_pack(f"alphabet-{language}", speller.FEATURES)
    spelling = speller.Speller(
        alphabet, digits_only=mode is Mode.DIGITS, words=words, examples=examples
    )
    if mode is Mode.SIGNS or (mode is Mode.AUTO and has_pack(SIGN_PACK, packs)):
        recogniser = open_recogniser(language, vocabulary, examples, packs, memory)
        if recogniser.glossary.labels:
            return Reader(SignReader(recogniser, spelling if mode is Mode.AUTO else None))
        if mode is Mode.SIGNS:
            raise InputError("There is no sign in this vocabulary. Teach one with `handsay teach`.")
    return Reader(WordReader(spelling))


def open_recogniser(
    language: str = "ase",
    vocabulary: str = "everyday",
    examples: Sequence[Example] = (),
    packs: Path = SHIPPED,
    memory: Memory | None = None,
) -> Recogniser:
    """The built-in signs are ASL, so another language has only its taught ones."""
    if not has_pack(SIGN_PACK, packs):
        raise PackError(f"Signs need the model pack {SIGN_PACK}, which is not installed.")
    glosses = vocabulary if vocabulary in NAMED_VOCABULARIES else _read_list(Path(vocabulary))
    letters = _alphabet_of_symbols() if examples else {}
    signs = [example for example in examples if example.name not in letters]
    pack = open_pack(SIGN_PACK, features.FEATURES, packs)
    return Recogniser(
        pack, glosses if language == pack.parameters["language"] else [], signs, memory
    )


def _alphabet_of_symbols() -> dict[str, Pack]:
    """Every letter and digit that can be taught, whichever language is in use."""
    packs = [open_pack(path.name, speller.FEATURES) for path in sorted(SHIPPED.glob("alphabet-*"))]
    return {symbol: pack for pack in packs for symbol in Alphabet.of(pack.parameters).symbols}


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
) -> list[Remark]:
    """What the teacher should know before `recordings` are kept as examples of `name`."""
    strips = [example_strip(recording) for recording in recordings]
    text = "No raised hand was found in this example. Keep your hands and face in the picture."
    if empty := [Remark(take, text, fatal=True) for take, s in enumerate(strips) if not len(s)]:
        return empty
    if alphabet := _alphabet_of_symbols().get(name):
        reader = Reader(WordReader(speller.Speller(alphabet)))
        read = [tokens_in(take, reader) for take in recordings]
        return review_letter(name, read, Alphabet.of(alphabet.parameters))
    # The user's own list may name signs that they have yet to teach.
    rivals = vocabulary if vocabulary in NAMED_VOCABULARIES else "all"
    return review_takes(open_recogniser(language, rivals, taught), name, strips)
