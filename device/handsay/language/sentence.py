"""Tokens to a sentence."""

from collections.abc import Sequence
from dataclasses import replace

from handsay.language.clause import Clause
from handsay.language.division import Part, divide
from handsay.language.glosses import typed_tokens
from handsay.language.signed import in_order, in_signed_order
from handsay.language.wording import word_clause
from handsay.language.words import english_words, foreign_words
from handsay.reading.tokens import UNREAD, Kind, Token

_NO_PART = Part("punctuation", ())
_STOPS = (".", "?", "!")


def compose(tokens: Sequence[Token], language: str = "ase") -> str:
    """The text of one message, with its doubts marked."""
    tokens = [token for token in tokens if token.label.strip()]
    if language != "ase":
        return _finish(in_order(foreign_words(tokens)), ".")
    words = english_words(tokens)
    if all(token.kind is not Kind.SIGN or token.label == UNREAD for token in tokens):
        return _finish(in_order(words), ".")
    return " ".join(filter(None, map(_write, _sentences(divide(words)))))


def compose_glosses(glosses: Sequence[str]) -> str:
    """The text of one typed line of glosses."""
    return compose(list(typed_tokens(glosses)))


def _sentences(parts: Sequence[Part]) -> list[list[Part]]:
    sentences: list[list[Part]] = []
    for part in parts:
        if not sentences or _joint(sentences[-1], part) is None:
            sentences.append([])
        sentences[-1].append(part)
    return sentences


def _joint(sentence: Sequence[Part], part: Part) -> str | None:
    """What goes between a sentence and its next part; None if the part starts a new sentence."""
    last = sentence[-1]
    first_word, last_word = part.words[0], last.words[-1]
    if last.kind == "punctuation":
        return None if last_word.key in _STOPS else " "
    if part.kind == "punctuation":
        return ""
    if last.kind == "joint" or _embeds(last, part):
        return " "
    if part.kind == "joint":
        if last.kind == "greeting" or first_word.key in ("but", "so"):
            return ", "
        return None if last.clause and last.clause.wh and first_word.key == "if" else " "
    if first_word.can("unread") or last_word.can("unread"):
        return " "
    if last.kind == "greeting":
        if first_word.can("preposition") or (last_word.key == "please" and part.kind == "signed"):
            return " "
        return ", "
    if part.kind == "greeting":
        return ", " if last.kind == "signed" or first_word.key == "please" else None
    if last.kind == "signed" and "phrase" not in (last.kind, part.kind):
        is_address = len(last.words) == 1 and part.kind == "clause"
        if part.kind == "signed" or is_address:
            return ", " if is_address else " "
    # IF YOU TIRED / YOU REST
    opens = len(sentence) == 2 or (len(sentence) > 2 and sentence[-3].kind in ("greeting", "joint"))
    return ", " if opens and _subordinates(sentence[-2]) else None


def _subordinates(part: Part) -> bool:
    return part.kind == "joint" and not part.words[0].can("coordinator")


def _embeds(outer: Part, inner: Part) -> bool:
    """ME THINK / SHE SICK, ME NOT KNOW / WHERE BATHROOM."""
    if not outer.clause:
        return False
    verb = outer.clause.open_verb
    if inner.words[0].can("wh") or (inner.clause and inner.clause.wh):
        return verb.can("takes_wh")
    has_subject = bool(inner.clause and inner.clause.subject and not inner.clause.modal_first)
    return (
        verb.can("takes_clause")
        and has_subject
        and not (verb.key == "know" and outer.clause.negation)
    )


def _write(sentence: Sequence[Part]) -> str:
    text, stop = "", "."
    typed_question = sentence[-1].words[-1].key == "?"
    for at, part in enumerate(sentence):
        earlier = sentence[max(at - 3, 0) : at]
        last = earlier[-1] if earlier else _NO_PART
        embedded = _embeds(last, part)
        if earlier:
            text += _joint(earlier, part) or ""
        if clause := part.clause:
            subordinate = _subordinates(last)
            if subordinate and clause.tense == "future" and last.words[0].key != "because":
                clause = replace(clause, tense="present")
            if last.kind == "joint" and not clause.person and len(earlier) > 1:
                clause = _shares_subject(clause, earlier[-2])
            asked = typed_question and not (subordinate or embedded)
            text += word_clause(clause, asked=asked, embedded=embedded)
            asks = bool(clause.wh) or clause.modal_first
        else:
            text += in_signed_order(part.words)
            asks = part.words[0].can("wh") or (part.words[-1].can("wh") and not _tells(part))
            asks &= part.kind != "joint"
        if asks and not embedded:
            stop = "?"
    return _finish(text.lstrip(".,;?! "), stop)


def _tells(part: Part) -> bool:
    return any(word.can("takes_wh") for word in part.words)


def _shares_subject(clause: Clause, before: Part) -> Clause:
    """SHE EAT AND SLEEP: the second verb agrees with the first one's subject."""
    first = before.clause
    if not first or not clause.verb or "please" in clause.opening:
        return clause
    is_chained = any(text.startswith("to ") for text in first.rest)
    if first.modal or first.tense == "future" or is_chained or (first.negation and first.verb):
        return clause
    if not first.verb and not clause.verb.can("stative"):
        return clause
    tense = "past" if first.finished else first.tense
    return replace(
        clause, person=first.person, tense=tense if clause.tense == "present" else clause.tense
    )


def _finish(text: str, stop: str) -> str:
    text = text.rstrip(",; ")
    return text and text[0].upper() + text[1:] + ("" if text.endswith(_STOPS) else stop)
