"""Measures `handsay-train own` on signs and letters that the shipped networks never saw.

python benchmarks/own.py
"""

import time
from collections.abc import Sequence
from dataclasses import replace

from handsay.packs import AS_SHIPPED
from handsay.reading.signs.recogniser import example_strip
from handsay.recordings.recording import Recording
from handsay_training.corpus import Clip, load_clips
from handsay_training.main import print_table
from handsay_training.own.alphabet import OwnAlphabet
from handsay_training.own.holdout import Answer, ShelfWith, Trainer, answers
from handsay_training.own.signs import OwnSigns

SIGNS, EXAMPLES = 60, 5
STILLS = 6
"""One in this many is used, which leaves 20 for each letter."""


def backwards(clip: Clip) -> Clip:
    take = clip.recording
    turned = Recording(take.time, take.hands[::-1], take.head[::-1], take.face[::-1])
    return replace(clip, recording=turned)


def result(trainer: Trainer, language: str, lessons: Sequence[Clip], tests: Sequence[Clip]) -> str:
    start = time.process_time()
    pack = trainer.train([replace(clip, source=str(n)) for n, clip in enumerate(lessons)])
    seconds = time.process_time() - start
    shown = trainer.shown_as(clip.label for clip in lessons)
    read = answers(tests, shown, trainer.mode, language, ShelfWith(AS_SHIPPED, pack))
    return f"{shares(read)}, of {len(read)}. Training: {seconds:.1f} s"


def shares(read: Sequence[Answer]) -> str:
    counts = sum(a.right for a in read), sum(a.sure and not a.right for a in read)
    return "; ".join(f"{count / len(read):.1%}" for count in counts)


def main() -> None:
    shown: dict[str, list[Clip]] = {}
    for clip in load_clips("signs/train/wlasl-*.npz"):
        shown.setdefault(clip.label, []).append(clip)
    asked = load_clips("signs/dev/wlasl-*.npz")
    usable = {c.label for c in asked if len(shown.get(c.label, [])) >= EXAMPLES}
    names = {label: f"NEW {n}" for n, label in enumerate(sorted(usable)[:SIGNS])}

    def made_up(clips: Sequence[Clip]) -> list[Clip]:
        new = [replace(backwards(c), label=names[c.label]) for c in clips if c.label in names]
        return [clip for clip in new if len(example_strip(clip.recording))]

    lessons = made_up([clip for label in names for clip in shown[label][:EXAMPLES]])
    stills, strangers = load_clips("russian/train.npz")[::STILLS], load_clips("russian/dev.npz")
    rows = {
        f"{SIGNS} reversed signs, {how}": result(
            OwnSigns(language, AS_SHIPPED, "1"), language, lessons, made_up(asked)
        )
        for language, how in (("new", "as a new language"), ("ase", "added to `everyday`"))
    }
    rows["Russian letters, on ASL's network"] = result(
        OwnAlphabet("new", "1"), "new", stills, strangers
    )
    print_table(rows)


if __name__ == "__main__":
    main()
