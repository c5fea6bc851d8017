"""How often people say each sign, estimated from written English."""

import csv
import re
from collections import Counter
from collections.abc import Sequence

import numpy as np

from handsay.landmarks import Floats
from handsay_training.corpus import datasets

FLATTENING, FLUENT_FLATTENING = 0.5, 0.8
"""Counts are raised to these powers: English is only a rough guide to what is signed."""
BOOK_SHARE = 0.25
"""The rest comes from messages written for a communication aid, which are nearer our use."""
RAREST, COMMONEST = 1e-5, 2e-3
"""Shares of all words. The ceiling keeps TO and AND, which ASL mostly omits, from the top."""
ENGLISH_FOR = {
    "ME": ["I"],
    "SHE": ["HE", "HIM", "HER"],
    "CANNOT": ["CAN'T"],
    "THANK YOU": ["THANKS"],
    "NOT": ["DON'T"],
    "HELLO": ["HI"],
    "OK": ["OKAY"],
}
NEEDS = [
    "AGAIN", "ANGRY", "BAD", "BATH", "BED", "BLANKET", "COFFEE", "COLD", "DIZZY", "DOCTOR",
    "DRINK", "EAT", "FINE", "FINISH", "GOOD", "HAPPY", "HEADACHE", "HELLO", "HELP", "HOME", "HOT",
    "HUNGRY", "MEDICINE", "MILK", "MORE", "NEED", "NO", "NURSE", "OK", "PAIN", "PILLOW", "PLEASE",
    "SAD", "SCARED", "SHOWER", "SICK", "SLEEP", "SORRY", "STOP", "TEA", "THANK YOU", "THIRSTY",
    "TIRED", "TOILET", "WAIT", "WANT", "WASH", "WATER", "YES",
]  # fmt: skip
"""Model-labelled: replies, wants and feelings, which are said to a caregiver more than written."""
NEEDS_SHARE = 4 * COMMONEST
ALARMING = [
    "ACCIDENT", "ALLERGY", "BLOOD", "CANCER", "CHOKE", "DANGER", "DIE", "EMERGENCY", "FIRE",
    "GUN", "HATE", "HEART ATTACK", "KILL", "MURDER", "POLICE", "PREGNANT", "SURGERY", "VOMIT",
]  # fmt: skip
"""Model-labelled: signs that would frighten a caregiver if shown wrongly as sure."""


def usage(entries: Sequence[Sequence[str]]) -> tuple[Floats, Floats]:
    """For signs made one at a time, which are often needs; and its factor in fluent signing."""
    folder = datasets() / "text"
    words = re.findall(r"[A-Z']+", (folder / "aac-train.txt").read_text(encoding="utf-8").upper())
    said = Counter(" ".join(words[i : i + n]) for n in (1, 2, 3) for i in range(len(words)))
    written: Counter[str] = Counter()
    for row in csv.DictReader((folder / "words-english.csv").read_text("utf-8").splitlines()):
        written[row["ngram"].upper()] += int(row["freq"])
    total = written.total()

    def share(names: Sequence[str]) -> float:
        forms = [form for name in names for form in (name, f"{name}S", *ENGLISH_FOR.get(name, ()))]
        spoken = sum(said[form] for form in forms) / len(words)
        return (1 - BOOK_SHARE) * spoken + BOOK_SHARE * sum(written[f] for f in forms) / total

    shares = np.minimum(np.array(list(map(share, entries))) + RAREST, COMMONEST)
    needs = np.where(
        [any(name in NEEDS for name in names) for names in entries], NEEDS_SHARE, shares
    )
    alone = needs**FLATTENING
    fluent = COMMONEST**FLATTENING * (shares / COMMONEST) ** FLUENT_FLATTENING
    return alone.astype(np.float32), (fluent / alone).astype(np.float32)
