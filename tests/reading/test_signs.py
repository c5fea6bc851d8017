"""The sign reader on real clips, changed in the ways that real use changes them."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from handsay.language.sentence import compose
from handsay.reading.signs.strip import RATE
from handsay.reading.tokens import UNREAD, Mode
from handsay.recordings.inputs import landmarks_in
from handsay.recordings.recording import Recording
from handsay.stages import open_reader, review_examples
from handsay_training.corpus import Clip, load_clips
from handsay_training.signs.streams import filmed, without_rests
from handsay_training.signs.takes import joined, make_takes, stretched
from reading.puppet import follow, frame, hand, labels, path, tokens
from spelling.spellers import nobody, spell, then

GLOSSES = ["MORE", "YES", "WATER", "HELP", "BOOK", "NAME", "UNDERSTAND", "TOMORROW"]


@pytest.fixture(scope="module")
def takes(datasets):
    """Training clips: these tests are about cutting, and test_accuracy.py about strangers."""
    wanted = {*GLOSSES, "MY", "ME", "NOT", "GIRAFFE", "PLEASE", "SORRY", "HAPPY"}
    clips = [c for c in load_clips("signs/train/wlasl-*.npz") if c.label in wanted]
    return {take.label: take for take in make_takes(clips) if take.source != "spreadthesign"}


@pytest.fixture(scope="module")
def reader():
    return open_reader()


def rng():
    return np.random.default_rng(0)


@pytest.mark.parametrize("gloss", GLOSSES)
def test_a_sign_is_one_token_at_any_frame_rate_and_in_either_hand(takes, reader, gloss):
    strip = takes[gloss].strip
    for rate, side in [(10, 1), (15, -1), (30, 1), (60, -1)]:
        recording = filmed(stretched(strip, rate / RATE) * np.float32([side, 1, 1]))
        assert labels(replace(recording, time=recording.time * RATE / rate), reader) == [gloss]


@pytest.mark.parametrize("gloss", GLOSSES)
def test_slowness_repeats_a_hold_or_lost_tracking_do_not_split_a_sign(takes, reader, gloss):
    take = takes[gloss]
    middle = (take.first + take.last) // 2
    held = np.insert(take.strip, middle, [take.strip[middle]] * 15, axis=0)
    kept = np.insert(take.strip, take.last, [take.strip[take.last - 1]] * 120, axis=0)
    lost = take.strip.copy()
    lost[middle : middle + 8] = np.nan
    again = joined([take.stroke] * 4, rng())
    strips = [stretched(take.strip, 1.8), held, kept, lost, again]
    assert [labels(filmed(strip), reader) for strip in strips] == [[gloss]] * len(strips)


def test_signs_are_cut_apart_with_or_without_rests(takes, reader):
    chosen = [takes[gloss] for gloss in GLOSSES * 2]
    rested = then(*[part for take in chosen for part in (filmed(take.strip), nobody(0.4))])
    assert labels(rested, reader) == GLOSSES * 2
    assert labels(without_rests(chosen, rng()), reader) == GLOSSES * 2


def test_tokens_finish_in_order_while_the_signing_goes_on(takes, reader):
    stream = without_rests([takes[gloss] for gloss in GLOSSES * 3], rng())
    readings = [(pose.time, reader.read(pose)) for pose in follow(stream)]
    reader.finish()
    finished = [(time, token) for time, reading in readings for token in reading.tokens]
    assert [token.label for _, token in finished] == (GLOSSES * 3)[: len(finished)]
    assert len(finished) > 18
    assert max(time - token.end for time, token in finished) < 7


def test_my_name_is_anna(takes, reader):
    (anna,) = make_takes([Clip("ANNA", "", "", spell("ANNA", pace=3))])
    stream = without_rests([takes["MY"], takes["NAME"], anna], rng())
    assert compose(tokens(stream, reader)) == "My name is Anna."


@pytest.mark.parametrize("rate", [10, 15, 30, 60])
@pytest.mark.parametrize("side", [1, -1])
def test_real_spelling_is_not_taken_for_signs(datasets, reader, rate, side):
    (are,) = [clip.recording for clip in load_clips("spelling/dev.npz") if clip.label == "ARE"]
    time = np.arange(0, are.time[-1], 1 / rate)
    rows = np.searchsorted(are.time, time)
    flip = np.float32([side, 1, 1])
    changed = Recording(time, are.hands[rows] * flip, are.head[rows] * flip, are.face[rows])
    assert labels(changed, reader) == ["ARE"]


def test_a_sign_outside_the_vocabulary_leaves_a_gap_in_its_sentence(takes, tmp_path):
    (listed := tmp_path / "signs.txt").write_text("me\nwater\nyes\nno\nmore\n")
    stream = without_rests([takes[gloss] for gloss in ("ME", "TOMORROW", "WATER")], rng())
    read = tokens(stream, vocabulary=str(listed))
    assert [(t.label, t.sure) for t in read] == [("ME", True), (UNREAD, False), ("WATER", True)]
    assert len(read[1].alternatives) == 4


def test_a_rare_sign_does_not_snap_to_an_everyday_one(takes, reader):
    assert [token.sure for token in tokens(filmed(takes["GIRAFFE"].strip), reader)] == [False]
    assert labels(filmed(takes["GIRAFFE"].strip), vocabulary="all") == ["GIRAFFE"]


def test_a_still_open_hand_on_the_chest_is_not_lost_as_a_gesture(takes, reader):
    assert labels(filmed(takes["MY"].stroke), reader) == ["MY"]


def shaking(recording, hertz=2.5, size=0.08):
    turns = size * np.sin(2 * np.pi * hertz * recording.time)
    return [frame(f.time, *f.hands, turn=turn) for f, turn in zip(recording, turns, strict=True)]


def test_a_head_shake_puts_the_clause_in_doubt_with_not_on_offer(takes, reader):
    read = tokens(shaking(without_rests([takes["ME"], takes["UNDERSTAND"]], rng())), reader)
    assert not any(token.sure for token in read)
    assert read[1].alternatives[0].label == "NOT UNDERSTAND"
    assert "[not?]" in compose(read)


def test_a_head_shake_with_not_is_a_sure_negative(takes, reader):
    stream = without_rests([takes[g] for g in ("ME", "NOT", "UNDERSTAND")], rng())
    assert compose(tokens(shaking(stream), reader)) == "I don't understand."


@pytest.mark.parametrize(("hertz", "size"), [(0.3, 0.2), (6, 0.02)])
def test_looking_round_and_jitter_are_no_head_shake(takes, reader, hertz, size):
    (token,) = tokens(shaking(filmed(takes["WATER"].strip), hertz, size), reader)
    assert (token.sure, token.head_shake) == (True, False)


def test_teaching_a_built_in_sign_under_another_name_is_a_collision(takes):
    (remark,) = review_examples("JUICE BOX", [filmed(takes["WATER"].strip)], [])
    assert "collides with WATER" in remark.text
    assert review_examples("WATER", [filmed(takes["WATER"].strip)], []) == []


@pytest.mark.parametrize("mode", list(Mode))
def test_nobody_signing_gives_no_text(nobody_signing, mode):
    assert [labels(recording, mode=mode) for recording in nobody_signing] == [[], []]


@pytest.fixture(scope="module")
def nobody_signing(datasets):
    paths = sorted((datasets / "videos/nobody-signing").iterdir())
    return [Recording.collect(landmarks_in(path, lambda done, total: None)) for path in paths]


def test_hands_at_rest_give_nothing(reader):
    assert labels(path([(0, -1, 4), (0.5, -1, 2.7), (20, -1, 2.7)], "C"), reader) == []


@settings(max_examples=15)
@given(seed=st.integers(0, 10**6), step=st.sampled_from([0, 1e-3, 1 / 30, 0.2, 3]))
def test_any_movement_gives_well_formed_tokens_in_order(reader, seed, step):
    random = np.random.default_rng(seed)
    places = np.cumsum(random.normal(0, 0.15, (150, 2, 2)), axis=0) + np.array([0, 1])
    times = np.cumsum(random.choice([step, 1 / 30], 150, p=[0.2, 0.8]))
    shapes = np.repeat(random.choice(list("ABCDLSVY"), 15), 10)
    frames = [
        frame(time, *[hand(x, y, shape) if random.random() > 0.1 else None for x, y in pair])
        for time, pair, shape in zip(times, places, shapes, strict=True)
    ]
    read = tokens(frames, reader)
    assert [token.start for token in read] == sorted(token.start for token in read)
    for token in read:
        assert token.start <= token.end
        assert 0 <= token.confidence + sum(one.confidence for one in token.alternatives) <= 1.001


@pytest.mark.parametrize("gloss", ["PLEASE", "SORRY", "HAPPY"])
def test_holding_the_end_of_a_sign_adds_no_word(takes, reader, gloss):
    stroke = takes[gloss].stroke
    assert labels(filmed(np.concatenate([stroke, [stroke[-1]] * 100])), reader) == [gloss]


def test_a_sign_repeated_for_a_minute_is_finished_early_and_once(takes, reader):
    stream = filmed(joined([takes["MORE"].stroke] * 60, rng()))
    finished = [(p.time, token.label) for p in follow(stream) for token in reader.read(p).tokens]
    assert reader.finish().tokens == ()
    assert [(time < 15, label) for time, label in finished] == [(True, "MORE")]


@pytest.mark.parametrize("word", ["MARY", "XQK"])
@pytest.mark.parametrize("pace", [0.15, 0.45])
def test_very_slow_spelling_is_one_word(reader, word, pace):
    assert labels(spell(word, pace=pace, between=0.4 * pace, raised=False), reader) == [word]


def test_a_word_that_could_be_a_dose_is_not_sure(reader):
    (token,) = tokens(spell("10"), reader)
    assert token.label == "10" or (not token.sure and token.alternatives[0].label == "10")


def test_a_hand_over_the_face_is_no_head_shake(datasets, reader):
    frames = landmarks_in(datasets / "videos/webcam/BIRD.mkv", lambda done, total: None)
    assert [token.head_shake for token in tokens(frames, reader)] == [False]


def test_a_resting_hand_in_the_last_frame_is_no_photo(reader):
    stream = list(then(spell("CAB", raised=False), path([(0, -1, 4), (2.3, -1, 4)])))
    assert {tuple(labels(stream[:-cut], reader)) for cut in range(1, 14)} == {("CAB",)}
