"""Replies and acknowledgements that arrive from the broker."""

import time
from collections.abc import Callable
from typing import Annotated

from annotated_types import Interval, Len
from pydantic import BaseModel, ConfigDict, ValidationError

from handsay.access.allowance import Allowance
from handsay.conversation.message import LONGEST_NAME, LONGEST_TEXT
from handsay.errors import InputError

Reply = Callable[[str, str], object]
"""Takes the text and the caregiver's name."""
Acknowledge = Callable[[int | None, str], object]
"""Takes the alert's id, or None for all, and the caregiver's name."""

MOST_AT_ONCE, MOST_A_SECOND = 30, 1
"""Of each kind, so that a flood of replies keeps nobody from acknowledging."""
SHAPES = {
    "reply": f'up to {LONGEST_TEXT:,} characters of UTF-8, or {{"text": "…", "name": "…"}}',
    "acknowledge": '{"id": 3, "name": "…"}, or {} for every alert',
}


class _Command(BaseModel):
    # A misspelt "id" must not end every alert.
    model_config = ConfigDict(extra="forbid", strict=True, str_strip_whitespace=True)
    name: Annotated[str, Len(1, LONGEST_NAME)] = "A caregiver"


class _Reply(_Command):
    text: Annotated[str, Len(1, LONGEST_TEXT)]


class _Acknowledgement(_Command):
    id: Annotated[int, Interval(ge=1, le=2**53)] = 0


class Inbox:
    def __init__(
        self, reply: Reply, acknowledge: Acknowledge, clock: Callable[[], float] = time.monotonic
    ) -> None:
        self._reply, self._acknowledge = reply, acknowledge
        self._allowance = Allowance(MOST_AT_ONCE, MOST_A_SECOND, clock)

    def receive(self, leaf: str, payload: bytes, retained: bool) -> None:
        """Raises a HandsayError if it is refused. No error quotes the payload."""
        if retained:
            raise InputError("It would repeat at every connection. Send it without `retain`.")
        self._allowance.spend(leaf)
        try:
            command = _parsed(leaf, payload)
        except (ValidationError, UnicodeDecodeError):
            limit = f"A name is optional, and has up to {LONGEST_NAME} characters."
            raise InputError(f"Send {SHAPES[leaf]}. {limit}") from None
        if isinstance(command, _Reply):
            self._reply(command.text, command.name)
        else:
            self._acknowledge(command.id or None, command.name)


def _parsed(leaf: str, payload: bytes) -> _Reply | _Acknowledgement:
    text = payload.decode("utf-8-sig").strip()
    if leaf == "acknowledge":
        return _Acknowledgement.model_validate_json(text)
    return _Reply.model_validate_json(text) if text.startswith("{") else _Reply(text=text)
