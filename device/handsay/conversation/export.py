"""The history as a file for people."""

import csv
import io
from collections.abc import Iterable, Iterator
from datetime import datetime

from handsay.conversation.message import Message

FORMULA_STARTS = tuple("=+-@\t\r＝＋－＠")


def as_text(messages: Iterable[Message]) -> Iterator[str]:
    for message in messages:
        # Later lines are indented, so that no message can pass for two.
        text = message.text.replace("\n", "\n    ")
        taken_back = " (taken back)" if message.retracted else ""
        yield f"{_when(message)}  {message.name or 'Signer'}{taken_back}: {text}\n"


def as_csv(messages: Iterable[Message]) -> Iterator[str]:
    yield "\ufeff"  # Excel takes a file without this for the local code page.
    yield _line(["id", "time", "sender", "name", "text", "signs", "retracted", "seen_by"])
    for message in messages:
        signs = " ".join(token.label + ("" if token.sure else "(?)") for token in message.tokens)
        retracted = "yes" if message.retracted else "no"
        cells = message.sender, message.name, message.text, signs, retracted
        yield _line([str(message.id), _when(message), *cells, ", ".join(message.seen_by)])


def _when(message: Message) -> str:
    return datetime.fromtimestamp(message.time).astimezone().isoformat(" ", "seconds")


def _line(cells: Iterable[str]) -> str:
    """A spreadsheet would run a cell that starts like a formula."""
    line = io.StringIO()
    quoted = (f"'{cell}" if cell.startswith(FORMULA_STARTS) else cell for cell in cells)
    csv.writer(line, quoting=csv.QUOTE_ALL).writerow(quoted)
    return line.getvalue()
