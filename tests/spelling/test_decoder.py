"""The language model helps with doubtful letters and never overrules clear ones."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from handsay.reading.spelling.held import Held, Pause, split_words
from handsay.reading.spelling.speller import Speller
from spelling.spellers import pack


@pytest.fixture(scope="module")
def speller():
    return Speller(pack())


def holds(speller, *letters, seconds=0.3, gap=0.2):
    """A letter is a clear symbol, or a mapping from symbols to chances."""
    found = []
    for number, letter in enumerate(letters):
        chances = {letter: 0.98} if isinstance(letter, str) else letter
        rest = (1 - sum(chances.values())) / (len(speller.symbols) - len(chances))
        evidence = np.array([chances.get(symbol, rest) for symbol in speller.symbols], np.float32)
        label, start = max(chances, key=chances.get), number * (seconds + gap)
        pause = Pause(start - gap, start)
        found.append(Held(start, start + seconds, evidence, label, 0.9, True, pause, 0.99))
    return found


def test_a_common_word_settles_a_doubtful_letter(speller):
    token = speller.word(holds(speller, *"WA", {"N": 0.55, "T": 0.4}, *"ER"))
    assert (token.label, token.sure) == ("WATER", True)
    assert token.alternatives[0].label == "WANER"


def test_the_households_words_settle_a_doubtful_letter(speller):
    letters = holds(speller, *"ZOFRA", {"M": 0.85, "N": 0.1})
    assert speller.word(letters).label == "ZOFRAM"
    assert Speller(pack(), words=[" Dr. zofran ", "", "日本"]).word(letters).label == "ZOFRAN"


@pytest.mark.parametrize("word", ["THR", "WATRE", "HELO", "JOHM", "XQK"])
def test_a_clear_near_miss_is_not_corrected(word):
    speller = Speller(pack(), words=["HELLO", "JOHN"])
    assert speller.word(holds(speller, *word)).label == word


@given(st.text("ABCEGHIJKLMNPQRSTUXYZ", min_size=1, max_size=10))
def test_clear_letters_win_and_have_four_ranked_alternatives(speller, text):
    token = speller.word(holds(speller, *text))
    chances = [token.confidence, *(other.confidence for other in token.alternatives)]
    assert token.label == text
    assert len({token.label, *(other.label for other in token.alternatives)}) == 5
    assert chances == sorted(chances, reverse=True)
    assert sum(chances) <= 1.001


def test_no_word_list_touches_a_number(speller):
    letters = holds(speller, "3", {"7": 0.5, "8": 0.45})
    token = Speller(pack(), words=["38"]).word(letters)
    assert token == speller.word(letters)
    assert (token.label, token.sure) == ("37", False)


def test_a_word_that_stays_open_is_doubtful(speller):
    token = speller.word(holds(speller, *"XQ", {"M": 0.5, "N": 0.48}))
    assert not token.sure


def test_a_faint_hold_fills_a_gap_in_a_known_word_only(speller):
    (faint,) = holds(speller, "E")
    faint = replace(faint, fresh=0.2)
    for shown, read in (("WATR", "WATER"), ("XQK", "XQK")):
        *start, last = holds(speller, *shown)
        assert speller.word([*start, replace(last, faint=(faint,))]).label == read


def test_noise_is_no_word(speller):
    assert speller.word([]) is None
    assert speller.word([replace(holds(speller, "C")[0], fresh=0.1)]) is None


def test_a_pause_is_judged_against_the_persons_pace(speller):
    for seconds, sizes in ((0.15, [2, 1]), (1.5, [3])):
        first, second, third = holds(speller, *"ABC", seconds=seconds)
        late = replace(third, pause=Pause(second.end, second.end + 1.4))
        assert [len(word) for word in split_words([first, second, late])] == sizes
