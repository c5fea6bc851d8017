"""Where a message's clauses begin and end.

Signing has no punctuation, so every division is scored and the plainest one wins. Words that fit
no structure stay as a run in signed order.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from handsay.language.clause import Clause
from handsay.language.cursor import Cursor
from handsay.language.parser import parse
from handsay.language.words import Word

LONGEST_CLAUSE_WORDS = 12
"""Bounds the search, which keeps its cost linear in the message's length."""

# A clause costs more than its unusual choices, and a word left unparsed more than a clause.
_CLAUSE_COST = 5
_SIGNED_WORD_COST = 9


@dataclass(frozen=True)
class Part:
    kind: Literal["clause", "signed", "greeting", "joint", "phrase", "punctuation"]
    words: Sequence[Word]
    clause: Clause | None = None


def divide(message: Sequence[Word]) -> list[Part]:
    words = Cursor(message)
    breaks = [_is_break(words, at) for at in range(len(words) + 1)]
    best: dict[int, tuple[int, int, Part | None]] = {0: (0, 0, None)}
    for start in range(len(words)):
        if start not in best:
            continue
        for cost, part in _parts_from(words, start, breaks):
            end, total = start + len(part.words), best[start][0] + cost
            if end not in best or total < best[end][0]:
                best[end] = (total, start, part)
    parts = []
    _, start, last = best[len(words)]
    while last:
        parts.append(last)
        _, start, last = best[start]
    return parts[::-1]


def _parts_from(words: Cursor, start: int, breaks: Sequence[bool]) -> Iterator[tuple[int, Part]]:
    first = words[start]
    if first.can("punctuation", "phrase"):
        yield 0, Part("phrase" if first.can("phrase") else "punctuation", [first])
        return
    if _is_greeting(words, start):
        yield _CLAUSE_COST, Part("greeting", [first])
    if _is_joint(words, start):
        yield 1, Part("joint", [first])
        if first.can("wh"):
            return
    if breaks[start]:
        end = breaks.index(True, start + 1)
        yield (
            _CLAUSE_COST + _SIGNED_WORD_COST * (end - start),
            Part("signed", words.words[start:end]),
        )
    for end in range(start + 1, min(start + LONGEST_CLAUSE_WORDS, len(words)) + 1):
        if words[end - 1].can("punctuation", "unread") or words[end].can("unread"):
            return
        if _cuts_off_please(words, start, end) or not (breaks[end] or _may_end(words, end)):
            continue
        clause = parse(tuple(words.words[start:end]))
        if not clause or not (breaks[end] or _is_complete(clause)):
            continue
        if breaks[start] or clause.person or _may_follow(clause):
            yield _CLAUSE_COST + clause.unusual, Part("clause", clause.words, clause)


def _may_end(words: Cursor, end: int) -> bool:
    if words[end - 1].can("two_objects") and words[end].can("pronoun"):
        return False
    # A NOT or a modal between two clauses could belong to either.
    return not words[end - 1].can("negation", "modal") or words[end].can("pronoun", "possessive")


def _cuts_off_please(words: Cursor, start: int, end: int) -> bool:
    """PLEASE makes a request of LIGHT OFF, so it has to be parsed with it."""
    after = words[end].key == "please" and not words[end + 1].can("verb", "negation", "pronoun")
    return after or (words.before(start).key == "please" and not words[start].can("pronoun", "wh"))


def _is_complete(clause: Clause) -> bool:
    """Whether it can do without an object from the words after it."""
    verb = clause.open_verb
    return not verb.key or verb.can("intransitive", "takes_clause", "takes_wh") or bool(clause.rest)


def _may_follow(clause: Clause) -> bool:
    """Whether a clause with no subject is whole enough to be cut from the words before it."""
    verb = clause.verb
    if not verb:
        return clause.words[0].can("takes_infinitive") and len(clause.words) > 2
    # In ME EAT FINISH GO HOME, what is finished is the eating.
    if clause.words[0].key == "finish":
        return False
    # In ME CANNOT WALK STAND, the last verb is no command.
    is_plea = verb.key in ("help", "hurry", "stop")
    return is_plea or (
        _is_complete(clause) and bool(clause.rest or clause.negation or clause.modal)
    )


def _is_break(words: Cursor, at: int) -> bool:
    """Whether a clause plainly ends here, whatever the structure on either side."""
    if at in (0, len(words)):
        return True
    before, word = words[at - 1], words[at]
    if any(
        words[side].can("punctuation", "phrase")
        or _is_greeting(words, side)
        or _is_joint(words, side)
        for side in (at - 1, at)
    ):
        return True
    if word.key in ("again", "slow") and words[at + 1].key == "please" and before.can("stative"):
        return True
    # ME THIRSTY / WATER PLEASE
    if before.can("adjective") and words.before(at - 1).can("pronoun") and word.can("noun"):
        return words[at + 1].key == "please"
    if word.can("wh") and at == len(words) - 1 and before.can("takes_wh", "pronoun"):
        return True
    return (
        word.can("pronoun", "possessive")
        and before.can("noun", "adjective")
        and not before.can("verb")
        and words[at + 1].can("stative", "adjective", "noun")
        and not any(other.can("unread") for other in words.words[max(at - 3, 0) : at + 4])
    )


def _is_greeting(words: Cursor, at: int) -> bool:
    before, word, after = words.before(at), words[at], words[at + 1]
    if not word.can("greeting"):
        return False
    if word.key == "no":
        is_answer = after.can("pronoun", "possessive", "greeting", "negation", "punctuation")
        return (
            is_answer
            or after.key in ("that", "this")
            or (not after.key and not before.can("verb", "adjective", "noun"))
        )
    # ME SORRY and NOT OK describe someone.
    return not (word.can("adjective") and before.can("negation", "degree", "unread", "auxiliary"))


def _is_joint(words: Cursor, at: int) -> bool:
    word, after = words[at], words[at + 1]
    starts_clause = after.can("pronoun", "possessive", "person") and bool(words[at + 2].key)
    if word.key == "when":
        return starts_clause and words.before(at).can("pronoun", "verb", "adjective", "noun")
    if word.key == "that":
        return starts_clause and words.before(at).can("takes_clause")
    if word.can("preposition", "degree"):
        return word.can("conjunction") and starts_clause and (at > 0 or word.key != "before")
    return word.can("conjunction")
