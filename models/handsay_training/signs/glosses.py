"""The pack's entries: one for each meaning, under every name that the data has for it."""

from collections.abc import Iterable

from handsay_training.corpus import datasets


def read_list(name: str) -> list[str]:
    return (datasets() / "signs" / name).read_text(encoding="utf-8").splitlines()


class Glosses:
    def __init__(self, labels: Iterable[str]) -> None:
        synonyms = [tuple(line.split("|")) for line in read_list("synonyms.txt")]
        names_of = {name: names for names in synonyms for name in names}
        # A gloss of one letter is that letter of the manual alphabet, not a sign.
        glosses = {gloss for label in labels for gloss in label.split("|") if len(gloss) > 1}
        self.entries = sorted({names_of.get(gloss, (gloss,)) for gloss in glosses})
        self._numbers = {name: n for n, names in enumerate(self.entries) for name in names}

    def numbers(self, label: str) -> tuple[int, ...]:
        """The entries that a clip is filed under.

        Glosses that share a clip are often homonyms, so they stay separate entries.
        """
        known = (gloss for gloss in label.split("|") if gloss in self._numbers)
        return tuple(sorted({self._numbers[gloss] for gloss in known}))
