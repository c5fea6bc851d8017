"""Tokens to a sentence."""

from collections.abc import Sequence
from dataclasses import replace

from handsay.language.clause import Clause
from handsay.language.division import Part, divide
from handsay.language.glosses import typed_tokens
from handsay.language.joining import STOPS, embeds, group_sentences, separator, subordinates
from handsay.language.signed import in_order, in_signed_order
from handsay.language.wording import word_clause
from handsay.language.words import english_words, foreign_words
from handsay.reading.tokens import UNREAD, Kind, Token

_NO_PART = Part("punctuation", ())


def compose(tokens: Sequence[Token], language: str = "ase") -> str:
    """The text of one message, with its doubts marked."""
    tokens = [token for token in tokens if token.label.strip()]
    if language != "ase":
        return _finish(in_order(foreign_words(tokens)), ".")
    words = english_words(tokens)
    if all(token.kind is not Kind.SIGN or token.label == UNREAD for token in tokens):
        return _finish(in_order(words), ".")
    return " ".join(filter(None, map(_write, group_sentences(divide(words)))))


def compose_glosses(glosses: Sequence[str]) -> str:
    """The text of one typed line of glosses."""
    return compose(list(typed_tokens(glosses)))


def _write(sentence: Sequence[Part]) -> str:
    text, stop = "", "."
    typed_question = sentence[-1].words[-1].key == "?"
    for at, part in enumerate(sentence):
        earlier = sentence[max(at - 3, 0) : at]
        last = earlier[-1] if earlier else _NO_PART
        embedded = embeds(last, part)
        if earlier:
            text += separator(earlier, part) or ""
        if clause := part.clause:
            subordinate = subordinates(last)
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
    return text and text[0].upper() + text[1:] + ("" if text.endswith(STOPS) else stop)
