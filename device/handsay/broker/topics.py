"""A box's names on the broker."""

import hashlib
import re
from dataclasses import dataclass
from functools import cached_property

ONLINE, OFFLINE = "online", "offline"


@dataclass(frozen=True)
class Topics:
    box: str
    discovery_prefix: str

    @cached_property
    def id(self) -> str:
        """The name in the characters that Home Assistant allows, with a digest if any were lost."""
        words = re.findall(r"[a-z0-9_-]+", self.box.lower())
        if " ".join(words) != self.box.lower():
            words.append(hashlib.sha256(self.box.encode()).hexdigest()[:6])
        return "-".join(words)

    def own(self, leaf: str) -> str:
        return f"handsay/{self.id}/{leaf}"

    @property
    def home_assistant(self) -> str:
        """Where it says `online` each time that it starts or reconnects."""
        return f"{self.discovery_prefix}/status"
