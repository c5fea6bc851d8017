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
from handsay.reading.signs.strokes import stroke_rows
from handsay.reading.signs.vocabulary import choose, numbers_by_name, plain
from handsay.reading.tokens import Mode
from handsay.stages import sign_pack_for
from handsay_training.corpus import Clip
from handsay_training.packing import make_pack, npz_bytes

PROTOTYPES, GLOSSES = "prototypes.npz", "glosses.json"
MOST_PROTOTYPES = 8
"""For one label. More takes than this are averaged into groups."""
OWN_USAGE = 0.97
"""People film the signs that they use: each is as common as this quantile of the built-in ones."""
TWIN_USAGE = 1e-3
UNKNOWN_SIGNS = 40
"""Signing that a small pack lacks is as common as this many of its signs. Fewer would drop it
without a [?]; more makes known signs doubtful."""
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
        arrays = self._prototypes(takes)
        arrays["usage"] = self._usage(arrays, list(takes), list(shown))
        files = {name: self.base.read(name) for name in self.base.checksums} | {
            PROTOTYPES: npz_bytes(**arrays),
            GLOSSES: json.dumps(names).encode(),
            EXAMPLES: npz_bytes(**example_arrays(examples)),
        }
        return make_pack(
            f"signs-{self._language}",
            files,
            version=self._version,
            licence=self.base.licence,
            commercial_use=self.base.commercial_use,
            features=FEATURES,
            parameters=self._parameters(list(shown.values())),
        )

    def _parameters(self, labels: Sequence[str]) -> dict[str, Any]:
        calibration = self.base.parameters["calibration"]
        usual = self.base.parameters.get("usual_outside_share", calibration["outside_share"])
        outside = max(usual, UNKNOWN_SIGNS / (UNKNOWN_SIGNS + len(labels)))
        return {
            **self.base.parameters,
            "language": self._language,
            "letters": [label for label in labels if len(label) == 1 and label.isalpha()],
            "calibration": calibration | {"outside_share": outside},
            "usual_outside_share": usual,
        }

    def _names(self, labels: Iterable[str]) -> dict[str, Any]:
        names: dict[str, Any] = json.loads(self.base.read(GLOSSES))
        if not self._extends:
            # Nameless, they still show what signing looks like, so that the unknown becomes [?].
            names |= {"entries": [[""] for _ in names["entries"]], "everyday": []}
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

    def _prototypes(self, takes: dict[int, list[_Take]]) -> Arrays:
        base = self.base.arrays(PROTOTYPES)
        base.setdefault("own", np.zeros(len(base["owners"]), np.bool_))
        kept = ~(base["own"] & np.isin(base["owners"], list(takes)))
        parts = [{key: base[key][kept] for key in ("prototypes", "owners", "two_handed", "own")}]
        for number, own in takes.items():
            groups = _grouped(own)
            directions = unit(np.stack([np.sum([t.embedding for t in g], axis=0) for g in groups]))
            steps = np.round(prototypes_of(directions) / base["scale"])
            parts.append(
                {
                    "prototypes": steps.clip(-127, 127),
                    "owners": np.full(len(groups), number),
                    "two_handed": np.array([min(t.both_hands for t in g) for g in groups]),
                    "own": np.ones(len(groups)),
                }
            )
        joined = {k: np.concatenate([p[k] for p in parts]).astype(base[k].dtype) for k in parts[0]}
        order = np.argsort(joined["owners"], kind="stable")
        return base | {key: column[order] for key, column in joined.items()}

    def _usage(self, arrays: Arrays, own: list[int], everyday: list[int]) -> Floats:
        """A sign out of use that looks just like an own one would leave it always in doubt."""
        before, owners = arrays["usage"], arrays["owners"]
        usage: Floats = np.full(owners[-1] + 1, np.median(before), before.dtype)
        if self._extends:
            usage[: len(before)] = before
        usage[own] = usage[own].clip(np.quantile(before, OWN_USAGE))
        prototypes = arrays["prototypes"] * arrays["scale"]
        unused = ~np.isin(owners, everyday)
        alike = (prototypes[unused] @ prototypes[np.isin(owners, own)].T).max(axis=1, initial=-1)
        twin = alike > self.base.parameters["calibration"]["same_sign_similarity"]
        usage[owners[unused][twin]] = np.median(before) * TWIN_USAGE
        return usage


def _grouped(takes: Sequence[_Take]) -> list[list[_Take]]:
    """Around the takes that are least alike, so that a rare variant keeps a prototype."""
    embeddings = np.stack([take.embedding for take in takes])
    alike, seeds = embeddings @ embeddings.T, [0]
    while len(seeds) < min(len(takes), MOST_PROTOTYPES):
        seeds.append(int(alike[seeds].max(axis=0).argmin()))
    nearest = alike[seeds].argmax(axis=0)
    return [
        [takes[i] for i in np.flatnonzero(nearest == group).tolist()]
        for group in np.unique(nearest)
    ]


def _unusual(takes: Sequence[_Take]) -> list[_Take]:
    """Typical takes of a sign that only an example can get past the gate. Most signs need none."""
    if np.mean([take.unusual for take in takes]) < 0.5:
        return []
    middle = np.sum([take.embedding for take in takes], axis=0)
    return sorted(takes, key=lambda take: -float(take.embedding @ middle))[:KEPT_EXAMPLES]
