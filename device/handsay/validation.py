"""Turns a table of plain values into a dataclass, or says in one line what is wrong with it."""

import json
from collections.abc import Callable, Mapping
from typing import Any, TypeVar

from handsay.errors import InputError

Shape = TypeVar("Shape")
Problem = Mapping[str, Any]
"""One of pydantic's errors."""


def key_of(problem: Problem) -> str:
    return ".".join(map(str, problem["loc"]))


def explain(problem: Problem) -> str:
    key = key_of(problem)[:80]
    if problem["type"] == "unexpected_keyword_argument":
        return f"There is no field {key}."
    reason = problem["msg"].removeprefix("Value error, ").removeprefix("Input ")
    if isinstance(problem["input"], dict):
        return f"{key}: {reason}."
    return f"{key} = {json.dumps(problem['input'], ensure_ascii=False):.60}: {reason}."


def validated(
    shape: type[Shape], table: Mapping[str, Any], explain: Callable[[Problem], str] = explain
) -> Shape:
    from pydantic import TypeAdapter, ValidationError  # Slow to import, and often not needed.

    try:
        # By way of JSON, where strict types still allow a table for a dataclass.
        return TypeAdapter(shape).validate_json(json.dumps(table, default=str), strict=True)
    except ValidationError as error:
        raise InputError(" ".join(map(explain, error.errors()[:3]))) from error
