"""The sign pack's figures, as rows of a table."""

from pathlib import Path

from handsay.packs import SHIPPED, has_pack
from handsay.reading.tokens import Mode
from handsay.stages import SIGN_PACK
from handsay_training.signs import continuous
from handsay_training.signs.auto import lost_on_spelling, mixed_error
from handsay_training.signs.evaluation import EVERY_DEV, STUDIO, WEBCAM, SignEvaluation, clips_in
from handsay_training.signs.teaching import SIGNS, teaching_accuracy

SETS = [
    (STUDIO, "wlasl-300"),
    (STUDIO, "all"),
    (STUDIO, "everyday"),
    ("signs/dev/learner.npz", "everyday"),
    ("signs/dev/home.npz", "everyday"),
    (WEBCAM, "everyday"),
    ("videos/signs-dev", "everyday"),
]


def sign_figures(sibling: Path, packs: Path = SHIPPED) -> dict[str, str]:
    """The teaching rows need the sibling pack, which training leaves in the folder `sibling`."""
    signs = SignEvaluation(packs)
    rows = {}
    for pattern, vocabulary in SETS:
        stream, whole = signs.streaming(pattern, vocabulary), signs.whole(pattern, vocabulary)
        rows[f"`{pattern}`, `{vocabulary}`, {stream.clips} clips: first / among five"] = (
            f"{stream.first:.1%} / {stream.among_five:.1%} "
            f"(whole clips: {whole.first:.1%} / {whole.among_five:.1%})"
        )
    on_signs = signs.streaming(EVERY_DEV).first - signs.streaming(EVERY_DEV, mode=Mode.AUTO).first
    rows |= {
        "Sure tokens that are right; tokens that are sure": _each(".1%", *signs.sureness()),
        "Signs outside `everyday` that come out sure": _each(".1%", signs.sure_outside()),
        "Points lost to a 30° tilt; to a 5 Hz tremor (synthesised)": _points(
            signs.lost_to_tilt(), signs.lost_to_tremor()
        ),
        "Points lost at 10; 7.5; 5 frames a second": _points(
            *map(signs.lost_at_rate, (10, 7.5, 5))
        ),
        "Tokens a minute on `not-signing/gestures`: sure; all": _each(
            ".1f", *signs.gesture_tokens()
        ),
        "The same in `auto`": _each(".1f", *signs.gesture_tokens(Mode.AUTO)),
        "Word error, 3–6 signs joined without rests (synthesised)": _each(
            ".1%", signs.stream_error()
        ),
        "Median seconds from a sign's end until it is on show; until it is final": _each(
            ".2f", *signs.delays()
        ),
        "Points that `auto` loses on signs; on spelling (synthesised)": _points(
            on_signs, lost_on_spelling(signs)
        ),
        "Word error in `auto`, a word spelled between signs (synthesised)": _each(
            ".1%", mixed_error(signs)
        ),
    }
    if has_pack(SIGN_PACK, sibling):
        for count in (1, 3):
            right = teaching_accuracy(sibling, signs.glosses, count)
            rows[f"Teaching {SIGNS} unseen signs, {count} of each by other signers"] = (
                f"{right['streaming']:.1%} (whole clips: {right['whole']:.1%}; "
                f"DTW on joint angles: {right['dtw']:.1%})"
            )
    return rows


def continuous_figures(packs: Path = SHIPPED) -> dict[str, str]:
    signs = SignEvaluation(packs)
    clips, searches = clips_in(continuous.SENTENCES), signs.searches()
    searched, by_length, keywords = continuous.keyword_search(clips, signs.recogniser())
    read = continuous.Transcripts(clips, signs.reader("all", Mode.AUTO))
    right, wrong = read.beside_control(continuous.content_f1)
    return {
        f"Spotting F1, {len(searches.queries)} signs (synthesised): by one example; by name": _each(
            ".3f", searches.by_example(), searches.by_name()
        ),
        "Word error, 3–12 signs shortened and blended (synthesised)": _each(
            ".1%", signs.stream_error(fluent=True)
        ),
        f"Mean average precision, {keywords} keywords; ranking by length": _each(
            ".3f", searched, by_length
        ),
        "F1 on content words; against the wrong sentences": _each(".3f", right, wrong),
        "The first ÷ the second": f"{right / wrong:.1f}×",
    } | {
        f"{name}; against the wrong sentences": _each(".3f", *read.beside_control(metric))
        for name, metric in {
            "Content words shown that are in the translation": continuous.content_precision,
            **continuous.ASLENS,
        }.items()
    }


def _each(form: str, *values: float) -> str:
    return "; ".join(format(value, form) for value in values)


def _points(*shares: float) -> str:
    return _each(".1f", *(100 * share for share in shares))
