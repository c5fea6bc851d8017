"""Which version of each pack is in use."""

import json
import logging
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Self

import handsay_models
from handsay.errors import PackError
from handsay.packs.forms import load_pack
from handsay.packs.installed import Installed, installed_in
from handsay.packs.pack import CARD, MANIFEST, Pack

SHIPPED = Path(handsay_models.__file__).parent

log = logging.getLogger(__name__)


class Shelf:
    """The shipped packs, overlaid by those installed in a data folder. It never writes.

    A version that cannot be used is passed over for the one before it.
    """

    def __init__(self, data_dir: Path | None = None, folders: Sequence[Path] = (SHIPPED,)) -> None:
        """`folders` hold the shipped packs. The first that has a name hides it in the rest."""
        self.data_dir, self._folders = data_dir, folders
        self._features: dict[str, int] = {}
        self._reported: set[str] = set()

    @classmethod
    def over(cls, folder: Path) -> Self:
        """As if the packs in `folder` were shipped."""
        return cls(folders=(folder, SHIPPED))

    def names(self) -> list[str]:
        """Of every pack that is here, whole or not."""
        folders = [path for folder in self._folders for path in folder.glob("*") if _is_pack(path)]
        return sorted({path.name for path in folders} | {one.name for one in self._installed()})

    def has(self, name: str) -> bool:
        """Whether some version of it is whole."""
        return any(isinstance(version, Pack) for version in self.versions(name))

    def open(self, name: str, features: int | None = None) -> Pack:
        """The newest version that is whole and was made for this version of the feature code."""
        if features is not None:
            self._features[name] = features
        pack, problems = self._choose(name)
        if pack is None and not problems:
            there = ", ".join(self.names()) or "none"
            raise PackError(f"There is no model pack called {name}, only: {there}.")
        if pack is None:
            raise PackError(problems[0])
        for problem in set(problems) - self._reported:
            self._reported.add(problem)
            log.warning("%s", problem)
        return pack

    def usable(self, name: str) -> list[Pack]:
        """The version in use, and those that a rollback would reach."""
        return [version for version in self.versions(name) if isinstance(version, Pack)]

    def is_shipped(self, path: Path) -> bool:
        return path.parent in self._folders

    def versions(self, name: str) -> Iterator[Pack | PackError]:
        """Newest first, and the shipped one last."""
        shipped = [folder / name for folder in self._folders if _is_pack(folder / name)]
        for path in [one.path for one in self._installed() if one.name == name] + shipped[:1]:
            try:
                yield self._load(name, path)
            except PackError as error:
                if path.exists():  # Or else it was rolled back just now.
                    yield error

    def revision(self) -> tuple[tuple[str, int, int, int], ...]:
        """Changes with every install and rollback, and when an installed file is written to."""
        stamps = []
        for one in self._installed():
            with suppress(OSError):
                status = one.path.stat()
                stamps.append((one.path.name, status.st_ino, status.st_size, status.st_mtime_ns))
        return tuple(stamps)

    def problems(self) -> list[str]:
        """A line for each version that is passed over. It reads every pack in use."""
        problems = [problem for name in self.names() for problem in self._choose(name)[1]]
        try:
            if self.data_dir:
                installed_in(self.data_dir)
        except OSError as error:
            problems.append(
                f"Cannot read {error.filename}: {error.strerror}. The shipped packs are in use."
            )
        return problems

    def _installed(self) -> list[Installed]:
        with suppress(OSError):
            return installed_in(self.data_dir) if self.data_dir else []
        return []

    def _load(self, name: str, path: Path) -> Pack:
        try:
            pack = load_pack(path)
            if pack.name != name:
                raise PackError(f"{path} is damaged: it calls itself {pack.name}.")
            if (features := self._features.get(name, _usual_features(name))) is not None:
                pack.require_features(features)
        except PackError as error:
            advice = f"Install it again, or run `handsay models rollback {name}`."
            if self.is_shipped(path):
                advice = "Reinstall handsay."
            raise PackError(f"{error} {advice}") from error
        return pack

    def _choose(self, name: str) -> tuple[Pack | None, list[str]]:
        problems: list[str] = []
        for version in self.versions(name):
            if isinstance(version, Pack):
                instead = f"Until then, {name} {version.version} is in use."
                return version, [f"{problem} {instead}" for problem in problems]
            problems.append(str(version))
        return None, problems


AS_SHIPPED = Shelf()


def has_pack(name: str, root: Path = SHIPPED) -> bool:
    return (root / name / MANIFEST).exists()


def open_pack(name: str, features: int, root: Path = SHIPPED) -> Pack:
    """From one folder of packs, whatever is installed."""
    return Shelf(folders=[root]).open(name, features)


def _usual_features(name: str) -> int | None:
    """Until a stage asks for the pack, the shipped ones of its kind show what it will want."""
    for path in SHIPPED.glob(f"{name.partition('-')[0]}*/{MANIFEST}"):
        with suppress(OSError, ValueError, KeyError, TypeError):
            return int(json.loads(path.read_bytes())["features"])
    return None


def _is_pack(path: Path) -> bool:
    """A pack that has lost its manifest is still known by its card."""
    return (path / MANIFEST).exists() or (path / CARD).exists()
