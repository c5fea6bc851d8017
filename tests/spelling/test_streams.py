"""Synthesised spelling, through the body, the motion states and the speller."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from handsay.body.body import Body
from handsay.errors import InputError
from handsay.landmarks import Landmarks
from handsay.reading.spelling.held import LONGEST_WORD
from handsay.reading.tokens import Kind, Mode
from handsay.recordings.recording import Recording
from handsay.stages import open_reader, read_whole
from handsay_training.alphabets import anatomy
from spelling.spellers import labels, nobody, photo, poses, read, spell, then


def readings(recording, **options):
    body, reader = Body(), open_reader(Mode.LETTERS, **options)
    return [(frame.time, reader.read(body.follow(frame))) for frame in recording]


@pytest.mark.parametrize("pace", [0.5, 1, 2, 5])
@pytest.mark.parametrize("word", ["WATER", "XQK", "ANNA", "JAZZ"])
def test_words_are_read_at_any_pace(word, pace):
    assert labels(spell(word, pace=pace)) == [word]


@pytest.mark.parametrize("rate", [10, 15, 60])
@pytest.mark.parametrize("left", [False, True])
def test_either_hand_is_read_at_any_frame_rate(rate, left):
    assert labels(spell("JELLYZ", rate=rate, left=left)) == ["JELLYZ"]


@settings(max_examples=15)
@given(st.text("ABCDEFGHIKLMNPQRSTUXY", min_size=1, max_size=6), st.integers(0, 999))
def test_any_clear_string_comes_out_as_spelled(text, seed):
    assert labels(spell(text, seed=seed)) == [text]


@pytest.mark.parametrize("letter", "AIL")
def test_a_long_trembling_hold_commits_its_letter_once_and_soon(letter):
    held = spell(letter, pace=0.05, unevenness=0, tremor=0.02, drift=0.05, raised=False)
    commits = [(time, r.letter.label) for time, r in readings(held) if r.letter]
    assert [label for _, label in commits] == [letter]
    assert commits[0][0] < 1.1
    (token,) = read(held)
    assert (token.label, round(token.end)) == (letter, 12)


def test_a_tracking_dropout_does_not_double_a_letter():
    held = spell("B", pace=0.2, unevenness=0, raised=False)
    held.hands[(held.time > 1.5) & (held.time < 1.83)] = np.nan
    assert labels(held) == ["B"]


def test_lowering_the_hand_ends_a_word():
    assert labels(then(spell("HOT"), nobody(0.5), spell("TEA"))) == ["HOT", "TEA"]


def test_a_relaxed_hand_ends_a_word():
    assert labels(spell("HOT TEA")) == ["HOT", "TEA"]


def test_a_learner_may_search_for_the_next_letter():
    assert labels(spell("CAT", pace=0.35, between=0.45, unevenness=0)) == ["CAT"]


def test_a_slide_show_with_one_frame_for_each_letter_is_read():
    shapes = poses()
    slides = [Landmarks(n, photo(shapes[letter]).hands[0]) for n, letter in enumerate("CABB")]
    assert labels(Recording.collect(slides)) == ["CAB"]


def test_the_draft_grows_and_offers_completions():
    shown = [reading for _, reading in readings(spell("WHEEL"), words=["Wheelchair"])]
    drafts = [reading.draft[0].label for reading in shown if reading.letter]
    assert drafts == ["W", "WH", "WHE", "WHEE", "WHEEL"]
    assert [reading for reading in shown if reading.letter][-1].completions[0] == "WHEELCHAIR"


def test_an_endless_run_is_cut_into_words_without_losing_letters():
    words = labels(spell("ABC" * 13, pace=4))
    assert [len(word) for word in words] == [LONGEST_WORD, 39 - LONGEST_WORD]


def test_a_reader_keeps_nothing_from_one_stream_to_the_next():
    reader, recording = open_reader(Mode.LETTERS), spell("SOS", raised=False)
    assert read_whole(recording, reader) == read_whole(recording, reader) != []


@pytest.mark.parametrize("number", ["305", "20", "7", "1945", "448"])
def test_runs_of_digits_are_numbers(number):
    (token,) = read(spell(number))
    assert (token.kind, token.label) == (Kind.NUMBER, number)


def test_context_tells_a_digit_from_its_twin():
    assert labels(spell("2")) == ["V"]
    assert labels(spell("09")) == ["OF"]
    assert labels(then(spell("ROOM"), nobody(0.5), spell("V"))) == ["ROOM", "2"]
    assert labels(spell("B34")) == ["B34"]


def test_digits_mode_forces_digits_and_doubts_other_shapes():
    (forced,) = read(spell("OF"), Mode.DIGITS)
    assert (forced.kind, forced.label, forced.sure) == (Kind.NUMBER, "09", True)
    assert not any(token.sure for token in read(spell("3L"), Mode.DIGITS))


@pytest.mark.parametrize("mode", [Mode.LETTERS, Mode.DIGITS])
@pytest.mark.parametrize("digit", "1345")
def test_a_number_made_by_flicking_the_fingers_is_doubtful(digit, mode):
    steady = spell(digit, pace=0.4, unevenness=0, raised=False)
    assert [(token.label, token.sure) for token in read(steady, Mode.DIGITS)] == [(digit, True)]
    hands = steady.hands.copy()
    wrist = hands[:, 0, :1].copy()
    bends = np.zeros((len(steady), 5, 3))
    bends[:, 1:, 0] = (
        1.1 * np.sin(2 * np.pi * steady.time.clip(0.25, 1.25) - np.pi / 2)[:, None] ** 2
    )
    bends[:, 1:, 0] = 1.1 - bends[:, 1:, 0]
    hands[:, 0] = anatomy.flexed(hands[:, 0] - wrist, bends, np.zeros((len(steady), 5))) + wrist
    assert not any(token.sure for token in read(replace(steady, hands=hands), mode))


def test_russian_is_read_in_cyrillic():
    assert labels(spell("ПРИВЕТ", "rsl"), language="rsl") == ["ПРИВЕТ"]
    assert labels(spell("ОТЕЦ", "rsl", left=True), language="rsl") == ["ОТЕЦ"]


def test_digits_mode_is_refused_for_an_alphabet_with_none():
    with pytest.raises(InputError, match="no digits"):
        open_reader(Mode.DIGITS, "rsl")


@settings(max_examples=10)
@given(st.integers(0, 999), st.sampled_from([1e-6, 1, 1e3]), st.sampled_from([0, 0.001, 0.03, 5]))
def test_nonsense_landmarks_give_only_well_formed_tokens(seed, scale, step):
    hands = np.random.default_rng(seed).normal(0, scale, (40, 2, 21, 3)).astype(np.float32)
    hands[::7] = 0
    with np.errstate(all="raise", under="ignore"):
        tokens = read(Recording.collect(map(Landmarks, np.arange(40) * step, hands)))
    assert all(0 <= token.confidence <= 1 and token.start <= token.end for token in tokens)
