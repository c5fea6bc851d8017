"""All that was read in one file."""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from handsay.conversation.token_json import token_from_json, token_to_json
from handsay.language.sentence import compose
from handsay.packs import Shelf
from handsay.reading.example import Example
from handsay.reading.signs.vocabulary import NAMED_VOCABULARIES
from handsay.reading.tokens import Token
from handsay.recordings import editions
from handsay.recordings.footage import Footage
from handsay.settings import ReadingSettings
from handsay.stages import open_reader, read_whole, sign_pack_for


@dataclass(frozen=True)
class Transcript:
    messages: Sequence[Sequence[Token]]
    language: str
    start: float
    """The time of the file's first frame."""

    @property
    def tokens(self) -> list[Token]:
        return [token for message in self.messages for token in message]

    @property
    def text(self) -> str:
        return " ".join(compose(message, self.language) for message in self.messages)


class Transcriber:
    def __init__(self, reading: ReadingSettings, examples: Sequence[Example], packs: Shelf) -> None:
        self._reader = open_reader(**vars(reading), examples=examples, packs=packs)
        self._language = language = reading.language
        listed = reading.vocabulary not in NAMED_VOCABULARIES and Path(reading.vocabulary)
        self._edition = (
            "transcript",
            asdict(reading),
            listed and listed.is_file() and listed.read_bytes(),
            editions.of_code("body", "reading", "stages", "conversation/token_json"),
            editions.of_packs(packs, f"alphabet-{language}", sign_pack_for(language, packs)),
            editions.of_examples(examples),
        )

    def transcribe(self, footage: Footage) -> Transcript:
        def read() -> dict[str, Any]:
            messages = read_whole(footage.landmarks(), self._reader)
            return {"messages": bytearray(json.dumps(messages, default=token_to_json), "ascii")}

        kept = json.loads(bytes(footage.remembered(self._edition, read, True)["messages"]))
        messages = [list(map(token_from_json, message)) for message in kept]
        return Transcript(messages, self._language, footage.start)
