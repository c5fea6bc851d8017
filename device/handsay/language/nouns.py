"""Noun phrases: pronouns, possessives, articles and plurals."""

import re
from dataclasses import dataclass
from typing import Literal

from handsay.language.cursor import Cursor, require
from handsay.language.lexicon import indefinite_article
from handsay.language.words import Word

Person = Literal["i", "singular", "plural"]
"""Which form of a verb a subject takes."""

Use = Literal["subject", "object", "known", "new", "kind", "bare"]
"""A "known" thing takes "the"; a "new" one never does; a "kind" is plural: "I like dogs"."""

# As subject, as object, as owner.
_PRONOUNS = {
    key: forms
    for forms in (
        ("I", "me", "my"),
        ("you", "you", "your"),
        ("he", "him", "his"),
        ("she", "her", "her"),
        ("it", "it", "its"),
        ("we", "us", "our"),
        ("they", "them", "their"),
    )
    for key in (forms[0].lower(), forms[1])
}
_ALONE = {"my": "mine", "your": "yours", "our": "ours", "their": "theirs"}
_WITH_ARTICLE = {"little bit": "a little bit", "same": "the same", "best": "the best"}


@dataclass(frozen=True)
class Noun:
    head: Word
    determiners: tuple[Word, ...] = ()
    modifiers: tuple[Word, ...] = ()
    """Adjectives and nouns before the head."""
    label: tuple[Word, ...] = ()
    """A name or number after the head: "Doctor Lee", "room 12"."""

    @property
    def pronoun(self) -> str:
        """Its form as a subject, if it is a pronoun."""
        return subject_form(self.head)

    @property
    def is_animate(self) -> bool:
        return self.head.can("pronoun", "person", "animal") and self.pronoun != "it"

    @property
    def person(self) -> Person:
        if self.pronoun == "I":
            return "i"
        plural = self.head.can("plural", "plural_determiner") or self._is_counted
        return "plural" if plural or self.pronoun in ("you", "we", "they") else "singular"

    def show(self, use: Use) -> str:
        head = self.head
        if self.pronoun:
            return head.show(_PRONOUNS[head.key][use != "subject"])
        if not head.can("noun"):
            return " ".join([*map(Word.show, self.determiners), show_alone(head)])
        article = self._article(use)
        plural = self._is_counted or (use == "kind" and article == "a")
        inflects = plural and head.can("count", "definite", "kin", "body", "person", "portion")
        words = [
            *(self._determiner(word) for word in self.determiners),
            *(_modifier(word, head) for word in self.modifiers),
            head.inflected("NNS") if inflects and not head.can("plural", "name") else head.show(),
            *map(Word.show, self.label),
        ]
        if article and not plural:
            words.insert(0, indefinite_article(words[0]) if article == "a" else article)
        return " ".join(words)

    @property
    def _is_counted(self) -> bool:
        return any(
            is_several(word)
            or (word.key in ("more", "some", "enough", "a lot") and self.head.can("count"))
            for word in self.determiners
        )

    def _determiner(self, word: Word) -> str:
        if word.can("pronoun"):
            return word.show(_PRONOUNS[word.key][2])
        if word.key in ("a lot", "little bit"):
            return f"{show_alone(word)} of"
        if word.key == "none":
            return word.show("no")
        if word is self.determiners[0] and word.key in (
            "other",
            "same",
            "best",
            "first",
            "last",
            "next",
        ):
            return f"the {word.show()}"
        return word.show()

    def _article(self, use: Use) -> str:
        head = self.head
        if use == "bare" or self.determiners or self.label or head.can("bare", "kin"):
            return ""
        if nouns := [word for word in self.modifiers if not word.can("adjective")]:
            # Nouns side by side may be a list rather than a compound.
            is_compound = head.can("compound_head") or nouns[0].can("person")
            if not is_compound or nouns[0].can("kin", "name"):
                return ""
        if head.can("body"):
            return "" if use == "subject" else "the"
        if use in ("subject", "known"):
            return "" if head.key in ("people", "help", "time") else "the"
        is_new = use == "new" or any(word.can("quality") for word in self.modifiers)
        if head.can("definite") and not is_new:
            return "the"
        return "a" if head.can("count", "definite") and not head.can("plural") else ""


def is_several(word: Word) -> bool:
    """Whether the noun after it is plural. A number with a leading zero is a code."""
    is_amount = word.can("number") and not re.fullmatch(r"1|one|0\d+", word.key)
    return is_amount or word.can("plural_determiner")


def subject_form(word: Word) -> str:
    """ME is "I". Nothing for a word that is not a pronoun."""
    return _PRONOUNS[word.key][0] if word.can("pronoun") else ""


def show_alone(word: Word) -> str:
    """A word that has no noun after it: MY is "mine"."""
    return word.show(_ALONE.get(word.key) or _WITH_ARTICLE.get(word.key))


def starts_noun(words: Cursor) -> bool:
    at = 0
    while words[at].can("adjective", "degree") and not words[at].can("noun", "standalone"):
        at += 1
    return words[at].can("noun") or (
        at == 0 and words[0].can("pronoun", "possessive", "determiner", "number", "standalone")
    )


def take_noun(
    words: Cursor, *, before_verb: bool = False, owned: bool = False, owners: bool = True
) -> Noun:
    """The noun phrase that the words start with.

    If `owned`, a pronoun is its possessive. With `owners`, a person owns the noun that follows.
    """
    if (
        words[0].can("pronoun")
        and not owned
        and not (words[0].key == "her" and words[1].can("noun"))
    ):
        return Noun(words.take())
    if _stands_alone(words, before_verb):
        return Noun(words.take())
    determiners = [words.take()] if words[0].can("pronoun") or words[0].key == "little bit" else []
    determiners += words.take_all("determiner", "possessive", "number")
    # "THAT GOOD" and "THIS HURT" are clauses, but "MY HELP" is a thing.
    may_stand_alone = before_verb and determiners and determiners[-1].can("standalone")
    if (
        not starts_noun(words)
        or words[0].can("pronoun")
        or (may_stand_alone and words[0].can("verb"))
    ):
        require(not owned)
        head = determiners.pop() if determiners else words.take()
        require(head.can("standalone", "number") or (head.can("possessive") and not before_verb))
        require(all(word.can("number") or word.key in ("no", "some") for word in determiners))
        return Noun(head, tuple(determiners))
    modifiers = []
    while words[0].can("adjective", "degree") and (
        words[1].can("noun") or not words[0].can("noun")
    ):
        modifiers.append(words.take())
    head = words.take()
    require(head.can("noun"))
    is_predicate = before_verb and determiners and head.can("body") and len(words) == 1
    while _continues(head, words[0], before_verb) and not is_predicate:
        if head.can("person") and not owners and not words[0].can("name"):
            break
        modifiers.append(head)
        head = words.take()
    label = []
    if (
        head.can("person")
        and words[0].can("name")
        and not (before_verb and determiners and len(words) == 1)
    ):
        label = words.take_all("name")
    elif head.can("numbered") and not words[1].can("noun") and not (before_verb and determiners):
        label = words.take_all("number")
    return Noun(head, tuple(determiners), tuple(modifiers), tuple(label))


def _stands_alone(words: Cursor, before_verb: bool) -> bool:
    """NOTHING WRONG, THAT MY BOOK, THAT ENOUGH."""
    word, following = words[0], words[1]
    if before_verb and word.key in ("this", "that"):
        return following.can("possessive", "name") or (
            following.can("standalone") and len(words) == 2
        )
    return word.can("standalone") and not word.can("determiner", "degree")


def _continues(noun: Word, following: Word, before_verb: bool) -> bool:
    """Whether two nouns make one phrase."""
    if noun.can("name") and following.can("name"):
        return True
    if not following.can("noun") or following.can("name", "person", "time", "day_part", "place"):
        return following.can("compound_head") and not noun.can("person")
    if noun.can("person"):
        return not following.can("verb", "adjective") and not (
            before_verb and following.can("condition") and following.key != "appointment"
        )
    if noun.key in ("name", "allergy") or (noun.key == "pain" and following.can("body")):
        return False
    return following.can("compound_head") or not (before_verb or following.can("verb", "adjective"))


def _modifier(word: Word, head: Word) -> str:
    owns = word.can("person", "animal") and not word.can("adjective") and not head.can("name")
    is_kind = word.can("plural", "animal") or word.key in ("baby", "student")
    if not owns or (is_kind and head.key != "name"):
        return word.show()
    return word.show() + "'s" if word.spelled else word.show(word.text + "'s")
