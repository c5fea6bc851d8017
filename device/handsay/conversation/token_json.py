"""A token as the commands, the API and the store write it."""

from collections.abc import Mapping
from typing import Any

from handsay.reading.tokens import Alternative, Kind, Token

DECIMALS = 3


def token_to_json(token: Token) -> dict[str, Any]:
    return {
        "kind": token.kind.value,
        "label": token.label,
        "start": _rounded(token.start),
        "end": _rounded(token.end),
        "confidence": _rounded(token.confidence),
        "sure": bool(token.sure),
        "alternatives": [
            {"label": other.label, "confidence": _rounded(other.confidence)}
            for other in token.alternatives
        ],
        "head_shake": bool(token.head_shake),
    }


def token_from_json(fields: Mapping[str, Any]) -> Token:
    alternatives = tuple(Alternative(**other) for other in fields["alternatives"])
    return Token(**{**fields, "kind": Kind(fields["kind"]), "alternatives": alternatives})


def _rounded(number: float) -> float:
    return round(float(number), DECIMALS)
