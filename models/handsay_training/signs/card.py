"""The sign pack's model card."""

from collections.abc import Sequence

from handsay_training.signs.glosses import Glosses
from handsay_training.signs.takes import Take


def model_card(takes: Sequence[Take], glosses: Glosses) -> str:
    signers = len({(take.source, take.signer) for take in takes})
    return f"""# signs-ase: whole ASL signs

**Non-commercial use only.** handsay reads fingerspelling without this pack.

It knows {len(glosses.entries):,} signs: WLASL's glosses, less its letters, with synonyms merged. It
was trained on {len(takes):,} clips of {signers} signers.

| File | Holds |
|---|---|
| `encoder.tflite` | An int8 network from a segment of landmarks to an embedding |
| `gate.tflite` | An int8 network that tells signs from bad cuts, spelling and idle hands |
| `prototypes.npz` | Up to four embeddings for each sign, some for gesturing, and word frequencies |
| `glosses.json` | Each sign's names, the `everyday` list and the alarming signs |

`handsay-train signs` trains it. `handsay-train evaluate signs` and `evaluate continuous` print its
figures, which are in handsay's `docs/figures.md`.

## Limits

- Most signs have about five clips, from dictionary studios. A learner close to a laptop is read
  far less well than a fluent signer; teaching a sign helps that person.
- It sees hands and the place of the face. It does not see mouthing, eyebrows or the body, so signs
  that differ only in those are each other's alternatives.
- WLASL has no DON'T KNOW, DON'T LIKE, FALL, CHEST, LEG, FOOT or PILL, and few numbers above ten.
- It has seen no real fluent signing: its quick signs were synthesised from dictionary clips. It
  reads only a few words of a fluent sentence, and most of its doubtful guesses there are wrong.
- The gate's bad cuts, and most of its spelling and gesturing, were synthesised.
- Thresholds were calibrated with a sibling encoder, on training signers that it never saw.
  Those for tempo and for screening out gestures were set with the dev data in view.
- The `everyday` list, the synonyms, the alarming signs and the common needs are model-labelled.
- Accuracy has not been measured by age, skin tone or dialect.

## Credit

| Data | By | Terms |
|---|---|---|
| WLASL | Li et al. 2020 | C-UDA; its authors allow no commercial use |
| Signs at a desk; idle hands | traduttore, tamtridung, ayaanniaz | MIT |
| Stills for synthesised spelling | See `alphabet-ase` | Public domain, CC0, MIT, Apache-2.0 |
| Messages, for word frequencies | Vertanen and Kristensson 2011 | CC BY 4.0 |
| Book word counts | Google Books n-grams, via orgtre | CC BY 3.0 |
"""
