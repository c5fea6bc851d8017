"""Tokens as English words, each carrying its doubt."""

import re
import string
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from handsay.language.dictionary import Tag
from handsay.language.lexicon import LONGEST_ENTRY_WORDS, NAME, Role, inflect, is_listed, roles_of
from handsay.reading.tokens import UNREAD, Kind, Token

DOUBT = "(?)"
MAYBE_NOT = "[not?]"
PUNCTUATION = frozenset(".,;?!")
TIME_POINTERS = ("last", "next", "this", "every", "all", "past")

# The grammar would change or absorb these, which a spelled word must never be.
_REWORDED: frozenset[Role] = frozenset({"pronoun", "possessive", "negation", "modal"})
_PRONOUNCEABLE = re.compile(r"(?![b-df-hj-np-tv-xz]{5})(?=.*[^\W\db-df-hj-np-tv-xz])\D{2,}")


@dataclass(frozen=True, slots=True)
class Word:
    key: str
    """Lower case."""
    text: str
    """As it is written in the middle of a sentence."""
    roles: frozenset[Role]
    sure: bool = True
    spelled: bool = False
    head_shake: bool = False

    def can(self, *roles: Role) -> bool:
        """Whether it has any of the roles."""
        return not self.roles.isdisjoint(roles)

    def show(self, form: str | None = None) -> str:
        """The word, or a form standing for it, with its mark of doubt."""
        text = self.text if form is None or self.spelled else form
        return text if self.sure else text + DOUBT

    def inflected(self, tag: Tag) -> str:
        return self.show(None if tag == "VB" else inflect(self.text, tag))


NOTHING = Word("", "", frozenset())
"""What lies beyond either end of a clause."""


def english_words(tokens: Sequence[Token]) -> list[Word]:
    words: list[Word] = []
    for token in _join_entries(tokens):
        word = _word(token)
        if _is_named(word, words[-3:]):
            word = replace(word, text=_as_name(word.key), roles=NAME)
        words += _split(word)
    for at, word in enumerate(words):
        if word.key == "a" and _is_article(words[max(at - 1, 0) : at], words[at + 1 : at + 2]):
            words[at] = replace(word, text="a", roles=roles_of("a"))
    return words


def foreign_words(tokens: Sequence[Token]) -> list[Word]:
    """Words of a language whose grammar is unknown."""
    return [
        replace(word, text=word.key) if word.key.replace(" ", "").isalpha() else word
        for word in map(_bare_word, tokens)
    ]


def is_shaken(words: Sequence[Word]) -> bool:
    """Whether a head shake may be all that negates these words."""
    return any(word.head_shake for word in words) and not any(w.can("negation") for w in words)


def _join_entries(tokens: Sequence[Token]) -> Iterator[Token]:
    """Make one token of neighbours that the lexicon lists together, such as ICE and CREAM."""
    at = 0
    while at < len(tokens):
        run = tokens[at : at + LONGEST_ENTRY_WORDS]
        while len(run) > 1 and not (
            all(token.sure and token.kind is Kind.SIGN for token in run)
            and is_listed(" ".join(token.label for token in run).lower())
        ):
            run = run[:-1]
        label = " ".join(token.label for token in run)
        yield replace(run[0], label=label, head_shake=any(token.head_shake for token in run))
        at += len(run)


def _bare_word(token: Token) -> Word:
    label = " ".join(token.label.split())
    unread = label == UNREAD
    return Word(
        key=label.lower().replace("’", "'"),
        text=label,
        roles=frozenset({"unread"} if unread else ()),
        sure=token.sure or unread,
        spelled=token.kind is Kind.SPELLED,
        head_shake=token.head_shake,
    )


def _word(token: Token) -> Word:
    word = _bare_word(token)
    key = word.key
    if word.can("unread"):
        return word
    if key in PUNCTUATION and word.sure:
        return replace(word, roles=frozenset({"punctuation"}))
    if token.kind is Kind.NUMBER or key[0].isdigit():
        return replace(word, roles=frozenset({"number"}))
    if " " in key and not is_listed(key):
        return replace(word, text=_phrase_text(key), roles=_phrase_roles(key))
    roles = NAME if len(key) == 1 and key != "i" else roles_of(key)
    if word.spelled and (roles & _REWORDED or key == "finish") and key not in ("i", "you", "no"):
        roles = frozenset({"auxiliary", "negation"} if "negation" in roles else {"auxiliary"})
    return replace(word, text=_cased(key, roles), roles=roles)


def _split(word: Word) -> list[Word]:
    """DON'T WANT is NOT and WANT, and LAST WEEK is two words. Other phrases stay whole."""
    first, _, second = word.key.partition(" ")
    if first in ("don't", "dont") and not word.spelled:
        lead = replace(word, key="not", text="don't", roles=roles_of("not"))
        if not second:
            return [lead]
        follows: set[Role] = {"verb"}
    elif second and first in TIME_POINTERS:
        lead = replace(word, key=first, text=first, roles=roles_of(first))
        follows = {"period", "day", "day_part"}
    else:
        return [word]
    roles = roles_of(second)
    if not roles & follows:
        return [word]
    last = replace(word, key=second, text=_cased(second, roles), roles=roles)
    return [replace(lead, sure=True), last]


def _phrase_text(phrase: str) -> str:
    def cased(match: re.Match[str]) -> str:
        return "a" if match[0] == "a" else _cased(match[0], roles_of(match[0]))

    return re.sub(r"\w[\w']*", cased, phrase)


def _phrase_roles(phrase: str) -> frozenset[Role]:
    """A taught phrase is a thing (ORANGE JUICE, AUNT MARY) or else a sentence of its own."""
    parts = [roles_of(part) for part in re.findall(r"\w[\w']*", phrase)]
    if any("negation" in part for part in parts):
        return frozenset({"phrase", "negation"})
    if parts and "wh" in parts[0]:
        return frozenset({"phrase", "wh"})
    if (
        parts
        and "noun" in parts[-1]
        and ("verb" not in parts[0] or "adjective" in parts[0])
        and all(part & {"noun", "adjective", "possessive"} for part in parts)
    ):
        thing: frozenset[Role] = frozenset({"noun", "bare"})
        return thing | (parts[-1] & {"person", "plural"})
    return frozenset({"phrase"})


def _cased(key: str, roles: frozenset[Role]) -> str:
    if "name" in roles:
        return _as_name(key)
    if "upper_case" in roles:
        return key.upper()
    if roles & {"capitalised", "day"} or key.partition("'")[0] == "i":
        return string.capwords(key)
    return key


def _as_name(key: str) -> str:
    return key.title().replace("'S", "'s") if _PRONOUNCEABLE.fullmatch(key) else key.upper()


def _is_named(word: Word, before: Sequence[Word]) -> bool:
    """Whether a spelled word is a name here, whatever else it spells."""
    keys = [earlier.key for earlier in before]
    if not word.spelled or word.key in ("is", "was"):
        return False
    if word.can("first_name") or keys[-1:] == ["name"] or keys[-2:] == ["name", "is"]:
        return True
    has_title = keys[-1:] == ["doctor"] and not is_listed(word.key)
    has_first_name = "name" in keys and before[-1].can("name")
    return (has_title or has_first_name) and word.can("noun", "adjective")


def _is_article(before: Sequence[Word], after: Sequence[Word]) -> bool:
    """A is a letter beside other letters, at the end and after VITAMIN."""
    return any(
        word.can("noun", "adjective", "determiner") and len(word.key) > 1 for word in after
    ) and not any(word.key in ("vitamin", "name") or word.can("numbered") for word in before)
