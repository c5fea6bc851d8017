"""Whether the guide's movements still look like their signs."""

from pathlib import Path

import numpy as np

from handsay.avatar.movements import at_full_rate, open_movements
from handsay.packs import Shelf
from handsay.stages import open_recogniser
from handsay_training.corpus import load_clips
from handsay_training.signs.takes import make_takes


def guide_figures(folder: Path) -> dict[str, str]:
    packs = Shelf.over(folder)
    movements = open_movements(packs, "ase")
    strangers = make_takes(load_clips("signs/dev/wlasl-*.npz"))
    figures: dict[str, str] = {}
    for vocabulary in ("everyday", "all"):
        recogniser = open_recogniser(vocabulary=vocabulary, packs=packs)
        labels = [label for label in recogniser.labels.values() if label in movements]
        strips = [at_full_rate(movements[label]) for label in labels]
        read = [recogniser.match(strip).ranked[0].label for strip in strips]
        averages = np.stack([recogniser.embed(strip) for strip in strips])
        found = [
            labels[int((averages @ recogniser.embed(take.stroke)).argmax())] in names
            for take in strangers
            if (names := set(take.label.split("|")) & set(labels))
        ]
        figures |= {
            f"`{vocabulary}`: signs with a movement": f"{len(labels)} of {len(recogniser.labels)}",
            f"`{vocabulary}`: read as their own sign": f"{np.mean(np.array(read) == labels):.1%}",
            f"`{vocabulary}`: dev clips nearest to their own sign's movement": (
                f"{np.mean(found):.1%} of {len(found)}"
            ),
        }
    return figures
