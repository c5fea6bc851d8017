"""Finds the subject and predicate of a clause, in the orders that ASL signs them."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace

from handsay.language.clause import NEGATORS, Clause
from handsay.language.complements import Complements
from handsay.language.cursor import Cursor, UnfamiliarError, require
from handsay.language.edges import Edges
from handsay.language.lexicon import link_after, roles_of
from handsay.language.nouns import Noun, show_alone, starts_noun, take_noun
from handsay.language.times import tense_of
from handsay.language.words import Word

_HAVE = Word("have", "have", roles_of("have"))
_IT = Noun(Word("it", "it", roles_of("it")))


def parse(words: Sequence[Word]) -> Clause | None:
    """All the words as one clause, or None if their structure is unfamiliar."""
    if any(word.can("unread", "auxiliary", "inflected", "phrase") for word in words):
        return None
    for order in (_Parser.subject_first, _Parser.owner_first, _Parser.topic_first, _Parser.alone):
        with suppress(UnfamiliarError):
            return _Parser(words).read(order)
    return None


class _Parser:
    def __init__(self, words: Sequence[Word]) -> None:
        self.clause = Clause(words)
        self.words = Cursor(words)
        self.edges = Edges(self.words, self.clause)
        self.polite = any(word.key == "please" for word in words)

    def read(self, order: Callable[["_Parser"], None]) -> Clause:
        order(self)
        require(not self.words)
        if self.clause.opening[-1:] == ["please"] and self.clause.subject:
            self.clause.opening[-1] += ","
        self.clause.rest += self.edges.closing
        self.clause.tense = tense_of(self.edges.times)
        return self.clause

    def subject_first(self) -> None:
        self._predicate(self._subject())

    def owner_first(self) -> None:
        """YOU NAME WHAT, ME HEAD HURT."""
        require(self.words[0].can("pronoun") and not self.words[0].spelled)
        self.clause.unusual += 1
        self._predicate(take_noun(self.words, before_verb=True, owned=True))

    def topic_first(self) -> None:
        """COFFEE ME LIKE, ME COFFEE LIKE, COFFEE LIKE."""
        words = self.words
        self.clause.unusual += 2
        subject = Noun(words.take()) if words[0].can("pronoun") else None
        require(starts_noun(words) and not (self.edges.wh.key and self.edges.wh_last and subject))
        topic = take_noun(words, before_verb=True)
        require(not topic.pronoun and not topic.head.can("number"))
        if not subject and words[0].can("pronoun", "possessive", "person"):
            subject = self._subject()
            require(subject.is_animate)
        # A person signed first may be the one who acts, or the one spoken to.
        if topic.is_animate:
            stative = any(word.can("stative") for word in words.words)
            require(subject and subject.pronoun == "I" and stative and len(words) <= 3)
        self._predicate(subject, topic)

    def alone(self) -> None:
        """A command, or a statement whose subject goes without saying."""
        self.clause.unusual += 3
        self._predicate(None)

    def _subject(self) -> Noun:
        words = self.words
        require(starts_noun(words) and words[0].key != "no")
        # HELP ME and DRINK WATER are commands.
        is_thing = words[1].can("adjective", "verb", "compound_head") or len(words) == 1
        require(not words[0].can("verb") or is_thing or words[1].key == "not")
        subject = take_noun(words, before_verb=True)
        if words[0].key == "and":
            joint, other = words.take(), take_noun(words, before_verb=True)
            text = f"{subject.show('subject')} {joint.show()} {other.show('subject')}"
            roles = subject.head.roles & {"person"} | ({"person"} if subject.pronoun else set())
            return Noun(Word("", text, frozenset(roles | {"noun", "bare", "plural"})))
        return subject

    def _helpers(self) -> None:
        """What comes between the subject and the predicate."""
        words, clause = self.words, self.clause
        while words:
            word, following = words[0], words[1]
            if word.can("modal") and not clause.modal:
                clause.modal = words.take()
            elif word.key in NEGATORS and not clause.negation:
                if word.key == "no" and following.can("noun", "determiner"):
                    return
                clause.negation = words.take()
            elif word.key == "finish" and following.can("verb") and not self.edges.finish:
                self.edges.finish = words.take()
            elif word.key == "please" or (word.can("before_verb") and following.key):
                is_early = following.can("negation")
                (clause.before_negation if is_early else clause.adverbs).append(words.take())
            elif (
                word.can("time") and following.key and (time := self.edges.take_time(at_end=False))
            ):
                self.edges.closing.insert(0, time)
            else:
                return

    def _predicate(self, subject: Noun | None, topic: Noun | None = None) -> None:
        words, clause = self.words, self.clause
        self._helpers()
        negation = clause.negation
        require(not (negation and clause.modal and clause.modal.can("negation")))
        # NO STOP may be "No, stop".
        require(not (negation and negation.key == "no" and (negation.spelled or not subject)))
        if not subject and not topic:
            subject = self._implied_subject()
        if subject:
            clause.subject, clause.person = subject.show("subject"), subject.person
        rest = Complements(words, subject.pronoun if subject else "", topic)
        if self._verb_is_next(subject, topic):
            self._action(subject, rest, has_topic=bool(topic))
        else:
            require(not topic and not self.edges.finish)
            self._state(subject, rest)
        require(not rest.stranded or self.edges.wh.key in ("what", "who", "where", "which"))
        clause.rest += rest.text

    def _implied_subject(self) -> Noun | None:
        word, clause = self.words[0], self.clause
        if word.can("impersonal") and not self.words[1].can("pronoun"):
            if self.edges.wh.key not in ("", "what", "who") or (
                word.can("ongoing") and self.edges.times
            ):
                return _IT
        if self.edges.wh.key:
            require(self.edges.wh.key in ("who", "what", "which", "how many") and self.words)
            require(self.edges.wh.key == "who" or not word.can("transitive") or word.key == "hurt")
            require(self.edges.wh.key != "what" or word.can("adjective", "inanimate"))
            clause.wh_is_subject = True
            clause.person = "plural" if self.edges.wh.key == "how many" else "singular"
        return None

    def _verb_is_next(self, subject: Noun | None, topic: Noun | None) -> bool:
        word, rest = self.words[0], Cursor(self.words.words[1:])
        if not word.can("verb") or topic:
            return word.can("verb")
        has_object = starts_noun(rest) and not rest[0].can("adverb")
        if word.can("adjective"):
            return has_object or bool(self.clause.modal and subject and subject.is_animate)
        if word.can("participle") and not has_object and not self.edges.finish:
            is_feeling = word.key in ("finish", "surprise", "worry") and not self.clause.modal
            return not (subject and (is_feeling or not subject.is_animate or word.key == "lose"))
        return True

    def _action(self, subject: Noun | None, rest: Complements, *, has_topic: bool) -> None:
        words, clause = self.words, self.clause
        verb = clause.verb = words.take()
        if words[0].key == "not" and len(words) > 1 and not clause.negation:
            if verb.key in ("want", "like", "need") or not words[1].can("verb"):
                require(not clause.modal)
                clause.negation = words.take()
        # "I don't understand again, please" is two sentences.
        require(not (self.polite and verb.can("stative") and words[0].key in ("again", "slow")))
        if self.edges.finish:
            self._finished(verb, rest)
        clause.finished |= verb.key == "finish" and not (self.polite or self.edges.wh.key == "when")
        rest.after_verb(verb)
        last = rest.verb
        has_object = bool(rest.objects) and not rest.stranded
        asks_object = self.edges.wh.key in ("what", "who", "which", "how many", "how much", "whose")
        if asks_object and not clause.wh_is_subject:
            require(not has_object or (last.can("two_objects") and len(rest.objects) == 1))
            if not last.can("transitive") and not rest.stranded and last.key != "say":
                require(link_after(last.key))
                rest.text.append(link_after(last.key))
        if subject and not subject.pronoun:
            # WATER WANT and DOCTOR CALL do not say who acts.
            is_thing = not subject.is_animate and not subject.head.can("standalone")
            require(not is_thing or verb.can("inanimate"))
            require(rest.text or asks_object or verb.can("intransitive"))
            require(not is_thing or not verb.can("stative") or subject.head.can("body") or not any(
                noun.pronoun for noun in rest.objects
            ))  # fmt: skip
            require(has_object or asks_object or last.can("intransitive", "takes_adjective"))
            require(not self.polite or clause.modal or verb.can("stative"))
        if last.can("takes_wh") and self.edges.wh_last:
            # ME NOT KNOW WHY asks nothing.
            asks = subject and (subject.pronoun == "you" or not last.can("stative", "completed"))
            require(asks and subject and subject.pronoun != "I" and not has_object)
        told = len(rest.objects) == 1 and rest.objects[0].is_animate and last.can("two_objects")
        if (
            not self.edges.closing
            and not has_topic
            and not self.edges.wh.key
            and (told or not rest.objects)
        ):
            clause.open_verb = last

    def _finished(self, verb: Word, rest: Complements) -> None:
        """FINISH becomes the past tense, or stays a word where the tense would hide it."""
        clause, finish = self.clause, self.edges.finish
        assert finish
        require(not verb.can("stative") or verb.key in ("see", "hear"))
        hedged = (
            clause.negation or clause.modal or tense_of(self.edges.times) == "future" or self.polite
        )
        clause.finished = not self.polite
        if hedged or not finish.sure or verb.spelled or not clause.person:
            clause.verb = finish
            rest.text.append(verb.inflected("VBG"))

    def _state(self, subject: Noun | None, rest: Complements) -> None:
        words, clause = self.words, self.clause
        word = words[0]
        # LIGHT OFF PLEASE asks for a state; it does not report one.
        require(not (self.polite and subject and not subject.is_animate))
        if not words:
            self._bare_subject(subject)
            return
        require(self.edges.wh.key not in ("what", "who", "which") or clause.wh_is_subject or (
            words[-1].can("preposition")
        ))  # fmt: skip
        if word.can("verb") and not word.can("adjective"):
            rest.text.append(words.take().inflected("VBN"))
            rest.linked(word)
        elif rest.adjective_is_next() and not (word.can("person") and self.edges.wh.key):
            rest.adjectives()
        elif word.can("place", "preposition") and not (word.can("body") and words[1].can("noun")):
            rest.extras()
        else:
            require(subject and not self.edges.wh.key)
            assert subject
            self._noun_predicate(subject, rest)

    def _bare_subject(self, subject: Noun | None) -> None:
        """WHERE BATHROOM, APPOINTMENT TOMORROW."""
        clause = self.clause
        require(subject and not clause.negation and not clause.modal and not clause.adverbs)
        assert subject
        is_event = subject.head.can("bare", "condition") or bool(subject.determiners)
        is_dated = self.edges.times and not clause.opening and is_event and not subject.is_animate
        require(self.edges.wh.key or (is_dated and subject.head.key != "pain"))
        require(self.edges.wh.key not in ("why", "how many") and not subject.head.can("number"))
        require(subject.determiners or not subject.head.can("verb") or subject.head.can("definite"))
        if self.edges.wh.key == "what" and clause.subject == subject.head.show():
            clause.subject = (
                subject.show("object") if subject.head.key != "time" else f"the {clause.subject}"
            )
        require(not subject.head.can("time"))

    def _noun_predicate(self, subject: Noun, rest: Complements) -> None:
        words, clause = self.words, self.clause
        if subject.head.can("time"):
            self.edges.times.append(subject.head)
        if words[0].can("day") and subject.head.can("time"):
            rest.text.append(words.take().show())
            return
        require(starts_noun(words))
        noun = take_noun(words)
        head = noun.head
        if words[0].key == "none" and not noun.determiners:
            noun = replace(noun, determiners=(words.take(),))
        is_lacking = any(word.can("negation") for word in noun.determiners)
        if subject.is_animate and (head.can("condition") or is_lacking):
            clause.verb = _HAVE
        elif subject.head.can("body") and head.key == "pain" and not is_lacking:
            require(subject.determiners and not noun.determiners and not noun.modifiers)
            rest.text.append("in")
        elif head.can("period") and words[0].key == "old":
            rest.text += [noun.show("bare"), show_alone(words.take())]
            return
        else:
            is_pointed = subject.head.key in ("this", "that", "it") or subject.head.can("time")
            is_value = subject.head.can("valued") and head.can("name", "number")
            is_role = subject.is_animate and head.can("person") and not subject.head.can("animal")
            is_role &= bool(subject.pronoun or subject.determiners or noun.determiners) or (
                subject.head.can("name", "kin") and not head.can("name", "kin")
            )
            is_role &= bool(noun.determiners) or not head.can("kin")
            require(not noun.pronoun and not is_lacking)
            require(is_pointed or is_value or is_role or head.can("possessive"))
        rest.text.append(noun.show("object"))
        rest.linked(head)
