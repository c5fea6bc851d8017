"""Scores stretches of signing with the sign pack."""

import hashlib
from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from handsay.body.body import Body
from handsay.body.pose import Pose
from handsay.landmarks import Floats
from handsay.packs import Pack
from handsay.reading.example import Example
from handsay.reading.signs.encoder import Activity, Encoder
from handsay.reading.signs.features import both_hands, segment_features
from handsay.reading.signs.glossary import BuiltIn, Calibration, Glossary, Match
from handsay.reading.signs.segments import Scoring, Segment
from handsay.reading.signs.strip import RATE, Strip, whole_strip
from handsay.reading.signs.tempo import rushed
from handsay.reading.signs.vocabulary import choose
from handsay.recordings.recording import Recording

LONGEST_SIGN_SECONDS = 3.0
"""Longer segments are scored only when a taught phrase needs them. Repeats are joined anyway."""
SLOWER = 1.4
"""A taught phrase may be signed this much more slowly than its example."""
UNLIKELY = 0.01
"""The encoder is spared a segment whose chance of being a sign is below this."""
TAUGHT_SIMILARITY = (0.6, 0.85)
"""Over this range a taught example overrules the gate, which knows only the look of ASL."""

Memory = dict[tuple[str, bytes], tuple[Floats, float]]
"""Each example's embedding and seconds, by the encoder's checksum and the example's `digest`.

It is kept between readers, so that only new examples cost time."""


def digest(recording: Recording) -> bytes:
    arrays = recording.time, recording.hands, recording.head
    return hashlib.sha256(b"".join(array.tobytes() for array in arrays)).digest()


def example_strip(recording: Recording) -> Strip:
    return still_or_moving(list(map(Body().follow, recording)))


def still_or_moving(poses: Sequence[Pose]) -> Strip:
    """Empty if no hand is raised. A photo is a sign held for half a second."""
    strip = whole_strip(poses)
    return np.repeat(strip, RATE // 2, axis=0) if len(strip) == 1 else strip


class Recogniser:
    def __init__(
        self,
        pack: Pack,
        vocabulary: str | Iterable[str],
        examples: Sequence[Example] = (),
        memory: Memory | None = None,
    ) -> None:
        """`vocabulary` is `everyday`, `all`, `taught` or a list of glosses."""
        self._pack = pack
        self.encoder = Encoder(pack)
        self.scoring = Scoring(**pack.parameters["scoring"])
        self.calibration = Calibration(**pack.parameters["calibration"])
        self.built_in = BuiltIn.of(pack)
        memory = {} if memory is None else memory
        takes: dict[str, list[Floats]] = {}
        lengths = [0.0]
        for example in examples:
            key = pack.checksums["encoder.tflite"], digest(example.recording)
            if key not in memory and len(strip := example_strip(example.recording)):
                memory[key] = self.embed(strip), len(strip) / RATE
            if key in memory:
                takes.setdefault(example.name, []).append(memory[key][0])
                lengths.append(memory[key][1])
        self.longest_seconds = max(LONGEST_SIGN_SECONDS, SLOWER * max(lengths))
        self.taught = {name: np.stack(embeddings) for name, embeddings in takes.items()}
        if isinstance(vocabulary, str):
            every = [names[0] for names in self.built_in.entries]
            vocabulary = {"everyday": self.built_in.everyday, "all": every, "taught": []}[
                vocabulary
            ]
        self.labels = choose(self.built_in.entries, vocabulary, self.taught)
        self.glossary = Glossary(self.built_in, self.calibration, self.labels, self.taught)

    def untaught(self) -> "Recogniser":
        """Another, of every built-in sign and no taught one."""
        return Recogniser(self._pack, "all")

    def embed(self, strip: Strip) -> Floats:
        return self.encoder.embed(segment_features([strip])[0])

    def is_taught(self, strip: Strip) -> bool:
        """Whether the strip, taken whole, is plainly a taught sign."""
        _, to_taught = self.glossary.likeness(self.embed(strip), 1.0)
        return bool(to_taught >= TAUGHT_SIMILARITY[1])

    def match(self, strip: Strip) -> Match:
        """The strip, taken whole as one sign."""
        (features,) = segment_features([strip])
        return self.glossary.match(self.encoder.embed(features), both_hands(features))

    def score(
        self, blanks: Sequence[Segment], features: Floats, possible: Sequence[bool], rush: float
    ) -> list[Segment]:
        """`blanks` have only their bounds and weight. `possible` is false for one whose movement
        rules out reading it as a sign. `rush` is the chance that the signing is fluent."""
        scored = [
            Segment(blank.start, blank.end, blank.weight, self.encoder.activity(one).tolist())
            for blank, one in zip(blanks, features, strict=True)
        ]
        rows = [
            row
            for row, segment in enumerate(scored)
            if self.taught or (possible[row] and segment.one_sign + rush >= UNLIKELY)
        ]
        if not rows:
            return scored
        embeddings = np.stack([self.encoder.embed(features[row]) for row in rows])
        both = np.array([both_hands(features[row]) for row in rows], np.float32)
        similarity, to_taught = self.glossary.likeness(embeddings, both)
        for at, taught in enumerate(np.interp(to_taught, TAUGHT_SIMILARITY, (0, 1)).tolist()):
            segment = replace(
                scored[rows[at]],
                embedding=embeddings[at] if possible[rows[at]] else None,
                both_hands=float(both[at]),
                similarity=float(similarity[at]),
                rush=rush,
            )
            chances = [chance * (1 - taught) for chance in rushed(segment)]
            chances[Activity.SIGN] += taught
            scored[rows[at]] = replace(segment, chances=chances)
        return scored
