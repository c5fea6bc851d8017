"""Signing that never pauses, read and searched. docs/figures.md has the exact figures."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from handsay.errors import InputError
from handsay.reading.example import Example
from handsay.reading.signs.spotting import LIKELY, SignIndex, find_like, find_sign, index_signing
from handsay.reading.tokens import UNREAD, Mode
from handsay.stages import open_reader, open_recogniser
from handsay_training.corpus import load_clips
from handsay_training.signs import continuous
from handsay_training.signs.evaluation import SignEvaluation
from handsay_training.signs.streams import filmed, stream_of
from handsay_training.signs.takes import make_takes
from reading.puppet import labels, tokens
from reading.test_taught import clap, zigzag
from spelling.spellers import nobody, then

GLOSSES = ["ME", "WANT", "WATER", "YOU", "HELP", "NAME", "BOOK", "UNDERSTAND", "TOMORROW", "MORE"]


@pytest.fixture(scope="module")
def takes(datasets):
    """Training clips: the tests that use them are about cutting, not strangers."""
    clips = [c for c in load_clips("signs/train/wlasl-*.npz") if c.source != "spreadthesign"]
    by_label = {clip.label: clip for clip in clips}
    return make_takes(by_label[gloss] for gloss in GLOSSES)


@pytest.fixture(scope="module")
def recogniser():
    return open_recogniser()


@pytest.fixture(scope="module")
def stream(takes):
    return stream_of(takes, np.random.default_rng(0))


@pytest.fixture(scope="module")
def index(stream, recogniser):
    return index_signing(stream.recording, recogniser)


def test_real_fluent_sentences_give_their_own_words(datasets):
    reader = open_reader(Mode.AUTO, vocabulary="all")
    read = continuous.Transcripts(load_clips(continuous.SENTENCES), reader)
    right, wrong = read.beside_control(continuous.content_f1)
    assert right >= 0.09
    assert right >= 5 * wrong
    for name, metric in continuous.ASLENS.items():
        right, wrong = read.beside_control(metric)
        assert right < wrong if name == "WER" else right > wrong


def test_keywords_are_found_in_real_fluent_sentences(datasets, recogniser):
    searched, by_length, _ = continuous.keyword_search(load_clips(continuous.SENTENCES), recogniser)
    assert searched >= 0.25
    assert by_length == pytest.approx(0.1, abs=0.01)


def test_one_example_by_another_signer_finds_a_sign(datasets):
    assert SignEvaluation().searches().by_example() >= 0.6


def test_tied_clips_earn_no_precision_from_their_order():
    assert continuous.average_precision([0, 0, 0, 0], [True, False, False, False]) == 0.25
    assert continuous.average_precision([3, 2, 1], [True, False, True]) == pytest.approx(5 / 6)


def test_filler_and_gaps_are_no_content():
    truths = [continuous.words("I was washing the dogs.")]
    assert continuous.content_f1(truths, [continuous.words("I was the [?] [not?]")]) == 0
    assert continuous.content_f1(truths, [continuous.words("Dog(?) wash.")]) == 1


def test_signs_at_a_fluent_pace_are_read_and_none_is_surely_invented(takes):
    rng, reader = np.random.default_rng(0), open_reader()
    streams = [stream_of(takes, rng, fluent=True) for _ in range(8)]
    assert np.mean([len(takes) / np.ptp(one.spans) for one in streams]) > 2
    read = [tokens(one.recording, reader) for one in streams]
    assert np.mean([len({t.label for t in one} & set(GLOSSES)) for one in read]) >= 6
    assert {token.label for one in read for token in one if token.sure} <= set(GLOSSES)


def test_unread_quick_signs_leave_one_gap(takes, tmp_path):
    (listed := tmp_path / "signs.txt").write_text("name\nmore\n")
    fluent = stream_of(takes, np.random.default_rng(0), fluent=True)
    read = labels(fluent.recording, vocabulary=str(listed))
    assert read[read.index("NAME") :] == ["NAME", UNREAD, "MORE"]


@pytest.mark.parametrize("place", [2, 4, 6])
def test_a_sign_is_found_where_it_is_by_name_or_example(stream, index, recogniser, place):
    take = stream.takes[place]
    by_name = find_sign(index, recogniser, take.label.lower())
    for hits in (by_name, find_like(index, recogniser, filmed(take.strip))):
        assert hits[0].confidence >= LIKELY > max([0] + [hit.confidence for hit in hits[1:]])
        assert (hits[0].start, hits[0].end) == pytest.approx(stream.spans[place], abs=0.4)


def test_a_sign_that_is_not_there_is_not_likely(index, recogniser):
    assert all(hit.confidence < LIKELY for hit in find_sign(index, recogniser, "GIRAFFE"))


def test_an_index_outlives_teaching_and_finds_the_taught_sign(recogniser):
    recording = then(clap(), nobody(2), zigzag(1.2, 0.1))
    taught = open_recogniser(vocabulary="taught", examples=[Example("ZIG", zigzag())])
    before, after = (index_signing(recording, one).arrays() for one in (recogniser, taught))
    assert all(np.array_equal(before[name], after[name]) for name in before)
    best = find_sign(SignIndex.from_arrays(before), taught, "zig")[0]
    assert best.start > 3
    assert best.confidence >= LIKELY


def test_nobody_signing_has_no_hits_and_a_bad_query_is_named(recogniser):
    empty = index_signing(nobody(2), recogniser)
    assert find_sign(empty, recogniser, "HELP") == find_like(empty, recogniser, zigzag()) == []
    with pytest.raises(InputError, match="did you mean HELP"):
        find_sign(empty, recogniser, "HELPP")
    with pytest.raises(InputError, match="No raised hand"):
        find_like(empty, recogniser, nobody(1))


@settings(max_examples=25)
@given(entry=st.integers(0, 1800))
def test_hits_are_ranked_and_never_overlap(index, recogniser, entry):
    hits = find_sign(index, recogniser, recogniser.built_in.entries[entry][0])
    assert hits == sorted(hits, key=lambda hit: -hit.confidence)
    edges = [
        edge for hit in sorted(hits, key=lambda hit: hit.start) for edge in (hit.start, hit.end)
    ]
    assert edges == sorted(edges)
