"""Words left in the order they were signed."""

from collections.abc import Sequence

from handsay.language.cursor import Cursor
from handsay.language.nouns import Noun, is_several
from handsay.language.words import MAYBE_NOT, Word, is_shaken


def in_order(words: Sequence[Word]) -> str:
    """The words untouched."""
    return _with_shake(words, [word.show() for word in words])


def in_signed_order(words: Sequence[Word]) -> str:
    """The words with no grammar added, but for "I" and the plural after a number."""
    run = Cursor(words)
    if len(run) == 2 and run[0].can("noun") and run[1].key == "none":
        return Noun(run[0], (run[1],)).show("bare")
    shown = [word.show() for word in words]
    for at, word in enumerate(words):
        before, after = run.before(at), run[at + 1]
        is_subject = not before.can("verb", "preposition", "pronoun") and after.can(
            "verb",
            "auxiliary",
            "inflected",
            "modal",
            "negation",
            "adjective",
            "unread",
            "before_verb",
        )
        if word.key == "me" and is_subject:
            shown[at] = word.show("I")
        elif (
            is_several(before)
            and word.can("count")
            and not (word.can("verb") or after.can("noun", "unread"))
        ):
            shown[at] = word.inflected("NNS")
    return _with_shake(words, shown)


def _with_shake(words: Sequence[Word], shown: list[str]) -> str:
    return " ".join([*shown, MAYBE_NOT] if is_shaken(words) else shown)
