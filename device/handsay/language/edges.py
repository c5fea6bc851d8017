"""The two ends of a clause, where ASL puts times, wh-words, negation, modals and FINISH."""

from collections.abc import Sequence

from handsay.language.clause import NEGATORS, Clause
from handsay.language.cursor import Cursor, require
from handsay.language.inversions import uninvert
from handsay.language.lexicon import Role
from handsay.language.nouns import subject_form
from handsay.language.times import LONGEST_TIME_WORDS, time_phrase
from handsay.language.words import NOTHING, Word


class Edges:
    """Takes these off the words and notes them, leaving the subject and predicate."""

    def __init__(self, words: Sequence[Word]) -> None:
        self.words = Cursor(words)
        self.clause = Clause(words)
        self.polite = any(word.key == "please" for word in words)
        self.closing: list[str] = []
        """What ends the English clause."""
        self.times: list[Word] = []
        self.wh = NOTHING
        self.wh_last = False
        self.finish: Word | None = None
        if not self._describes_day():
            self._opening()
            self._closing()
        signed = self.words.words
        self.words = Cursor(uninvert(self.words, has_modal=bool(self.clause.modal)))
        self.clause.unusual += 2 * (self.words.words != signed)

    def _opening(self) -> None:
        words, clause = self.words, self.clause
        while len(words) > 1:
            if words[0].key == "please" or (words[0].can("opener") and not words[1].can("noun")):
                clause.opening.append(words.take().show())
            elif time := self.take_time(at_end=False):
                clause.opening.append(time + ("," if time == "before" else ""))
            else:
                break
        if words[0].can("wh"):
            self._wh(words.take())
        elif words[0].key == "you" and words[1].can("wh") and words[2].can("verb", "adjective"):
            require(words[1].key != "who" and words[2].key not in ("happen", "wrong"))
            self._wh(words.take(1))
        if words[0].can("modal") and words[1].can("pronoun") and words[2].can("verb", "greeting"):
            require(words[0].key != "must" and not words[0].can("negation"))
            clause.modal, clause.modal_first = words.take(), True

    def _describes_day(self) -> bool:
        """TODAY MONDAY, TOMORROW MY BIRTHDAY."""
        words = self.words
        is_day = words[0].key in ("today", "tomorrow", "yesterday")
        is_birthday = len(words) == 3 and words[1].can("possessive") and words[2].key == "birthday"
        return is_day and (is_birthday or (len(words) == 2 and words[1].can("day")))

    def take_time(self, *, at_end: bool) -> str:
        words = self.words
        for size in range(min(LONGEST_TIME_WORDS, len(words) - 1), 0, -1):
            span = slice(-size, None) if at_end else slice(size)
            run, neighbour = words.words[span], words[-size - 1] if at_end else words[size]
            is_bound = _belongs_to(neighbour, run[0]) if at_end else _governs(run[-1], neighbour)
            if not is_bound and (phrase := time_phrase(run)):
                del words.words[span]
                self.times += run
                return phrase
        return ""

    def _wh(self, wh: Word) -> None:
        """A wh-word with what belongs to it: HOW OLD, WHICH ROOM, HOW MANY CHILD."""
        words = self.words
        self.wh, parts = wh, [wh.show()]
        if wh.key == "how" and words[0].can("adjective", "habit") and len(words) > 1:
            parts.append(words.take().show())
        elif wh.key in ("how many", "how much", "which", "whose", "what") and words[0].can("noun"):
            asks_kind = wh.key != "what" or (words[1].can("pronoun") and len(words) > 2)
            if asks_kind and not (words[0].can("verb") and len(words) == 1):
                noun = words.take()
                counted = wh.key == "how many" and noun.can("count", "kin", "person")
                parts.append(noun.inflected("NNS") if counted else noun.show())
        self.clause.wh = " ".join(parts)

    def _closing(self) -> None:
        words, clause = self.words, self.clause
        while len(words) > 1:
            word, before = words[-1], words[-2]
            follows_predicate = any(w.can("verb", "adjective", "place") for w in words.words[:-1])
            if word.key == "please":
                self.closing.insert(0, ", " + words.take(-1).show())
            elif word.can("wh"):
                self._last_wh(words.take(-1))
            elif time := self.take_time(at_end=True):
                self.closing.insert(0, time)
            elif word.key in NEGATORS and not clause.negation:
                require(not any(other.can("negation") for other in words.words[:-1]))
                clause.negation = words.take(-1)
            elif word.can("modal") and follows_predicate and not clause.modal:
                clause.modal = words.take(-1)
            elif word.key == "finish" and self._can_finish(before):
                self.finish = words.take(-1)
            elif self._is_copy(word, before):
                words.take(-1)
            else:
                return
            clause.unusual += 1

    def _last_wh(self, wh: Word) -> None:
        words = self.words
        if self.wh.key:
            require(wh == self.wh and wh.sure and not wh.spelled)
            return
        self.wh, self.wh_last, self.clause.wh = wh, True, wh.show()
        is_counted = len(words) > 2 and words[-1].can("noun") and not words[-1].can("verb")
        if wh.key == "how" and words[-1].key in ("old", "long", "far", "tall", "big", "often"):
            self.clause.wh += " " + words.take(-1).show()
        elif wh.key in ("how many", "how much") and is_counted:
            words.words.insert(0, words.take(-1))
            self._wh(wh)

    def _can_finish(self, before: Word) -> bool:
        verbs = [word for word in self.words.words[:-1] if word.can("verb")]
        is_verb = any(not word.can("noun") for word in verbs) or self.words[0].can("pronoun")
        return bool(verbs) and is_verb and not before.can("takes_to", "modal", "negation")

    def _is_copy(self, word: Word, before: Word) -> bool:
        """A subject pronoun signed again at the end, as in ME HUNGRY ME."""
        return (
            subject_form(word) in ("I", "you", "we")
            and subject_form(word) == subject_form(self.words[0])
            and word.sure
            and not word.spelled
            and not before.can("transitive", "preposition", "pronoun", "conjunction")
            and not any(other.can("pronoun", "person") for other in self.words.words[1:-2])
        )


def _belongs_to(before: Word, time: Word) -> bool:
    """FOR MONDAY, MY MORNING, NICE NIGHT."""
    owners: tuple[Role, ...] = (
        "preposition",
        "determiner",
        "possessive",
        "number",
        "quality",
        "takes_infinitive",
    )
    return before.can(*owners) and time.can("day", "day_part", "period")


def _governs(time: Word, after: Word) -> bool:
    """BEFORE DINNER."""
    return time.can("preposition") and not after.can("pronoun")
