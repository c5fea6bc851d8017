"""Clauses with a verb: who does what to whom."""

from handsay.language.complements import Complements
from handsay.language.cursor import require
from handsay.language.edges import Edges
from handsay.language.lexicon import link_after
from handsay.language.nouns import Noun
from handsay.language.times import tense_of
from handsay.language.words import Word

_OBJECT_QUESTIONS = ("what", "who", "which", "how many", "how much", "whose")


def read_action(edges: Edges, subject: Noun | None, rest: Complements) -> None:
    words, clause = edges.words, edges.clause
    verb = clause.verb = words.take()
    require(verb.can("verb"))
    # WANT NOT GO is "don't want to go", but TRY NOT CRY is "try not to cry".
    negates_verb = verb.key in ("want", "like", "need") or not words[1].can("verb")
    if words[0].key == "not" and words[1].key and negates_verb and not clause.negation:
        require(not clause.modal)
        clause.negation = words.take()
    # ME NOT UNDERSTAND AGAIN PLEASE is two sentences.
    require(not (edges.polite and verb.can("stative") and words[0].key in ("again", "slow")))
    if edges.finish:
        _finished(edges, edges.finish, verb, rest)
    clause.finished |= verb.key == "finish" and not (edges.polite or edges.wh.key == "when")
    rest.after_verb(verb)

    asks_object = edges.wh.key in _OBJECT_QUESTIONS and not clause.wh_is_subject
    if asks_object and not rest.stranded:
        _leave_object(rest)
    if subject and not subject.pronoun:
        require(asks_object or rest.objects or rest.verb.can("intransitive", "takes_adjective"))
        require(not edges.polite or clause.modal or verb.can("stative"))
        require(subject.is_animate or _thing_can_act(subject, verb, rest))
    if edges.wh_last and rest.verb.can("takes_wh"):
        # ME NOT KNOW WHY asks nothing.
        pronoun = subject.pronoun if subject else "I"
        asks = pronoun == "you" or (pronoun != "I" and not rest.verb.can("stative", "completed"))
        require(asks and not rest.objects)
    told = rest.verb.can("two_objects") and all(noun.is_animate for noun in rest.objects)
    if (told or not rest.objects) and not edges.closing and not edges.wh.key:
        clause.open_verb = rest.verb


def _finished(edges: Edges, finish: Word, verb: Word, rest: Complements) -> None:
    """FINISH becomes the past tense, or stays a word where the tense would hide it."""
    clause = edges.clause
    require(not verb.can("stative") or verb.key in ("see", "hear"))
    hedged = clause.negation or clause.modal or edges.polite or tense_of(edges.times) == "future"
    clause.finished = not edges.polite
    is_task = verb.can("noun") and not edges.words  # FINISH WORK is not just "worked".
    if hedged or is_task or not finish.sure or verb.spelled or not clause.person:
        clause.verb = finish
        rest.text.append(verb.inflected("VBG"))


def _leave_object(rest: Complements) -> None:
    """The wh-word needs a place: "What do you want?", "Who are you waiting for?"."""
    require(len(rest.objects) < (2 if rest.verb.can("two_objects") else 1))
    if not rest.verb.can("transitive"):
        link = link_after(rest.verb.key)
        require(link)
        rest.text.append(link)


def _thing_can_act(thing: Noun, verb: Word, rest: Complements) -> bool:
    """In TOILET GO and WATER NEED MORE the thing is the topic, and a person acts."""
    if thing.head.can("standalone"):
        return True
    if thing.head.can("destination", "place") and (verb.can("motion") or verb.key == "leave"):
        return False
    if verb.key in ("need", "have"):
        things = [noun for noun in rest.objects if noun.head.can("noun") and not noun.is_animate]
        return rest.verb is verb and any(not noun.head.can("verb") for noun in things)
    return verb.can("inanimate")
