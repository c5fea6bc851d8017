"""Trains the network that tells when a letter is held or drawn, on synthesised streams."""

from dataclasses import replace

import numpy as np
import torch
from torch import nn
from torch.nn.functional import binary_cross_entropy_with_logits, conv1d

from handsay.landmarks import Floats
from handsay.reading.spelling.rhythm import AHEAD_TICKS, WINDOW_TICKS, Cues
from handsay.reading.spelling.shapes import ShapeReader
from handsay.reading.spelling.ticks import TICK_SECONDS, Ticker
from handsay_training.alphabets import anatomy
from handsay_training.alphabets.fitting import fit
from handsay_training.alphabets.recipe import Recipe, Stills
from handsay_training.alphabets.streams import Signer, Stream, Style
from handsay_training.corpus import load_clips

WIDTH = 48
LAYERS = 5
BATCH, BATCH_TICKS = 8, 256
UNFAMILIAR = 0.08
"""The share of letters passed off as "no letter", as a stranger's sometimes are."""
STROKE_ENDING = 0.3
"""The share of a stroke, at its end, in which it is to be reported."""


class RhythmNetwork(nn.Module):
    """Dilated convolutions. For one window they are strided instead, which skips unused outputs."""

    def __init__(self, cues: int, strokes: int) -> None:
        super().__init__()
        self.layers = nn.ModuleList(
            nn.Conv1d(WIDTH if n else cues, WIDTH, 3) for n in range(LAYERS)
        )
        self.mix = nn.Linear(WIDTH, WIDTH)
        self.out = nn.Linear(WIDTH, 1 + strokes)

    def forward(self, cues: torch.Tensor, every_tick: bool = False) -> torch.Tensor:
        """(N, ticks, cues) to scores: held, then each stroke."""
        state = cues.transpose(1, 2)
        for depth, layer in enumerate(self.layers):
            assert isinstance(layer, nn.Conv1d)
            stride, dilation = (1, 2**depth) if every_tick else (2, 1)
            change = conv1d(state, layer.weight, layer.bias, stride, dilation=dilation).relu()
            state = change + state[:, :, 2 * dilation :: stride] if depth else change
        scores: torch.Tensor = self.out(self.mix(state.transpose(1, 2)).relu())
        return scores if every_tick else scores[:, 0]


def _text(signer: Signer, recipe: Recipe, style: Style, rng: np.random.Generator) -> str:
    """Random symbols, with more doubles, strokes and their look-alikes than words have."""
    pool = signer.symbols + [
        s for stroke in recipe.strokes for s in stroke.letter + stroke.drawn_with
    ]
    pool = [symbol for symbol in pool if symbol in signer.symbols]
    text = ""
    for _ in range(rng.integers(1, 3 + int(2.5 * style.pace))):
        chance = rng.random()
        spelling = text[-1:].strip()
        text += (
            text[-1]
            if spelling and chance < 0.08
            else " "
            if chance > 0.97 and spelling
            else rng.choice(pool)
        )
    look_alikes = [s for stroke in recipe.strokes for s in stroke.starts_as if s in signer.symbols]
    return text + (rng.choice(look_alikes) if look_alikes and rng.random() < 0.2 else "")


def _labelled(
    stream: Stream, recipe: Recipe, shapes: ShapeReader, cues: Cues, rng: np.random.Generator
) -> tuple[Floats, Floats]:
    """A stream's cues, then a gap, with what the network should say on each tick."""
    ticker, recording = Ticker(), stream.recording
    seen = np.isfinite(recording.hands[:, 0, 0, 0])
    frames = zip(recording.time[seen].tolist(), recording.hands[seen, 0], strict=True)
    time, hands = map(
        np.array, zip(*(tick for frame in frames for tick in ticker.until(*frame)), strict=True)
    )
    truth = np.zeros((len(time), 1 + len(recipe.strokes)), np.float32)
    drawn = [stroke.letter for stroke in recipe.strokes]
    evidence, no_letter = shapes.read(hands)
    for span in stream.spans:
        held = (time >= span.start - TICK_SECONDS / 2) & (time <= span.end + TICK_SECONDS / 2)
        truth[held, 0] = 1
        if rng.random() < UNFAMILIAR:
            near = np.abs(time - (span.start + span.end) / 2) < 0.8 * (span.end - span.start) + 0.03
            no_letter[near] += (1 - no_letter[near]) * min(rng.uniform(0.3, 1.3), 1)
        if span.drawn_at is not None:
            early = min(STROKE_ENDING * (span.drawn_at - span.start), 0.2) + TICK_SECONDS
            ending = (time >= span.drawn_at - early) & (time <= span.drawn_at + TICK_SECONDS)
            truth[ending, 1 + drawn.index(span.symbol)] = 1
    for before, after in zip(stream.spans, stream.spans[1:], strict=False):
        truth[np.abs(time - (before.end + after.start) / 2) <= TICK_SECONDS, 0] = 0
    gap = WINDOW_TICKS // 2
    return (
        np.pad(cues(hands, evidence, no_letter), ((gap, AHEAD_TICKS), (0, 0))),
        np.pad(truth, ((gap + AHEAD_TICKS, 0), (0, 0)), constant_values=np.nan),
    )


def _idle_streams() -> list[Stream]:
    streams = []
    for clip in load_clips("not-signing/idle.npz"):
        for slot in (0, 1):
            hands = clip.recording.hands[:, [slot, slot]]
            if np.isfinite(hands[:, 0, 0, 0]).mean() > 0.7:
                streams.append(Stream(replace(clip.recording, hands=hands), []))
    return streams


def synthesise(
    recipe: Recipe, stills: Stills, shapes: ShapeReader, count: int, rng: np.random.Generator
) -> tuple[Floats, Floats]:
    """Cues and truth for `count` streams, and for idle hands, end to end."""
    people = [stills[stills.signers == name] for name in np.unique(stills.signers)]
    signers = []
    for person in people:
        # The classifier knows these stills too well. Distorted, they are as hard as a stranger's.
        for amount in (0, 0.3, 0.6, 1.0):
            hands = anatomy.varied(person.hands, rng, amount)
            signers.append(Signer(replace(person, hands=hands), recipe.strokes))
    variety = np.array([len(signer.symbols) for signer in signers]) ** 2
    streams = _idle_streams()
    for index in rng.choice(len(signers), count, p=variety / variety.sum()):
        style = Style.random(rng)
        if rng.random() < 0.1:
            streams.append(Stream(signers[index].gesture(style, rng), []))
            continue
        streams.append(signers[index].stream(_text(signers[index], recipe, style, rng), style, rng))
    cues = Cues(recipe.alphabet())
    usable = [s for s in streams if np.isfinite(s.recording.hands[:, 0, 0, 0]).any()]
    parts = [
        _labelled(usable[index], recipe, shapes, cues, rng)
        for index in rng.permutation(len(usable))
    ]
    rows, truth = map(np.concatenate, zip(*parts, strict=True))
    return rows, truth


def windows(rows: Floats, count: int, ticks: int, rng: np.random.Generator) -> anatomy.Array:
    """Indices (count, ticks) of random stretches."""
    return rng.integers(len(rows) - ticks, size=(count, 1)) + np.arange(ticks)


def train_rhythm(
    recipe: Recipe, rows: Floats, truth: Floats, steps: int, rng: np.random.Generator
) -> nn.Module:
    torch.manual_seed(0)
    network = RhythmNetwork(rows.shape[1], len(recipe.strokes))
    mirror = Cues(recipe.alphabet()).mirror

    def loss() -> torch.Tensor:
        ticks = windows(rows, BATCH, BATCH_TICKS + WINDOW_TICKS - 1, rng)
        batch = rows[ticks]
        batch[::2] *= mirror
        wanted = torch.from_numpy(truth[ticks[:, WINDOW_TICKS - 1 :]])
        known = wanted.isfinite()
        scores = network(torch.from_numpy(batch), every_tick=True)
        return binary_cross_entropy_with_logits(scores[known], wanted[known])

    return fit(network, loss, steps, rate=6e-3)
