"""What a word can do in a sentence, and how it is spelled when it does."""

import re
import tomllib
from functools import cache, lru_cache
from importlib.resources import files
from typing import Any, Literal

from handsay.language.dictionary import CACHED_WORDS, Tag, forms_of, origins_of

# lexicon.toml lists the words of each role. Those on the last line are worked out, not listed.
Role = Literal[
    "pronoun", "possessive", "determiner", "plural_determiner", "standalone", "number", "wh",
    "negation", "modal", "auxiliary", "preposition", "conjunction", "coordinator", "greeting",
    "opener", "before_verb", "adverb", "habit", "degree", "place",
    "time", "past", "future", "day", "day_part", "period",
    "count", "mass", "portion", "plural", "definite", "bare", "kin", "body",
    "person", "animal", "destination", "condition", "numbered", "valued", "compound_head",
    "transitive", "intransitive", "two_objects", "person_object", "stative", "ongoing", "completed",
    "motion", "takes_to", "takes_ing", "takes_bare", "takes_adjective", "takes_clause", "takes_wh",
    "takes_result", "inanimate", "impersonal", "participle",
    "adjective", "quality", "takes_infinitive", "upper_case", "capitalised", "first_name",
    "noun", "verb", "name", "phrase", "inflected", "unread", "punctuation",
]  # fmt: skip

NAME: frozenset[Role] = frozenset({"noun", "name", "bare", "person"})
LONGEST_ENTRY_WORDS = 3

_NOUNS = {"count", "mass", "plural", "definite", "bare", "kin", "body", "person", "valued"}
_TAKES_AN = re.compile(r"(?!uni|us[eu]|uti|eu|one|once)[aeiou]|hour|honest|honor|heir|x-")


def is_listed(word: str) -> bool:
    return word in _listed()


@lru_cache(CACHED_WORDS)
def roles_of(word: str) -> frozenset[Role]:
    """A word that is in neither the lexicon nor the dictionary is a name."""
    roles = _listed().get(word) or _guess(word)
    if roles <= {"first_name"}:
        return NAME
    implied: dict[Role, object] = {
        "noun": roles & _NOUNS and "standalone" not in roles,
        "verb": roles & {"transitive", "intransitive"},
        "person": "kin" in roles,
    }
    return frozenset(roles | {role for role, holds in implied.items() if holds})


def inflect(lemma: str, tag: Tag) -> str:
    """A form of a word, or the word itself where none is known."""
    if " " in lemma:
        words = lemma.split()
        head = -1 if tag == "NNS" else 0
        words[head] = inflect(words[head], tag)
        return " ".join(words)
    return str(_lexicon()["forms"].get(lemma, {}).get(tag) or forms_of(lemma).get(tag, [lemma])[0])


def link_after(word: str) -> str:
    """The preposition between this word and a noun ("for" after "wait"), or nothing."""
    return str(_lexicon()["links"].get(word, ""))


def indefinite_article(before: str) -> str:
    return "an" if _TAKES_AN.match(before.lower()) else "a"


def _guess(word: str) -> set[Role]:
    forms = forms_of(word)
    roles: set[Role] = set()
    if "NN" in forms:
        # The dictionary lists an uncountable noun among its own plurals.
        roles.add("mass" if word in forms.get("NNS", [word]) else "count")
    if "VB" in forms:
        roles |= {"transitive", "intransitive"}
    if "JJ" in forms:
        roles.add("adjective")
    elif "RB" in forms:
        roles.add("adverb")
    origins = origins_of(word)
    tags = {tag for _, tag in origins}
    if tags & {"VBG", "JJR", "JJS"}:
        roles.add("adjective")
    if any(tag == "NNS" and lemma != word and _is_noun(lemma) for lemma, tag in origins):
        roles.add("plural")
    return roles or ({"inflected"} if origins else roles)


def _is_noun(lemma: str) -> bool:
    return not is_listed(lemma) or "noun" in roles_of(lemma)


@cache
def _listed() -> dict[str, set[Role]]:
    listed: dict[str, set[Role]] = {}
    for role, words in _lexicon()["roles"].items():
        for word in words.split():
            listed.setdefault(word.replace("_", " "), set()).add(role)
    return listed


@cache
def _lexicon() -> dict[str, Any]:
    return tomllib.loads(files("handsay.language").joinpath("lexicon.toml").read_text("utf-8"))
