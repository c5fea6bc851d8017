"""Clauses signed without a verb, for which English needs "to be" or "to have"."""

from dataclasses import replace

from handsay.language.complements import Complements
from handsay.language.cursor import UnfamiliarError, require
from handsay.language.edges import Edges
from handsay.language.lexicon import roles_of
from handsay.language.nouns import Noun, starts_noun, take_noun
from handsay.language.words import Word

_HAVE = Word("have", "have", roles_of("have"))


def read_state(edges: Edges, subject: Noun | None, rest: Complements) -> None:
    words = edges.words
    word = words[0]
    require(not edges.finish)
    if subject and not subject.is_animate:
        # LIGHT OFF PLEASE asks for a state, and TIME FOR MEDICINE reports none.
        require(not edges.polite and (edges.wh.key or edges.clause.subject != "time"))
    if words and edges.wh.key in ("what", "who", "which"):
        require(edges.clause.wh_is_subject or words[-1].can("preposition"))
    if word.can("verb") and not word.can("adjective"):
        rest.text.append(words.take().inflected("VBN"))
        rest.linked(word)
    elif rest.adjective_is_next() and not (word.can("person") and edges.wh.key):
        rest.adjectives()
    elif word.can("place", "preposition") and not (word.can("body") and words[1].can("noun")):
        rest.extras()
    elif not subject:
        raise UnfamiliarError
    elif words:
        _equate(edges, subject, rest)
    else:
        _subject_alone(edges, subject)


def _subject_alone(edges: Edges, subject: Noun) -> None:
    """WHERE TOILET, APPOINTMENT TOMORROW."""
    clause, head, wh = edges.clause, subject.head, edges.wh.key
    require(not (clause.negation or clause.modal or clause.adverbs))
    require(wh not in ("why", "how many") and not head.can("number", "time"))
    require(wh != "which" or subject.determiners or not head.can("noun"))
    require(subject.determiners or not head.can("verb") or head.can("definite"))
    is_event = head.can("bare", "condition") or subject.determiners
    is_dated = edges.times and not clause.opening and is_event and not subject.is_animate
    require(wh or (is_dated and head.key != "pain"))
    if wh == "what" and head.key == "time" and not subject.determiners and not subject.modifiers:
        clause.subject = f"the {clause.subject}"


def _equate(edges: Edges, subject: Noun, rest: Complements) -> None:
    """ME TEACHER, ME HEADACHE, MY NAME ANNA."""
    words = edges.words
    require(not edges.wh.key)
    if subject.head.can("time"):
        edges.times.append(subject.head)
        if words[0].can("day"):
            rest.text.append(words.take().show())
            return
    require(starts_noun(words))
    noun = take_noun(words)
    if words[0].key == "none" and noun.head.can("noun") and not noun.determiners:
        noun = replace(noun, determiners=(words.take(),))
    if noun.head.can("period") and words[0].key == "old":
        rest.text += [noun.show("bare"), words.take().show()]
        return
    is_lacking = any(word.can("negation") for word in noun.determiners)
    if subject.is_animate and (noun.head.can("condition") or is_lacking):
        edges.clause.verb = _HAVE
    elif subject.head.can("body") and subject.determiners and noun == Noun(noun.head):
        require(noun.head.key == "pain")
        rest.text.append("in")
    elif subject.head.key == "pain" and noun.head.can("body") and noun.determiners:
        require(not is_lacking)
        rest.text.append("in")
    else:
        require(not noun.pronoun and not is_lacking and _can_be(subject, noun))
    are_several = subject.person == "plural" and subject.pronoun != "you" and not edges.clause.verb
    rest.text.append(noun.show("kind" if are_several else "object"))
    rest.linked(noun.head)


def _can_be(subject: Noun, noun: Noun) -> bool:
    """ME WATER does not say that I am water."""
    first, second = subject.head, noun.head
    if first.key in ("this", "that", "it") or first.can("time") or second.can("possessive"):
        return True
    if first.can("valued"):
        return second.can("name", "number")
    if not (first.can("pronoun", "person") and second.can("person")):
        return False
    if second.can("kin"):
        return bool(noun.determiners)
    is_known = subject.pronoun or subject.determiners or noun.determiners
    return bool(is_known) or (first.can("name", "kin") and not second.can("name"))
