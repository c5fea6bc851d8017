"""A folder that gets one file for each input."""

from collections.abc import Sequence
from pathlib import Path

from handsay.errors import HandsayError, InputError


class Outputs:
    """An input's file is `<stem><suffix>`. Of two inputs with one stem, the first has it."""

    def __init__(self, folder: Path, names: Sequence[str], suffix: str) -> None:
        try:
            folder.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise HandsayError(f"Cannot make the folder {folder}: {error.strerror}.") from error
        self._folder, self._suffix = folder, suffix
        self._owners = {self._target(name): name for name in reversed(names)}

    def path_for(self, name: str) -> Path:
        target = self._target(name)
        if (owner := self._owners[target]) != name:
            raise InputError(f"{name} would replace {target}, made from {owner}. Rename it.")
        return target

    def _target(self, name: str) -> Path:
        return self._folder / f"{Path(name).stem}{self._suffix}"
