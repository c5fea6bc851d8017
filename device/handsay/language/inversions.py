"""Short ASL patterns whose English order is different and not in doubt."""

from handsay.language.cursor import Cursor
from handsay.language.words import Word


def uninvert(words: Cursor, *, has_modal: bool) -> list[Word]:
    """The subject and predicate in English order, or as they are."""
    signed = words.words
    if words[0].key == "name" and words[1].can("pronoun"):  # NAME YOU
        return [signed[1], signed[0], *signed[2:]]
    wish = 0
    if words[-1].key in ("want", "need"):
        wish = 2 if words[-2].key == "not" else 1
    last = len(signed) - wish - 1
    if wish and words[0].can("pronoun") and _is_action(signed[1 : last + 1]):  # ME GO HOME WANT
        return [signed[0], *signed[-wish:], *signed[1:-wish]]
    if last < 1 or words[last].key not in ("me", "i"):
        return signed
    before = signed[:last]
    # HELP ME and LEAVE ME have an object, where SLEEP ME CANNOT and EAT ME WANT have a subject.
    needs_no_object = words[0].key == "eat" or not words[0].can("transitive", "noun")
    is_wished = (wish or has_modal) and needs_no_object and _is_action(before)
    is_described = (  # NOT HUNGRY ME
        not wish
        and before[-1].can("adjective")
        and not before[-1].can("verb", "adverb", "greeting")
        and all(word.can("degree") or word.key == "not" for word in before[:-1])
    )
    return signed[last:] + before if is_wished or is_described else signed


def _is_action(words: list[Word]) -> bool:
    """A verb and what follows it, with no sign of a second clause."""
    return (
        bool(words)
        and words[0].can("verb")
        and not words[0].can("stative", "takes_clause")
        and not any(word.can("pronoun", "negation", "conjunction") for word in words)
        and not words[-1].can("preposition")
    )
