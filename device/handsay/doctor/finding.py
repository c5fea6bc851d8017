"""The outcome of one check."""

from dataclasses import dataclass
from enum import StrEnum


class Verdict(StrEnum):
    OK = "ok"
    FAILED = "failed"
    SKIPPED = "skipped"
    """It could not be checked here or now, which is no fault."""


@dataclass(frozen=True)
class Finding:
    check: str
    verdict: Verdict
    detail: str
    fix: str = ""


def ok(check: str, detail: str) -> Finding:
    return Finding(check, Verdict.OK, detail)


def failed(check: str, detail: object, fix: str) -> Finding:
    return Finding(check, Verdict.FAILED, str(detail), fix)


def skipped(check: str, detail: str) -> Finding:
    return Finding(check, Verdict.SKIPPED, detail)
