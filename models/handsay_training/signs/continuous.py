"""Measures reading and searching on real fluent sentences, against their English translations."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from functools import cache
from types import SimpleNamespace

import jiwer
import numpy as np
from nltk.stem import PorterStemmer
from nltk.translate.bleu_score import SmoothingFunction, corpus_bleu
from nltk.translate.meteor_score import single_meteor_score
from rouge_score.rouge_scorer import RougeScorer

from handsay.language.sentence import compose
from handsay.reading.reader import Reader
from handsay.reading.signs.recogniser import Recogniser
from handsay.reading.signs.spotting import find_sign, index_signing
from handsay.stages import read_whole
from handsay_training.corpus import Clip

SENTENCES = "sentences/dev.npz"
FEWEST, MOST = 3, 20
"""A keyword is in this many translations."""
WRONG_PAIRINGS = 12
STOP_WORDS = frozenset(
    """a about above after again against all am an and any are as at be because been before being
    below between both but by can could d did do does doing don down during each few for from
    further had has have having he her here hers herself him himself his how i if in into is it its
    itself just ll m me more most my myself no nor not now of off on once only or other our ours
    out over own re s same she should so some such t than that the their theirs them then there
    these they this those through to too under until up ve very was we were what when where which
    while who whom why will with would you your yours yourself""".split()  # noqa: SIM905
)
"""Model-labelled."""
NO_SYNONYMS = SimpleNamespace(synsets=lambda word: [])
"""In place of WordNet, which is a download: METEOR then matches words and stems only."""

Sentences = Sequence[list[str]]
Metric = Callable[[Sentences, Sentences], float]
"""From the translations, and what was read."""

stem: Callable[[str], str] = cache(PorterStemmer().stem)


def words(text: str) -> list[str]:
    """Marks of doubt go with the punctuation, so a doubtful word counts as written."""
    return re.findall(r"[a-z0-9]+", re.sub(r"\[.*?]", "", text.lower()))


def content(sentence: Sequence[str]) -> Counter[str]:
    return Counter(stem(word) for word in sentence if word not in STOP_WORDS)


def content_precision(truths: Sentences, read: Sentences) -> float:
    return _shared(truths, read) / max(sum(content(one).total() for one in read), 1)


def content_f1(truths: Sentences, read: Sentences) -> float:
    return 2 * _shared(truths, read) / sum(content(one).total() for one in (*truths, *read))


def _shared(truths: Sentences, read: Sentences) -> int:
    return sum((content(a) & content(b)).total() for a, b in zip(truths, read, strict=True))


def _rouge(kind: str) -> Metric:
    score = RougeScorer([kind]).score
    return _mean(lambda truth, read: score(" ".join(truth), " ".join(read))[kind].fmeasure)


def _mean(score: Callable[[list[str], list[str]], float]) -> Metric:
    return lambda truths, read: float(np.mean(list(map(score, truths, read))))


ASLENS: dict[str, Metric] = {
    "ROUGE-1": _rouge("rouge1"),
    "ROUGE-L": _rouge("rougeL"),
    "METEOR": _mean(lambda truth, read: single_meteor_score(truth, read, wordnet=NO_SYNONYMS)),
    "BLEU": lambda truths, read: corpus_bleu(
        [[truth] for truth in truths], read, smoothing_function=SmoothingFunction().method3
    ),
    "WER": lambda truths, read: jiwer.wer(list(map(" ".join, truths)), list(map(" ".join, read))),
}


class Transcripts:
    def __init__(self, clips: Sequence[Clip], reader: Reader) -> None:
        self._truths = [words(clip.label) for clip in clips]
        self._read = [words(" ".join(map(compose, read_whole(c.recording, reader)))) for c in clips]

    def beside_control(self, metric: Metric) -> tuple[float, float]:
        """The score, and its mean when each reading is marked against some other sentence."""
        truths = self._truths
        shifts = np.linspace(0, len(truths), WRONG_PAIRINGS + 2).astype(int)[1:-1]
        wrong = [metric(truths[shift:] + truths[:shift], self._read) for shift in shifts]
        return metric(truths, self._read), float(np.mean(wrong))


def keyword_search(clips: Sequence[Clip], recogniser: Recogniser) -> tuple[float, float, int]:
    """Mean average precision in ranking the clips by their best hit, the same in ranking them by
    length, and the number of keywords: glosses that are content words of a few translations."""
    indexes = [index_signing(clip.recording, recogniser) for clip in clips]
    said = [content(words(clip.label)) for clip in clips]
    lengths = [float(np.ptp(clip.recording.time)) for clip in clips]
    glosses = sorted((name for names in recogniser.built_in.entries for name in names), key=len)
    keywords = {stem(gloss.lower()): gloss for gloss in reversed(glosses)}
    searched, by_length = [], []
    for keyword, gloss in keywords.items():
        relevant = [keyword in sentence for sentence in said]
        if FEWEST <= sum(relevant) <= MOST:
            hits = [find_sign(index, recogniser, gloss) for index in indexes]
            best = [found[0].confidence if found else 0.0 for found in hits]
            searched.append(average_precision(best, relevant))
            by_length.append(average_precision(lengths, relevant))
    return float(np.mean(searched)), float(np.mean(by_length)), len(searched)


def average_precision(scores: Sequence[float], relevant: Sequence[bool]) -> float:
    """Tied clips all take the last of their ranks."""
    every = np.array(scores)
    ahead = every >= every[list(relevant)][:, None]
    return float(np.mean(ahead[:, list(relevant)].sum(axis=1) / ahead.sum(axis=1)))
