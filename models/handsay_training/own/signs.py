"""Own signs, as prototypes in the space of the present encoder, which is left as it is.

So taught signs, the gate and the calibration all carry over.
"""

import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from handsay.landmarks import Floats
from handsay.packs import Pack, Shelf
from handsay.packs.examples import EXAMPLES, example_arrays, examples_in
from handsay.reading.example import Example
from handsay.reading.signs.encoder import Activity, Encoder, unit
from handsay.reading.signs.features import FEATURES, both_hands, segment_features
from handsay.reading.signs.glossary import prototypes_of
from handsay.reading.signs.recogniser import LONGEST_SIGN_SECONDS, example_strip
from handsay.reading.signs.strip import RATE
from handsay.reading.signs.vocabulary import choose, numbers_by_name, plain
from handsay.reading.tokens import Mode
from handsay.stages import sign_pack_for
from handsay_training.corpus import Clip
from handsay_training.packing import make_pack, npz_bytes
from handsay_training.signs.takes import stroke_rows

PROTOTYPES, GLOSSES = "prototypes.npz", "glosses.json"
MOST_PROTOTYPES = 8
"""For one label. More takes than this are averaged into groups."""
OWN_USAGE = 0.97
"""People film the signs that they use: each is as common as this quantile of the built-in ones."""
NOT_A_SIGN = [Activity.FRAGMENT, Activity.SPELLING, Activity.IDLE]
KEPT_EXAMPLES = 3
"""Of a sign that the gate would turn away. Each takes a little time whenever the pack is opened."""

Arrays = dict[str, NDArray[Any]]


@dataclass(frozen=True)
class _Take:
    clip: Clip
    embedding: Floats
    both_hands: float
    unusual: bool
    """Too still, too long or too unlike ASL to be taken for one sign."""


class OwnSigns:
    """Adds to a language's signs, or starts them. A label that was added before is replaced."""

    mode = Mode.AUTO

    def __init__(self, language: str, packs: Shelf, version: str) -> None:
        self._language, self._version = language, version
        self.base = packs.open(sign_pack_for(language, packs), FEATURES)
        self._extends = self.base.parameters["language"] == language
        self._encoder = Encoder(self.base)
        self._takes: dict[str, _Take] = {}

    def shown_as(self, labels: Iterable[str]) -> dict[str, str]:
        """A synonym of an everyday sign joins it, and is shown under that sign's name."""
        names = self._names(labels := list(labels))
        numbers = numbers_by_name(names["entries"])
        shown = choose(names["entries"], names["everyday"])
        return {label: shown[numbers[plain(label)]] for label in labels}

    def train(self, clips: Sequence[Clip]) -> Pack:
        names = self._names(clip.label for clip in clips)
        numbers = numbers_by_name(names["entries"])
        takes: dict[int, list[_Take]] = {}
        for clip in clips:
            takes.setdefault(numbers[plain(clip.label)], []).append(self._take(clip))
        shown = choose(names["entries"], names["everyday"])
        examples = examples_in(self.base) if self._extends else []
        examples = [one for one in examples if numbers[plain(one.name)] not in takes]
        for number, own in takes.items():
            examples += [Example(shown[number], take.clip.recording) for take in _unusual(own)]
        files = {name: self.base.read(name) for name in self.base.checksums} | {
            PROTOTYPES: npz_bytes(**self._prototypes(takes, len(names["entries"]))),
            GLOSSES: json.dumps(names).encode(),
            EXAMPLES: npz_bytes(**example_arrays(examples)),
        }
        letters = [name for name, *_ in names["entries"] if len(name) == 1 and name.isalpha()]
        return make_pack(
            f"signs-{self._language}",
            files,
            version=self._version,
            licence=self.base.licence,
            commercial_use=self.base.commercial_use,
            features=FEATURES,
            parameters={**self.base.parameters, "language": self._language, "letters": letters},
        )

    def _names(self, labels: Iterable[str]) -> dict[str, Any]:
        names: dict[str, Any] = json.loads(self.base.read(GLOSSES))
        if not self._extends:
            names |= {"entries": [], "everyday": []}
        numbers = numbers_by_name(names["entries"])
        in_use = set(choose(names["entries"], names["everyday"]))
        for label in dict.fromkeys(labels):
            number = numbers.setdefault(plain(label), len(names["entries"]))
            if number == len(names["entries"]):
                names["entries"].append([label])
            if number not in in_use:
                names["everyday"].append(label)
                in_use.add(number)
        return names | {"alarming": [name for name in names["alarming"] if plain(name) in numbers]}

    def _take(self, clip: Clip) -> _Take:
        if clip.source not in self._takes:
            strip = example_strip(clip.recording)
            stroke = strip[slice(*stroke_rows(strip))] if len(strip) > 2 else strip
            whole, core = segment_features([strip, stroke])
            self._takes[clip.source] = _Take(
                clip,
                unit(self._encoder.embed(whole) + self._encoder.embed(core)),
                both_hands(core),
                unusual=len(clip.recording) == 1
                or len(stroke) > LONGEST_SIGN_SECONDS * RATE
                or self._encoder.activity(whole)[NOT_A_SIGN].sum() > 0.5,
            )
        return self._takes[clip.source]

    def _prototypes(self, takes: dict[int, list[_Take]], entries: int) -> Arrays:
        base = self.base.arrays(PROTOTYPES)
        base.setdefault("own", np.zeros(len(base["owners"]), np.bool_))
        kept = ~(base["own"] & np.isin(base["owners"], list(takes))) & self._extends
        parts = [{key: base[key][kept] for key in ("prototypes", "owners", "two_handed", "own")}]
        for number, own in takes.items():
            groups = _grouped(own)
            directions = unit(np.stack([np.sum([t.embedding for t in g], axis=0) for g in groups]))
            parts.append(
                {
                    "prototypes": (prototypes_of(directions) / base["scale"])
                    .round()
                    .clip(-127, 127),
                    "owners": np.full(len(groups), number),
                    "two_handed": np.array([min(t.both_hands for t in g) for g in groups]),
                    "own": np.ones(len(groups)),
                }
            )
        joined = {k: np.concatenate([p[k] for p in parts]).astype(base[k].dtype) for k in parts[0]}
        order = np.argsort(joined["owners"], kind="stable")
        usage = np.zeros(entries, base["usage"].dtype)
        if self._extends:
            usage[: len(base["usage"])] = base["usage"]
        usage[list(takes)] = usage[list(takes)].clip(np.quantile(base["usage"], OWN_USAGE))
        return base | {key: column[order] for key, column in joined.items()} | {"usage": usage}


def _grouped(takes: Sequence[_Take]) -> list[list[_Take]]:
    """Around the takes that are least alike, so that a rare variant keeps a prototype."""
    embeddings = np.stack([take.embedding for take in takes])
    alike, seeds = embeddings @ embeddings.T, [0]
    while len(seeds) < min(len(takes), MOST_PROTOTYPES):
        seeds.append(int(alike[seeds].max(axis=0).argmin()))
    nearest = alike[seeds].argmax(axis=0)
    return [[takes[i] for i in np.flatnonzero(nearest == group)] for group in np.unique(nearest)]


def _unusual(takes: Sequence[_Take]) -> list[_Take]:
    """Typical takes of a sign that only an example can get past the gate. Most signs need none."""
    if np.mean([take.unusual for take in takes]) < 0.5:
        return []
    middle = np.sum([take.embedding for take in takes], axis=0)
    return sorted(takes, key=lambda take: -float(take.embedding @ middle))[:KEPT_EXAMPLES]
