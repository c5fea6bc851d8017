"""Who is asking, and what they sent."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum
from typing import Any, TypeVar

from flask import abort, g, request

from handsay.errors import RefusedError
from handsay.store.devices import Device, Role

Value = TypeVar("Value")
Choice = TypeVar("Choice", bound=StrEnum)

LARGEST_ID = 2**53
KINDS: Mapping[type, str] = {
    str: "text",
    int: "a whole number",
    float: "a number",
    bool: "true or false",
}


@dataclass(frozen=True)
class Caller:
    role: Role
    device: Device | None = None
    """None on the desk listener."""

    @property
    def name(self) -> str:
        return self.device.name if self.device else ""


def caller(role: Role | None = None) -> Caller:
    """Refuses any role but the one given."""
    found: Caller = g.caller
    if role not in (None, found.role):
        raise RefusedError(f"Only a {role} can do that.")
    return found


def offered_pin() -> str:
    return request.headers.get("Handsay-Pin", "")


def body() -> dict[str, Any]:
    try:
        fields = request.get_json(silent=True) if request.get_data() else {}
    except RecursionError:
        fields = None
    if not isinstance(fields, dict):
        abort(400, "The body must be a JSON object.")
    return fields


def optional(name: str, kind: type[Value]) -> Value | None:
    value = body().get(name)
    if kind is float and type(value) is int and abs(value) <= LARGEST_ID:
        value = float(value)
    if value is not None and type(value) is not kind:
        abort(400, f"{name} must be {KINDS[kind]}.")
    if isinstance(value, str) and any("\ud800" <= character <= "\udfff" for character in value):
        abort(400, f"{name} has a character that cannot be shown.")
    return value


def required(name: str, kind: type[Value]) -> Value:
    if (value := optional(name, kind)) is None:
        abort(400, f"{name} is missing.")
    return value


def chosen(name: str, choices: type[Choice]) -> Choice | None:
    if (value := optional(name, str)) not in (None, *choices):
        abort(400, f"{name} must be one of: {', '.join(choices)}.")
    return None if value is None else choices(value)


def number(name: str, text: str | None, least: int = 0, most: int = LARGEST_ID) -> int | None:
    """From a parameter or a header."""
    if text is None:
        return None
    if not (text.isdecimal() and len(text) < 20 and least <= int(text) <= most):
        abort(400, f"{name} must be a whole number from {least} to {most}.")
    return int(text)


def desk_only() -> None:
    """To run before each request of a blueprint."""
    caller(Role.DESK)
