"""What an own pack is and how it did. It is printed, and kept in the pack as its card."""

from collections import Counter
from collections.abc import Mapping, Sequence

from handsay.packs import Pack
from handsay_training.corpus import Clip
from handsay_training.own.holdout import Answer, HeldOut

WEAKEST = 15
"""So many labels are listed with their mistakes."""


def model_card(
    pack: Pack, base: Pack, clips: Sequence[Clip], shown: Mapping[str, str], held: HeldOut
) -> str:
    lines = [
        f"# {pack.name} {pack.version}",
        "",
        f"Trained on {len(clips)} examples of {len(shown)} labels.",
        f"It is built on {base.name} {base.version}, and keeps its terms: {pack.licence}.",
    ]
    lines += [
        f"{label} joins its synonym {name}, and is shown as {name}."
        for label, name in shown.items()
        if label != name
    ]
    if untested := sorted(set(shown.values()) - {answer.label for answer in held.new}):
        more = "a second person" if held.by_person else "a second example"
        lines.append(f"Not tested, for want of {more}: {', '.join(untested)}.")
    return "\n".join([*lines, *_accuracy(held), *_mistakes(held.new)]) + "\n"


def _accuracy(held: HeldOut) -> list[str]:
    if not held.new:
        return []
    method = (
        "Each person's examples were read by a pack trained without that person."
        if held.by_person
        else "Each example was read by a pack trained without it, but perhaps on the same person,\n"
        "which flatters. For a fair test, file the examples as LABEL/PERSON/FILE."
    )
    rows = [
        f"| {title:<12} | {_share([a.right for a in answers]):>6} "
        f"| {_share([a.sure and a.right for a in answers]):>14} "
        f"| {_share([a.sure and not a.right for a in answers]):>14} |"
        for title, answers in (("New pack", held.new), ("Current pack", held.current))
    ]
    return [
        "",
        f"## Held-out accuracy, on {len(held.new)} examples",
        "",
        "|              |  Right | Sure and right | Sure and wrong |",
        "|--------------|-------:|---------------:|---------------:|",
        *rows,
        "",
        method,
    ]


def _mistakes(answers: Sequence[Answer]) -> list[str]:
    tested = Counter(answer.label for answer in answers)
    wrong: dict[str, Counter[str]] = {}
    for answer in answers:
        if not answer.right:
            wrong.setdefault(answer.label, Counter())[answer.read or "nothing"] += 1
    weakest = sorted(wrong, key=lambda label: -wrong[label].total() / tested[label])[:WEAKEST]
    lines = [
        f"- {label}: {tested[label] - wrong[label].total()} of {tested[label]} right. Read as "
        + ", ".join(f"{read} ({count})" for read, count in wrong[label].most_common(3))
        for label in weakest
    ]
    return ["", "## Weakest labels", "", *lines] if lines else []


def _share(marks: Sequence[bool]) -> str:
    return f"{sum(marks) / len(marks):.1%}"
