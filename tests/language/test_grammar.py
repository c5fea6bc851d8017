import re
from pathlib import Path

import pytest

from handsay.language.sentence import compose_glosses

HERE = Path(__file__).parent
EXAMPLES = [
    line.split(" -> ")
    for line in (HERE / "examples.txt").read_text("utf-8").splitlines()
    if line and not line.startswith("#")
]


@pytest.mark.parametrize(("glosses", "english"), EXAMPLES, ids=[pair[0] for pair in EXAMPLES])
def test_glosses_read_as_english(glosses, english):
    assert compose_glosses(glosses.split()) == english


def test_the_manual_shows_what_is_composed():
    manual = (HERE.parents[1] / "docs/english.md").read_text("utf-8")
    rows = re.findall(r"\| `([^`]+)` \| ([^|]+) \|$", manual, re.MULTILINE)
    assert len(rows) > 15
    assert [(glosses, compose_glosses([glosses])) for glosses, _ in rows] == rows


@pytest.mark.parametrize(
    "glosses",
    [
        ["ME", "DON'T", "WANT", "ICE", "CREAM"],
        ["me", "don’t want", "Ice Cream"],
        ["ME", "DON'T-WANT", "ICE-CREAM"],
        ["ME", "DONT_WANT", "ICE_CREAM"],
        ["  me\tdon't  want ice cream\r\n"],
    ],
)
def test_a_gloss_may_be_typed_in_any_usual_way(glosses):
    assert compose_glosses(glosses) == "I don't want ice cream."


@pytest.mark.parametrize("glosses", [[], [""], [" \n"], ["."]])
def test_no_glosses_give_no_text(glosses):
    assert compose_glosses(glosses) == ""


def test_a_long_message_keeps_every_clause():
    assert compose_glosses(["ME HUNGRY YOU NOT TIRED"] * 100) == " ".join(
        ["I am hungry. You are not tired."] * 100
    )
