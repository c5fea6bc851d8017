"""What the owner can change from a page: alert signs, bound signs, the board and quick replies."""

import threading
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import asdict, dataclass, field, replace
from enum import StrEnum
from typing import Annotated, Any

from annotated_types import Len

from handsay.conversation.alert import Tier
from handsay.conversation.wording import clean_line
from handsay.errors import InputError
from handsay.events import Events
from handsay.store.state import StateTable
from handsay.teaching.limits import sign_name
from handsay.validation import validated

Line = Annotated[str, Len(1, 200)]
Short = Annotated[str, Len(1, 40)]


class Action(StrEnum):
    """What a sign can be bound to."""

    UNDO = "undo"
    CLEAR = "clear"
    SEND = "send"
    QUESTION = "question"
    CALL = "call"
    MODE = "mode"
    PAUSE = "pause"
    SEEN = "seen"
    REMEMBER = "remember"


@dataclass(frozen=True)
class Tile:
    group: Short
    picture: Annotated[str, Len(0, 16)]
    label: Short
    text: Line
    alert: Tier | None = None


def _first_board() -> tuple[Tile, ...]:
    faces = "😀🙂🙂😐😐😕😟😣😖😫😭"
    parts = {"Head": "🤕", "Eye": "👁️", "Ear": "👂", "Tooth": "🦷", "Throat": "🧣", "Chest": "🫀"}
    parts |= {"Stomach": "🤢", "Back": "🧍", "Arm": "💪", "Hand": "✋", "Leg": "🦵", "Foot": "🦶"}
    return (
        Tile("Needs", "👍", "Yes", "Yes."),
        Tile("Needs", "👎", "No", "No."),
        Tile("Needs", "💧", "Water", "I would like some water.", Tier.REQUEST),
        Tile("Needs", "🍽️", "Food", "I am hungry.", Tier.REQUEST),
        Tile("Needs", "🚽", "Toilet", "I need the toilet.", Tier.REQUEST),
        Tile("Needs", "💊", "Medicine", "I need my medicine.", Tier.REQUEST),
        Tile("Needs", "🥶", "Cold", "I am cold.", Tier.REQUEST),
        Tile("Needs", "🥵", "Hot", "I am hot.", Tier.REQUEST),
        Tile("Needs", "😴", "Tired", "I am tired."),
        Tile("Needs", "🙏", "Thank you", "Thank you."),
        Tile("Needs", "🤸", "I fell", "I have fallen.", Tier.EMERGENCY),
        Tile("Needs", "🫁", "No breath", "I cannot breathe.", Tier.EMERGENCY),
        *(
            Tile(
                "Pain", face, str(n), f"My pain is {n} out of 10.", Tier.REQUEST if n > 3 else None
            )
            for n, face in enumerate(faces)
        ),
        *(
            Tile("Body", picture, part, f"My {part.lower()} hurts.", Tier.REQUEST)
            for part, picture in parts.items()
        ),
    )


@dataclass(frozen=True)
class Preferences:
    """Also a standing event."""

    request_signs: Annotated[tuple[Line, ...], Len(0, 100)] = (
        *("HELP", "BATHROOM", "TOILET", "PAIN", "HURT", "SICK", "VOMIT", "DIZZY", "INTERPRETER"),
    )
    emergency_signs: Annotated[tuple[Line, ...], Len(0, 100)] = (
        *("EMERGENCY", "CHOKE", "CHOKING", "HEART ATTACK"),
        *("CANNOT BREATHE", "CAN'T BREATHE", "CANT BREATHE", "NOT BREATHE", "NO BREATHE"),
        *("BREATHE CANNOT", "BREATHE NOT", "NOT BREATHING"),
    )
    bindings: Annotated[dict[Line, Action], Len(0, 100)] = field(default_factory=dict)
    board: Annotated[tuple[Tile, ...], Len(0, 100)] = field(default_factory=_first_board)
    quick_replies: Annotated[tuple[Line, ...], Len(0, 20)] = (
        *("Yes", "No", "I am coming", "One moment", "Please sign that again"),
    )

    __pydantic_config__ = {"extra": "forbid"}  # noqa: RUF012


class Preferring:
    """The preferences in force. Only those that were changed are stored."""

    def __init__(self, table: StateTable, events: Events) -> None:
        self._table, self._events = table, events
        self._lock = threading.Lock()
        self.current = Preferences()
        if changed := table.get("preferences"):
            with suppress(InputError):  # Damaged ones must not stop the alerts.
                self.current = validated(Preferences, changed)
        events.publish(self.current, standing=True)

    def change(self, changes: Mapping[str, Any]) -> None:
        with self._lock:
            keys = {**(self._table.get("preferences") or {}), **changes}
            new = _tidied(validated(Preferences, keys))
            changed = {key: value for key, value in asdict(new).items() if key in keys}
            validated(Preferences, changed)  # As the next start will: tidying can lengthen text.
            self._table.put("preferences", changed).result()
            self.current = new
            self._events.publish(new, standing=True)

    def bind(self, sign: str, action: Action | None) -> None:
        others = {name: bound for name, bound in self.current.bindings.items() if name != sign}
        self.change({"bindings": {**others, sign: action} if action else others})


def _tidied(typed: Preferences) -> Preferences:
    return replace(
        typed,
        request_signs=tuple(dict.fromkeys(map(sign_name, typed.request_signs))),
        emergency_signs=tuple(dict.fromkeys(map(sign_name, typed.emergency_signs))),
        bindings={sign_name(sign): action for sign, action in typed.bindings.items()},
        board=tuple(replace(t, text=clean_line(t.text, "A tile's text")) for t in typed.board),
        quick_replies=tuple(clean_line(text, "A quick reply") for text in typed.quick_replies),
    )
