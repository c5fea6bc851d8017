"""The pack files in a data folder. Each name's newest is the one in use, and there is no index.

So an install is one rename and a rollback is one removal, and neither can be left half done.
"""

import re
from dataclasses import dataclass
from pathlib import Path

from handsay.packs.forms import SUFFIX
from handsay.packs.pack import PACK_NAME

FOLDER = "packs"
NUMBERED = re.compile(rf"([1-9][0-9]*)-({PACK_NAME.pattern}){re.escape(SUFFIX)}")


@dataclass(frozen=True, order=True)
class Installed:
    number: int
    """Rises with each install. The clock of a box cannot be trusted to."""
    name: str
    folder: Path

    @property
    def path(self) -> Path:
        return self.folder / f"{self.number}-{self.name}{SUFFIX}"


def installed_in(data_dir: Path) -> list[Installed]:
    """Newest first."""
    folder = data_dir / FOLDER
    try:
        names = [NUMBERED.fullmatch(path.name) for path in folder.iterdir()]
    except (FileNotFoundError, NotADirectoryError):
        return []
    return sorted((Installed(int(m[1]), m[2], folder) for m in names if m), reverse=True)
