import re
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pympi.Elan import Eaf

from appliance.footage import joined, nobody, spelled
from handsay.reading.tokens import UNREAD, Kind, Token
from handsay.recordings.cues import sentence_cues
from handsay.recordings.elan import eaf
from handsay.recordings.npz import write_recording
from handsay.recordings.subtitles import WORD_JOINER, srt, vtt
from handsay.recordings.transcript import Transcript
from recordings.making import ffmpeg, lines_of

MARKUP = "<I>A</I> & {\\AN8} --> &AMP; \\N Я"


def signs(labels, start=0.0, pace=0.5, **fields):
    times = [start + pace * number for number in range(len(labels))]
    token = Token(Kind.SIGN, "", 0, 0, 0.9, True)
    return [
        replace(token, label=label, start=time, end=time + 0.4, **fields)
        for label, time in zip(labels, times, strict=True)
    ]


def by_ffmpeg(path):
    """Each cue's start, end and text, as a player would have them."""
    script = ffmpeg("-i", path, "parsed.ass").read_text(encoding="utf-8")
    rows = [line.split(",", 9) for line in script.splitlines() if line.startswith("Dialogue")]

    def seconds(clock):
        return sum(float(part) * 60**n for n, part in enumerate(reversed(clock.split(":"))))

    return [(seconds(row[1]), seconds(row[2]), row[9]) for row in rows]


@pytest.fixture
def two_words():
    write_recording(Path("two.npz"), joined(spelled("HI"), spelled("FRIEND")))
    return "two.npz"


@pytest.mark.parametrize("form", ["srt", "vtt"])
def test_subtitles_show_each_message_while_it_is_signed(handsay, two_words, form):
    (line,) = lines_of(handsay("transcribe", two_words, "--format", "json"))
    Path(f"a.{form}").write_text(handsay("transcribe", two_words, "--format", form).out)
    cues = by_ffmpeg(f"a.{form}")
    assert [text for *_, text in cues] == ["Hi.", "Friend."]
    for (start, end, _), token in zip(cues, line["tokens"], strict=True):
        assert start == pytest.approx(token["start"], abs=0.011)
        assert end == pytest.approx(max(token["end"], start + 1), abs=0.021)


def test_elan_file_has_glosses_english_and_its_video(handsay, clip):
    ffmpeg("-i", clip, "-c", "copy", "моё видео #1.mp4")
    result = handsay("transcribe", "моё видео #1.mp4", "--format", "eaf", "--out", "notes")
    (token,) = lines_of(handsay("transcribe", clip, "--format", "json"))[0]["tokens"]
    document = Eaf(result.out.strip())
    span = round(1000 * token["start"]), round(1000 * token["end"])
    assert document.get_annotation_data_for_tier("Glosses") == [(*span, "HELP")]
    assert document.get_annotation_data_for_tier("English") == [(*span, "Help.")]
    (media,) = document.get_linked_files()
    assert media["MEDIA_URL"] == Path("моё видео #1.mp4").resolve().as_uri()
    assert re.fullmatch(r"\.\./[\w%]+%231\.mp4", media["RELATIVE_MEDIA_URL"])


@pytest.fixture
def awkward():
    doubtful = [*signs(["WATER", UNREAD], 3700, sure=False), *signs(["HOT"], 3701, head_shake=True)]
    return Transcript([signs([MARKUP]), doubtful], "ase", 0)


@pytest.mark.parametrize("write", [srt, vtt])
def test_subtitles_mark_doubts_and_keep_a_taught_name_as_text(awkward, write):
    path = Path(f"a.{write.__name__}")
    path.write_text(write(awkward), encoding="utf-8")
    (*_, name), (start, _, doubts) = by_ffmpeg(path)
    shown = re.sub(r"\\(?=[{}\\])", "", name).replace(WORD_JOINER, "").upper()
    assert shown.replace("{}", "").replace("{{", "{") == MARKUP + "."
    assert start == 3700
    assert all(mark in doubts.lower() for mark in ("water(?)", "[?]", "[not?]"))


def test_elan_file_marks_doubts_and_keeps_a_taught_name_as_text(awkward, two_words):
    Path("a.eaf").write_text(eaf(awkward, Path(two_words), Path()), encoding="utf-8")
    document = Eaf("a.eaf")
    glosses = [text for *_, text in document.get_annotation_data_for_tier("Glosses")]
    assert glosses == [MARKUP, "WATER(?)", "[?]", "HOT [not?]"]
    english = [text for *_, text in document.get_annotation_data_for_tier("English")]
    assert " ".join(english) == awkward.text
    assert not document.get_linked_files()


@given(
    st.lists(st.sampled_from(["WATER", "HOSPITAL", "TOMORROW", "NURSE"]), min_size=1, max_size=80),
    st.sampled_from([0, 0.0004, 0.3, 2.5]),
    st.sampled_from([0, -50, 1.8e9]),
)
def test_endless_signing_is_cut_into_cues_that_fit_and_lose_nothing(labels, pace, clock):
    transcript = Transcript([signs(labels, clock, pace)], "ase", clock)
    cues = sentence_cues(transcript, lingering=True)
    assert cues[0].start == 0
    assert all(0 < cue.end - cue.start <= 7000 and len(cue.text) <= 84 for cue in cues)
    assert all(one.end <= following.start for one, following in pairwise(cues))
    said = " ".join(cue.text for cue in cues).upper()
    assert all(label in said for label in labels)
    assert all(block.count("\n") <= 3 for block in srt(transcript).split("\n\n"))


def test_not_stays_in_one_cue_with_its_verb():
    before, after = signs(["NURSE"] * 8 + ["NOT"]), signs(["COME"] + ["NURSE"] * 8, 6)
    cues = sentence_cues(Transcript([before + after], "ase", 0), lingering=True)
    (cue,) = (cue.text for cue in cues if "com" in cue.text.lower())
    assert len(cues) > 1
    assert re.search("not|n't", cue)


@pytest.mark.parametrize("form", ["srt", "vtt", "eaf"])
def test_several_inputs_get_a_file_each(handsay, two_words, form):
    write_recording(Path("none.npz"), nobody(1))
    names = two_words, "absent.mp4", "none.npz"
    refused = handsay("transcribe", *names, "--format", form)
    assert (refused.status, refused.out) == (1, "")
    assert "--out DIR" in refused.err
    result = handsay("transcribe", *names, "--format", form, "--out", "out")
    assert (result.status, result.out) == (1, f"out/two.{form}\nout/none.{form}\n")
    assert "absent.mp4" in result.err
    assert "Friend." in Path(f"out/two.{form}").read_text()
