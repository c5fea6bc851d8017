"""Writes an alphabet's model card from measurements of the finished pack."""

from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path

from handsay_training.alphabets.evaluation import AlphabetEvaluation, Answer, accuracy

NOTHING = "none"


def _table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join(f"| {' | '.join(map(str, line))} |" for line in lines)


def _groups(answers: Sequence[Answer]) -> str:
    sources = sorted({answer.source for answer in answers})
    groups = {f"Source `{s}`": [a for a in answers if a.source == s] for s in sources}
    groups["Marked sure"] = [answer for answer in answers if answer.sure]
    groups["Marked doubtful, or not read"] = [answer for answer in answers if not answer.sure]
    rows = [
        (name, len(group), f"{sum(a.right for a in group) / len(group):.1%}")
        for name, group in groups.items()
        if group
    ]
    return _table(["", "Stills", "Right"], rows)


def _confusions(answers: Sequence[Answer]) -> str:
    counts = Counter((answer.truth, answer.text or NOTHING) for answer in answers)
    shown = sorted({truth for truth, _ in counts})
    read = shown + sorted({text for _, text in counts} - set(shown))
    rows = [[f"**{truth}**", *(counts[truth, text] or "" for text in read)] for truth in shown]
    return _table(["", *read], rows)


def model_card(language: str, packs: Path) -> str:
    evaluation = AlphabetEvaluation(language, packs)
    recipe, answers = evaluation.recipe, evaluation.stills
    limits, credits = (
        "\n".join(f"- {line}" for line in part) for part in (recipe.limits, recipe.credits)
    )
    return f"""# alphabet-{language}: {recipe.title}

Reads {recipe.letters}{recipe.digits} from one hand's landmarks, left or right.

| File | Holds |
| --- | --- |
| `shapes.tflite` | An int8 classifier of one still hand, with a "no letter" answer |
| `rhythm.tflite` | An int8 network that tells when a letter is held; trained on synthesised data |
| `words.npz` | A lexicon and a character model |
| `poses.npz` | An average hand for each symbol |

## Accuracy

**{accuracy(answers):.1%}** of the stills in `{recipe.dev_stills}` are read right, as the mean of
its sources. Each is read as a photo, by the int8 model, among all the symbols. None of these
people is in the training data.

{_groups(answers)}

Rows are what was signed; columns are what was read.

{_confusions(answers)}

## Limits

{limits}

## Terms and credit

Apache-2.0. No non-commercial data was used.

{credits}
"""
