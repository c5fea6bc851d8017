"""The guide pack's model card."""

from collections.abc import Sequence

from handsay_training.guide.averaging import Average


def model_card(averages: Sequence[Average]) -> str:
    signers = [average.signers for average in averages]
    return f"""# guide-ase: how the ASL signs are made

**Non-commercial use only.** Without this pack the guide lists built-in signs with no film, and the
demo only spells. Nothing is read with it.

`movements.npz` holds one movement of a right-handed signer for each of {len(averages):,} signs.
Each is the mean of {min(signers)} to {max(signers)} signers; {signers.count(2):,} have two.
No clip of any one person is in it.

`handsay-train guide` builds it and prints its figures, which are in handsay's `docs/figures.md`.
It brings a sign's clips into step by dynamic time warping, mirrors left-handers, and averages the
signers who use the same variant. An average that `signs-ase` does not take for its sign is dropped.

## Limits

- It shows one variant of a sign, and the device may know others.
- A sign has no movement if no two training signers make it alike.
- It shows hands only: no mouthing, eyebrows or body.
- The face's place in the clips is an estimate, so a hand can miss the spot that it should touch.
- Averaging softens small repeated movements. Where one hand hid the other, only one may be shown.
- No fluent signer has checked the movements. They are a reminder, and no way to learn ASL.

## Credit

| Data | By | Terms |
|---|---|---|
| WLASL | Li et al. 2020 | C-UDA; its authors allow no commercial use |
"""
