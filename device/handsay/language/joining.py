"""Which parts of a message share a sentence, and the punctuation between them."""

from collections.abc import Sequence

from handsay.language.division import Part

STOPS = (".", "?", "!")


def group_sentences(parts: Sequence[Part]) -> list[list[Part]]:
    sentences: list[list[Part]] = []
    for part in parts:
        if not sentences or separator(sentences[-1], part) is None:
            sentences.append([])
        sentences[-1].append(part)
    return sentences


def separator(sentence: Sequence[Part], part: Part) -> str | None:
    """What goes between a sentence and its next part; None if the part starts a new sentence."""
    last = sentence[-1]
    first_word, last_word = part.words[0], last.words[-1]
    if last.kind == "punctuation":
        return None if last_word.key in STOPS else " "
    if part.kind == "punctuation":
        return ""
    if last.kind == "joint" or embeds(last, part):
        return " "
    if part.kind == "joint":
        if last.kind == "greeting" or first_word.key in ("but", "so"):
            return ", "
        return None if last.clause and last.clause.wh and first_word.key == "if" else " "
    if first_word.can("unread") or last_word.can("unread"):
        return " "
    if last.kind == "greeting":
        if first_word.can("preposition") or (last_word.key == "please" and part.kind == "signed"):
            return " "
        return ", "
    if part.kind == "greeting":
        return ", " if last.kind == "signed" or first_word.key == "please" else None
    if (part.kind == "phrase" and _is_partial(last)) or (
        last.kind == "phrase" and _is_partial(part)
    ):
        return " "
    if last.kind == "signed":
        if part.kind == "signed":
            return " "
        if len(last.words) == 1:
            return ", "
    # AFTER LUNCH / ME SLEEP
    if len(sentence) == 1 and last.words[0].can("preposition") and part.clause:
        return ", "
    # IF YOU TIRED / YOU REST
    opens = len(sentence) == 2 or (len(sentence) > 2 and sentence[-3].kind in ("greeting", "joint"))
    return ", " if opens and subordinates(sentence[-2]) else None


def _is_partial(part: Part) -> bool:
    """Whether it may be about the taught phrase beside it: NOT, NOW, ME DON'T WANT."""
    clause = part.clause
    if not clause:
        return part.kind == "signed"
    return not clause.rest and (not clause.verb or clause.open_verb.can("takes_to", "takes_ing"))


def subordinates(part: Part) -> bool:
    return part.kind == "joint" and not part.words[0].can("coordinator")


def embeds(outer: Part, inner: Part) -> bool:
    """ME THINK / SHE SICK, ME NOT KNOW / WHERE BATHROOM."""
    if not outer.clause:
        return False
    verb = outer.clause.open_verb
    if inner.words[0].can("wh") or (inner.clause and inner.clause.wh):
        return verb.can("takes_wh")
    has_subject = bool(inner.clause and inner.clause.subject and not inner.clause.modal_first)
    return (
        verb.can("takes_clause")
        and has_subject
        and not (verb.key == "know" and outer.clause.negation)
    )
