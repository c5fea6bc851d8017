"""How phones reach the box: its names, its addresses and its certificate."""

import fnmatch
import ssl
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from handsay.access.addresses import own_addresses, phone_urls
from handsay.access.certificate import Certificate, own_certificate, supplied_certificate
from handsay.access.pairing import Pairing
from handsay.errors import ConflictError, InputError
from handsay.settings import WebSettings, host_name
from handsay.store.devices import Role


@dataclass(frozen=True)
class Invitation:
    code: str
    addresses: tuple[str, ...]
    link: str
    """The code is in its fragment, which a browser sends to no one."""
    fingerprint: str
    warning: bool
    """Browsers will warn of the certificate."""


class Entrance:
    def __init__(
        self, web: WebSettings, data_dir: Path, addresses: Callable[[], list[str]] = own_addresses
    ) -> None:
        self.web, self._data_dir, self.addresses = web, data_dir, addresses
        self.certificate: Certificate | None = None
        self.problem = ""
        self._stamps: list[float] | None = None
        self.refresh()

    def refresh(self) -> None:
        """Takes up an owner's certificate when it is renewed or mended."""
        web = self.web
        paths = [Path(name) for name in (web.certificate, web.key) if name]
        try:
            stamps = [path.stat().st_ctime for path in paths]
        except OSError:
            stamps = []
        if web.plain_http or not web.phone_port or stamps == self._stamps:
            return
        self._stamps, self.problem = stamps, ""
        try:
            if paths:
                self.certificate = supplied_certificate(paths[0], paths[-1])
        except InputError as error:
            self.problem = f"{error} Phones are served with another meanwhile."
        self.certificate = self.certificate or own_certificate(self._data_dir)

    def tls(self) -> ssl.SSLContext | None:
        return self.certificate.context if self.certificate else None

    def urls(self) -> tuple[str, ...]:
        return phone_urls(self.web, self._names(), self.addresses()) if self.web.phone_port else ()

    def is_own(self, host: str) -> bool:
        """Whether a request's Host, without its port, names this box."""
        host, own = host.lower().removesuffix("."), host_name().lower()
        names = ["localhost", "127.0.0.1", own, f"{own}.local", *self._names()]
        return any(fnmatch.fnmatchcase(host, name) for name in names) or host in self.addresses()

    def invite(self, pairing: Pairing, role: Role) -> Invitation:
        if not (urls := self.urls()):
            raise ConflictError("The phone listener is off. Set web.phone_port to pair a phone.")
        code, certificate = pairing.new_code(role), self.certificate
        fingerprint = certificate.fingerprint if certificate else ""
        warning = certificate is not None and not certificate.supplied
        return Invitation(code, urls, f"{urls[0]}#code={code}", fingerprint, warning)

    def _names(self) -> list[str]:
        certified = self.certificate.names if self.certificate else ()
        return [*certified, *map(str.lower, self.web.hosts)]
