"""Lets the daemon start when its settings file has a mistake in it."""

import json
import os
import re
from contextlib import suppress
from dataclasses import asdict, replace
from pathlib import Path

from handsay.errors import HandsayError, InputError
from handsay.files import replacing
from handsay.settings import Profile, Settings, load_settings, settings_file
from handsay.validation import validated

FILE_NAME = "last-good-settings.json"


class DaemonSettings:
    """The file's, or else the last that worked, or else the defaults."""

    def __init__(self, named: Path | None, data_dir: Path) -> None:
        self._named, self._copy = named, data_dir / FILE_NAME
        self.problem = ""
        try:
            self.settings = load_settings(named)
        except InputError as error:
            last = self._last_good()
            if last is None and not settings_file(named).is_file():
                raise
            self.settings = last or Settings()
            self.problem = f"{error} The {'last good' if last else 'default'} settings are in use."
            if self._may_be_a_kiosk():  # Its visitors must not see each other's messages.
                box = replace(self.settings.box, profile=Profile.KIOSK)
                self.settings = replace(self.settings, box=box)

    def keep(self) -> None:
        """Once the daemon has started on them."""
        content = json.dumps(asdict(self.settings)).encode()
        if self.problem or not settings_file(self._named).exists():
            return
        with suppress(OSError):
            if self._copy.read_bytes() == content:
                return
        with suppress(HandsayError), replacing(self._copy) as file:
            os.fchmod(file.fileno(), 0o600)
            file.write(content)

    def mended(self) -> bool:
        with suppress(InputError):
            return bool(self.problem and load_settings(self._named))
        return False

    def _last_good(self) -> Settings | None:
        with suppress(OSError, ValueError, InputError):
            return validated(Settings, json.loads(self._copy.read_bytes()))
        return None

    def _may_be_a_kiosk(self) -> bool:
        with suppress(OSError):
            # Without its zeros, a file that was saved as UTF-16 can be searched too.
            content = settings_file(self._named).read_bytes().replace(b"\0", b"")
            return bool(re.search(rb"(?im)^[^#\n]*(kiosk|profile(?!\W*home\b))", content))
        return False
