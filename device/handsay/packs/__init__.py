"""Model packs: weights, the thresholds calibrated for them, and their terms."""

from handsay.packs.pack import CARD, FORMAT, MANIFEST, Pack
from handsay.packs.shelf import AS_SHIPPED, SHIPPED, Shelf, has_pack, open_pack

__all__ = [
    "AS_SHIPPED",
    "CARD",
    "FORMAT",
    "MANIFEST",
    "SHIPPED",
    "Pack",
    "Shelf",
    "has_pack",
    "open_pack",
]
