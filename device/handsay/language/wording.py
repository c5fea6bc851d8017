"""A parsed clause in English: agreement, tense, "do", "be", negation and inversion."""

from handsay.language.clause import Clause
from handsay.language.dictionary import Tag
from handsay.language.lexicon import inflect
from handsay.language.words import DOUBT, MAYBE_NOT, is_shaken

_BE = {"i": ("am", "was"), "singular": ("is", "was"), "plural": ("are", "were")}
_CONTRACTIONS = {"can": "can't", "will": "won't"} | {
    verb: verb + "n't" for verb in ("do", "does", "did", "have", "has", "had", "should", "could")
}
_PAST_MODALS = {"can": "could", "cannot": "couldn't", "can't": "couldn't"}


def word_clause(clause: Clause, *, asked: bool = False, embedded: bool = False) -> str:
    """`asked` makes a yes-no question; `embedded` keeps a wh-clause in a statement's order."""
    inverted = (
        bool(clause.subject) and not embedded and (asked or bool(clause.wh) or clause.modal_first)
    )
    helper, predicate = _verb_group(clause, inverted)
    negation, rest = clause.negation, clause.rest
    after_helper = [word.show() for word in clause.adverbs]
    if negation and negation.key == "never":
        after_helper.insert(0, negation.show())
    elif negation:
        if helper in _CONTRACTIONS and negation.sure:
            helper = _CONTRACTIONS[helper]
        else:
            after_helper.insert(
                0, negation.show("not" if helper or negation.key != "not" else None)
            )
        if negation.key == "not yet":
            at = len(rest) - any(part.startswith(",") for part in rest[-1:])
            rest = [*rest[:at], "yet", *rest[at:]]
    elif is_shaken(clause.words):
        after_helper.insert(0, MAYBE_NOT)
    subject = [clause.subject, *(word.show() for word in clause.before_negation)]
    core = [helper, *subject] if inverted else [*subject, helper]
    parts = [*clause.opening, clause.wh, *core, *after_helper, *predicate, *rest]
    return " ".join(part for part in parts if part).replace(" , ", ", ")


def _verb_group(clause: Clause, inverted: bool) -> tuple[str, list[str]]:
    """The helping verb, which is what inverts and takes "not", and the verbs after it."""
    verb, modal, person = clause.verb, clause.modal, clause.person
    past = clause.tense == "past"
    negation = clause.negation.key if clause.negation else ""
    negated = negation not in ("", "never") or is_shaken(clause.words)

    def form(tag: Tag) -> list[str]:
        return [verb.inflected(tag)] if verb else ["be"] if tag == "VB" and person else []

    def agreeing(helper: str) -> str:
        if helper == "be":
            return _BE[person or "plural"][past]
        return inflect(helper, "VBD" if past else "VBZ" if person == "singular" else "VB")

    if modal:
        shown = _PAST_MODALS.get(modal.key) if past else None
        return modal.show(shown or modal.key.replace("cannot", "can't")), form("VB")
    if not person:
        return _subjectless(clause, negated)
    is_timeless = verb and verb.can("stative") and verb.key not in ("see", "feel", "miss")
    if clause.tense == "future" and not is_timeless and (verb or not _is_schedule(clause)):
        return "will", form("VB")
    if not verb:
        return agreeing("be"), []
    if not verb.spelled:
        hides_tense = clause.finished and not past and inflect(verb.key, "VBD") == verb.key
        if negation == "not yet" or hides_tense or (clause.finished and negated and not past):
            return agreeing("have"), form("VBN")
        if _is_under_way(clause):
            return agreeing("be"), form("VBG")
    past = past or clause.finished or _is_over(clause)
    if negated or inverted:
        return agreeing("do"), form("VB")
    return "", form("VBD" if past else "VBZ" if person == "singular" else "VB")


def _subjectless(clause: Clause, negated: bool) -> tuple[str, list[str]]:
    """NOT BREATHE must not become the command "Don't breathe"."""
    verb, negation = clause.verb, clause.negation
    if not verb:
        return "", []
    is_command = "please" in clause.opening or (negation and negation.text == "don't")
    if negation and negation.key != "not yet" and negated:
        if is_command or verb.can("stative") or verb.key == "worry":
            return "did" if clause.tense == "past" else "do", [verb.show()]
        return "", [verb.inflected("VBG" if verb.can("ongoing") else "VB")]
    if negation and negation.key == "not yet":
        return "", [verb.inflected("VBN")]
    return "", [verb.inflected("VBD" if clause.finished or clause.tense == "past" else "VB")]


def _is_schedule(clause: Clause) -> bool:
    """APPOINTMENT TOMORROW "is", where SHE HOME TOMORROW "will be"."""
    return not any(word.can("adjective", "place", "person") for word in clause.words)


def _is_habit(clause: Clause) -> bool:
    return any(word.can("habit") for word in clause.words)


def _is_under_way(clause: Clause) -> bool:
    verb = clause.verb
    if not verb or clause.tense != "present" or clause.finished or _is_habit(clause):
        return False
    keys = {word.key for word in clause.words}
    if "please" in keys or keys & {"when", "how", "what time"}:
        return False
    # YOU WAIT and YOU COME are as likely to be requests.
    if clause.subject.removesuffix(DOUBT) == "you" and not clause.wh:
        return False
    return verb.can("ongoing") or ("now" in keys and not verb.can("stative", "completed"))


def _is_over(clause: Clause) -> bool:
    return bool(clause.verb and clause.verb.can("completed")) and not _is_habit(clause)
