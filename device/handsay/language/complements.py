"""What follows a verb or an adjective: objects, places, further verbs and adverbs."""

from dataclasses import replace

from handsay.language.cursor import Cursor, require
from handsay.language.lexicon import link_after
from handsay.language.nouns import Noun, Use, show_alone, starts_noun, subject_form, take_noun
from handsay.language.words import NOTHING, Word

# What these act on is new to the listener ("need a towel"); other verbs' objects are known.
_INTRODUCING = frozenset(
    {"have", "want", "need", "buy", "get", "bring", "give", "make", "send", "prefer", "order"}
    | {"eat", "drink", "take", "see", "hear", "write", "read", "watch", "play", "cook", "feel"}
    | {"ask", "wear", "cost", "pay", "learn", "teach", "speak", "find", "use", "look for"}
)
_LIKING = ("like", "love", "hate")
_UNMARKED = {("watch", "tv"), ("watch", "television"), ("know", "sign"), ("learn", "sign")}
_PURPOSES = ("help", "time", "something", "nothing", "more")


class Complements:
    """Reads all the words left in a clause.

    `agent` is the subject, if a pronoun. A `topic` was signed first and becomes the object.
    """

    def __init__(self, words: Cursor, agent: str, topic: Noun | None = None) -> None:
        self.text: list[str] = []
        self.verb = NOTHING
        """The last verb in the chain: GO in WANT GO."""
        self.objects: list[Noun] = []
        """Those of the last verb."""
        self.stranded = False
        """It ends in a preposition, whose object only a wh-word can be."""
        self._words = words
        self._agent = agent
        self._topic = topic

    def after_verb(self, verb: Word) -> None:
        words = self._words
        self.verb, self.objects = verb, []
        if verb.can("takes_to") and words[0].key == "not" and words[1].can("verb"):
            self.text.append(words.take().show("not"))
        if verb.can("takes_to", "takes_ing", "takes_bare") and self._verb_is_next(verb):
            self._chain(verb)
            return
        if self._topic:
            self._objects(verb)
            require(not starts_noun(words) or words[0].can("adverb"))
            topic, self._topic = self._topic, None
            self._object(verb, topic)
        elif verb.can("takes_adjective") and self.adjective_is_next():
            self.adjectives()
        else:
            self._objects(verb)
        last = self.objects[-1] if self.objects else None
        if last and words[0].can("verb") and not words[0].can("stative", "adjective"):
            self._verb_after_object(verb, last)
        elif (
            last
            and last.is_animate
            and verb.key in ("take", "drive")
            and words[0].can("destination")
        ):
            self.text += ["to", take_noun(words).show("known")]
            self.extras()
        elif last and verb.can("takes_result") and self._result_is_next(verb):
            self.adjectives()
        else:
            self.extras()

    def _result_is_next(self, verb: Word) -> bool:
        """WANT DOOR OPEN and MAKE ME HAPPY, but not NEED WATER THIRSTY."""
        word = self._words[0]
        is_wished = word.can("quality") or word.key in ("open", "ready")
        return self.adjective_is_next() and (is_wished or not verb.can("stative"))

    def adjective_is_next(self) -> bool:
        words = self._words
        at = 0
        while words[at].can("degree") and words[at + 1].can("degree", "adjective"):
            at += 1
        following = words[at + 1]
        return words[at].can("adjective") and (
            not following.can("noun")
            or following.can("verb", "day_part")
            or bool(link_after(words[at].key))
        )

    def adjectives(self) -> None:
        words = self._words
        self.text += map(show_alone, words.take_all("degree"))
        adjective = words.take()
        self.text.append(show_alone(adjective))
        if words[0].key in ("and", "but", "or", "not") and words[1].can("adjective", "degree"):
            self.text[-1] += "," if words[0].key == "not" else ""
            self.text.append(words.take().show())
            require(self.adjective_is_next())
            self.adjectives()
        elif words[0].can("adjective") and not words[0].can("adverb") and self.adjective_is_next():
            self.text[-1] += ","
            self.adjectives()
        elif adjective.can("takes_infinitive") and words[0].can("verb"):
            require(not words[0].can("stative") or words[0].key == "see" or not self._agent)
            self._chain(adjective)
        else:
            self.linked(adjective)

    def linked(self, word: Word) -> None:
        """A noun that the word governs through a preposition: "allergic to eggs"."""
        if (link := link_after(word.key)) and starts_noun(self._words):
            noun = take_noun(self._words)
            require(word.key != "pain" or noun.head.can("body"))
            self.text += [link, noun.show("object" if link in ("for", "in") else "kind")]
        self.extras()

    def extras(self) -> None:
        """Prepositional phrases and adverbs, to the end of the clause."""
        words = self._words
        while words:
            word = words[0]
            if word.can("preposition") and words[1].can("verb") and not self._noun_is_at(1):
                self.text.append(words.take().show())
                verb = words.take()
                self.text.append(verb.inflected("VB" if word.key == "to" else "VBG"))
                self.after_verb(verb)
            elif word.can("preposition") and starts_noun(words.after(1)):
                self.text.append(words.take().show())
                noun = take_noun(words)
                known = word.can("place") or word.key in ("to", "at", "from", "under", "near")
                use: Use = "known" if known or noun.head.can("person") else "object"
                is_bedtime = noun.head.key == "bed" and word.key in ("in", "to", "before", "for")
                self._noun(noun, "bare" if is_bedtime else use)
            elif word.can("number") and words[1].can("period"):
                self.text.append(take_noun(words).show("bare"))
            elif word.can("adverb", "place") or (word.can("degree") and words[1].can("adverb")):
                self.text.append(show_alone(words.take()))
            else:
                require(word.can("preposition") and len(words) == 1)
                self.text.append(words.take().show())
                self.stranded = True
        require(not self._topic)

    def _noun_is_at(self, at: int) -> bool:
        """Whether a word that could be a verb is a noun here: NEED HELP, but not HELP YOU."""
        word, rest = self._words[at], self._words.after(at + 1)
        takes_object = starts_noun(rest) and not rest[0].can("adverb")
        if word.can("person_object"):
            takes_object = takes_object and rest[0].can("pronoun", "possessive", "person")
        return word.can("noun") and not (takes_object and word.can("transitive"))

    def _verb_is_next(self, verb: Word) -> bool:
        word = self._words[0]
        if not word.can("verb") or (word.can("adjective") and self._words[1].can("noun", "body")):
            return word.key == "open" or (word.key == "clean" and self._words[1].can("definite"))
        if verb.key in ("have", "make"):
            return not word.can("noun", "adjective") and not word.can("stative")
        is_activity = word.key in ("work", "rest", "walk", "sign", "practice", "visit", "change")
        wants_thing = verb.key in ("want", "need", "like", "love", "hate", "prefer", "forget")
        return not (wants_thing and self._noun_is_at(0) and not is_activity and not self._topic)

    def _chain(self, governor: Word) -> None:
        verb = self._words.take()
        if governor.can("takes_ing"):
            # "STOP HELP ME" is as likely to be two pleas.
            require(self._agent or verb.key not in ("help", "call"))
            require(not verb.can("stative") or verb.key == "hurt")
            self.text.append(verb.inflected("VBG"))
        else:
            require(verb.key not in ("want", "need") and verb.key != governor.key)
            self.text.append(verb.show() if governor.can("takes_bare") else f"to {verb.show()}")
        self.after_verb(verb)

    def _objects(self, verb: Word) -> None:
        words = self._words
        for _ in range(2 if verb.can("two_objects") else 1):
            is_adverb = words[0].can("adverb", "place") and not words[1].can("noun")
            is_duration = words[0].can("number") and words[1].can("period") and verb.key != "have"
            if not starts_noun(words) or (is_adverb and not words[0].can("standalone")):
                return
            if (is_adverb or is_duration) and verb.can("intransitive"):
                return
            if self.objects and (not self.objects[0].is_animate or words[0].can("pronoun")):
                return
            if self.objects and words[0].can("verb") and not self._noun_is_at(0):
                return
            if self._topic and not (verb.can("two_objects") and words[0].can("pronoun")):
                return
            owned = (
                words[0].can("pronoun") and words[1].key == "name" and not verb.can("two_objects")
            )
            # In GIVE MOTHER MONEY, the money is not yet hers.
            receives = verb.can("two_objects") and not self.objects
            noun = take_noun(words, owned=owned, owners=not receives)
            self._object(verb, self._with_trailers(noun, verb))

    def _with_trailers(self, noun: Noun, verb: Word) -> Noun:
        """ASL often puts a noun's adjective or number after it."""
        words, head = self._words, noun.head
        if not head.can("noun") or head.can("name") or words[1].can("noun"):
            return noun
        if words[0].can("quality") and verb.key in _INTRODUCING:
            if not head.can("definite", "body") and not noun.determiners:
                return replace(noun, modifiers=(words.take(), *noun.modifiers))
        elif not noun.determiners:
            # Only people and pets: PILL 8 may be a time or a strength.
            counted = words[0].can("number") and noun.is_animate and verb.key == "have"
            if counted or words[0].key in ("none", "many"):
                return replace(noun, determiners=(words.take(),))
        return replace(noun, label=(*noun.label, *words.take_all("number")))

    def _object(self, verb: Word, noun: Noun) -> None:
        head = noun.head
        # The same pronoun again starts a new clause.
        require(not noun.pronoun or noun.pronoun != self._agent or noun.pronoun in ("he", "she"))
        require(noun.is_animate or head.can("standalone") or not verb.can("person_object"))
        require((verb.key, head.key) != ("eat", "drink"))
        use: Use = "object" if verb.key in _INTRODUCING else "known"
        if verb.can("motion") and (head.can("destination", "name") or head.key == "home"):
            self.text += [] if head.key == "home" else ["to"]
            use = "bare" if head.key in ("bed", "therapy") else "known"
        elif not verb.can("transitive"):
            link = link_after(verb.key)
            require(
                link and (link not in ("in", "at", "on") or head.can("name") or not noun.is_animate)
            )
            if (
                head.can("destination")
                and verb.key in ("wait", "sit", "stay")
                and not noun.is_animate
            ):
                link = "in" if head.key in ("bed", "room", "kitchen", "bathroom") else "at"
            self.text.append(link)
            use = "object" if verb.key in ("live", "work") else "known"
        elif (verb.key, head.key) in _UNMARKED:
            use = "bare"
        elif verb.key in ("have", "buy"):
            use = "new"
        elif verb.key in _LIKING or head.key == "caption":
            use = "known" if head.can("person") and head.key not in ("baby", "child") else "kind"
        elif head.can("person") and verb.key not in ("need", "want", "have", "get", "find"):
            use = "known"
        elif head.can("mass", "plural", "condition") or head.key in ("ambulance", "taxi"):
            use = "object"
        self.objects.append(noun)
        self._noun(noun, use)

    def _noun(self, noun: Noun, use: Use) -> None:
        """A noun with whatever is listed after it, or set against it by NOT."""
        words = self._words
        self.text.append(noun.show(use))
        if words[0].key in ("and", "or", "not") and starts_noun(words.after(1)):
            require(not words[1].can("verb") or self._noun_is_at(1))
            if words[0].key == "not":
                self.text[-1] += ","
            self.text.append(words.take().show())
            self._noun(take_noun(words), use)
        elif noun.head.can("condition"):
            self.linked(noun.head)

    def _verb_after_object(self, verb: Word, noun: Noun) -> None:
        """WANT YOU COME, HELP ME STAND, GO STORE BUY MILK, NEED HELP STAND."""
        if noun.is_animate and not verb.can("motion"):
            require(verb.can("takes_to", "takes_bare") and verb.key not in ("have", "forget"))
            self._agent = subject_form(noun.head)
        else:
            require(verb.can("motion") or noun.head.key in _PURPOSES)
        self._chain(verb)
