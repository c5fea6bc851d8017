"""Finds the subject and predicate of a clause, in the orders that ASL signs them."""

from contextlib import suppress
from functools import lru_cache

from handsay.language.actions import read_action
from handsay.language.clause import NEGATORS, Clause
from handsay.language.complements import Complements
from handsay.language.cursor import Cursor, UnfamiliarError, require
from handsay.language.edges import Edges
from handsay.language.lexicon import Role, roles_of
from handsay.language.nouns import Noun, starts_noun, take_noun
from handsay.language.states import read_state
from handsay.language.times import tense_of
from handsay.language.words import Word

CACHED_CLAUSES = 1024
"""A live draft changes only at its end, so most of its clauses have been parsed before."""

_IT = Noun(Word("it", "it", roles_of("it")))
_PAIR: frozenset[Role] = frozenset({"noun", "bare", "plural", "person"})


@lru_cache(CACHED_CLAUSES)
def parse(words: tuple[Word, ...]) -> Clause | None:
    """All the words as one clause, or None if their structure is unfamiliar."""
    if any(word.can("unread", "auxiliary", "inflected", "phrase") for word in words):
        return None
    for order in (_subject_first, _owner_first, _topic_first, _no_subject):
        with suppress(UnfamiliarError):
            edges = Edges(words)
            order(edges)
            return edges.clause
    return None


def _subject_first(edges: Edges) -> None:
    _predicate(edges, _subject(edges.words))


def _owner_first(edges: Edges) -> None:
    """YOU NAME WHAT, ME HEAD HURT."""
    require(edges.words[0].can("pronoun") and not edges.words[0].spelled)
    require(not edges.words[1].can("possessive", "standalone"))
    edges.clause.unusual += 1
    _predicate(edges, take_noun(edges.words, before_verb=True, owned=True))


def _topic_first(edges: Edges) -> None:
    """COFFEE ME LIKE, ME COFFEE LIKE, COFFEE LIKE, DOOR CLOSE PLEASE."""
    words = edges.words
    edges.clause.unusual += 2
    subject = Noun(words.take()) if words[0].can("pronoun") else None
    require(starts_noun(words) and not (subject and edges.wh_last))
    topic = take_noun(words, before_verb=True)
    require(
        not topic.pronoun and not topic.head.can("number", "period") and topic.head.key != "time"
    )
    if not subject and words[0].can("pronoun", "possessive", "person"):
        subject = _subject(words)
        require(subject.is_animate)
    stative = any(word.can("stative") for word in words.words)
    require(subject or stative or edges.polite)
    # A person signed first may be the one who acts, or the one spoken to.
    if topic.is_animate:
        require(subject and subject.pronoun == "I" and stative and len(words) <= 3)
    _predicate(edges, subject, topic)


def _no_subject(edges: Edges) -> None:
    """A command, or a statement whose subject goes without saying."""
    edges.clause.unusual += 3
    _predicate(edges, None)


def _subject(words: Cursor) -> Noun:
    require(starts_noun(words) and words[0].key != "no")
    # HELP ME and DRINK WATER are commands.
    is_thing = words[1].can("adjective", "verb", "compound_head") or words[1].key in ("", "not")
    require(is_thing or not words[0].can("verb"))
    subject = take_noun(words, before_verb=True)
    if words[0].key != "and":
        return subject
    joint, other = words.take(), take_noun(words, before_verb=True)
    text = f"{subject.show('subject')} {joint.show()} {other.show('subject')}"
    return Noun(Word("", text, _PAIR if subject.is_animate else _PAIR - {"person"}))


def _predicate(edges: Edges, subject: Noun | None, topic: Noun | None = None) -> None:
    clause = edges.clause
    _helpers(edges)
    if negation := clause.negation:
        require(not (clause.modal and clause.modal.can("negation")))
        # NO STOP may be "No, stop".
        require(negation.key != "no" or (subject and not negation.spelled))
    if not subject and not topic:
        subject = _implied_subject(edges)
    if subject:
        clause.subject, clause.person = subject.show("subject"), subject.person
    rest = Complements(edges.words, subject.pronoun if subject else "", topic)
    if topic or _verb_is_next(edges, subject):
        read_action(edges, subject, rest)
    else:
        read_state(edges, subject, rest)
    require(not edges.words)
    require(not rest.stranded or edges.wh.key in ("what", "who", "where", "which"))
    if subject and clause.opening[-1:] == ["please"]:
        clause.opening[-1] += ","
    clause.rest = rest.text + edges.closing
    clause.tense = tense_of(edges.times)


def _helpers(edges: Edges) -> None:
    """What comes between the subject and the predicate."""
    words, clause = edges.words, edges.clause
    while words:
        word, following = words[0], words[1]
        if word.can("modal") and not clause.modal:
            clause.modal = words.take()
        elif word.key == "no" and following.can("noun", "determiner"):
            return
        elif word.key in NEGATORS and not clause.negation:
            clause.negation = words.take()
        elif word.key == "finish" and following.can("verb") and not edges.finish:
            edges.finish = words.take()
        elif word.key == "please" or (word.can("before_verb") and following.key):
            is_early = following.can("negation")
            (clause.before_negation if is_early else clause.adverbs).append(words.take())
        elif word.can("time") and (time := edges.take_time(at_end=False)):
            edges.closing.insert(0, time)
        else:
            return


def _implied_subject(edges: Edges) -> Noun | None:
    """The "it" of WHERE HURT and RAIN TOMORROW; or the wh-word, as in WHO CALL."""
    word, wh = edges.words[0], edges.wh.key
    needs_it = wh not in ("", "what", "who") or (word.can("ongoing") and edges.times)
    if needs_it and word.can("impersonal") and not edges.words[1].can("pronoun"):
        return _IT
    if wh:
        require(wh in ("who", "what", "which", "how many") and word.key)
        require(wh == "who" or not word.can("transitive") or word.key == "hurt")
        require(wh != "what" or word.can("adjective", "inanimate", "preposition"))
        edges.clause.wh_is_subject = True
        edges.clause.person = "plural" if wh == "how many" else "singular"
    return None


def _verb_is_next(edges: Edges, subject: Noun | None) -> bool:
    """OPEN and BREAK act when they have an object, and describe when they have none."""
    word, rest, modal = edges.words[0], edges.words.after(1), edges.clause.modal
    if not word.can("verb"):
        return False
    if edges.finish or (starts_noun(rest) and not rest[0].can("adverb")):
        return True
    if word.can("adjective"):
        return bool(modal and subject and subject.is_animate)
    if subject and word.can("participle"):
        return subject.is_animate and (
            bool(modal) or word.key not in ("finish", "surprise", "worry")
        )
    return True
