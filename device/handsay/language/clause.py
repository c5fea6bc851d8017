"""One clause's words, sorted into their grammatical places."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from handsay.language.nouns import Person
from handsay.language.times import Tense
from handsay.language.words import NOTHING, Word

NEGATORS = ("not", "never", "not yet", "no")
"""The words that can negate a verb."""


@dataclass
class Clause:
    words: Sequence[Word]
    opening: list[str] = field(default_factory=list)
    wh: str = ""
    wh_is_subject: bool = False
    subject: str = ""
    person: Person | None = None
    """None for a command or a fragment."""
    before_negation: list[Word] = field(default_factory=list)
    """STILL NOT and NOT ALWAYS mean something else in the other order."""
    modal: Word | None = None
    modal_first: bool = False
    negation: Word | None = None
    adverbs: list[Word] = field(default_factory=list)
    """Those that go before the verb."""
    verb: Word | None = None
    """None where English needs "to be"."""
    finished: bool = False
    tense: Tense = "present"
    rest: list[str] = field(default_factory=list)
    open_verb: Word = NOTHING
    """The last verb, if a whole clause could follow as its object."""
    unusual: int = 0
    """How many less likely choices this reading took."""
