"""Keeps out other web sites, and devices that are not paired."""

import re
from collections.abc import Callable

from flask import Flask, Response, abort, g, redirect, request
from werkzeug.wrappers import Response as AnyResponse

from handsay.access.allowance import Allowance
from handsay.store.devices import Role
from handsay_web.box import Box
from handsay_web.caller import Caller

COOKIE = "handsay"
COOKIE_SECONDS = 400 * 86_400
"""The most that browsers allow. Each visit renews it."""
HOST = re.compile(r"([\w.-]+|\[::1\])(:\d{1,5})?", re.ASCII)
"""Any port, because an SSH tunnel changes it."""
LOOPBACK_HOSTS = ("localhost", "127.0.0.1", "[::1]")
OPEN_TO_ALL = ("pages.page", "pages.asset", "owner.pair")
HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data: blob:; "
        "media-src 'self'; connect-src 'self'; base-uri 'none'; form-action 'none'; "
        "frame-ancestors 'none'"
    ),
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


def guard_desk(app: Flask) -> None:
    def admit() -> None:
        g.caller = Caller(Role.DESK)

    _guard(app, lambda host: host.lower() in LOOPBACK_HOSTS, admit)


def guard_phones(app: Flask, box: Box) -> None:
    def admit() -> AnyResponse | None:
        if not (request.is_secure or box.settings.web.plain_http):
            return redirect(f"https://{request.host}/")
        device = box.pairing.device(request.cookies.get(COOKIE, ""))
        g.caller = Caller(device.role, device) if device else None
        if device is None and request.endpoint not in OPEN_TO_ALL:
            abort(401, "This device is not paired.")
        return None

    _guard(app, box.entrance.is_own, admit)


def remember_device(response: Response, secret: str) -> None:
    # Lax, so that a link from another app opens the page as paired. No GET changes anything.
    secure = request.is_secure
    response.set_cookie(
        COOKIE, secret, COOKIE_SECONDS, secure=secure, httponly=True, samesite="Lax"
    )


def _guard(
    app: Flask, is_own: Callable[[str], bool], admit: Callable[[], AnyResponse | None]
) -> None:
    writes = Allowance(burst=300, per_second=10)

    def refuse_foreigners() -> None:
        # A site that points its own name at this box would otherwise count as this page's origin.
        host = HOST.fullmatch(request.headers.get("Host", ""))
        if not (host and is_own(host[1])):
            abort(403, "Open this page by the box's own name or address.")
        # Another site could not read a stream, but it could use them all up.
        fetched_by = request.headers.get("Sec-Fetch-Site", "none")
        own_origin = f"{request.scheme}://{host[0]}".lower()
        foreign = request.headers.get("Origin", own_origin).lower() != own_origin
        if request.path != "/" and (foreign or fetched_by not in ("same-origin", "none")):
            abort(403, "Other sites may not use this API.")

    def limit_writes() -> None:
        if request.method in ("GET", "HEAD"):
            return
        # No other site can send this type without asking first, which is never granted.
        if not request.is_json:
            abort(415, "Send Content-Type: application/json.")
        if g.caller and request.endpoint != "alerts.call":
            writes.spend(g.caller)

    for check in (refuse_foreigners, admit, limit_writes):
        app.before_request(check)

    @app.after_request
    def restrict(response: Response) -> Response:
        response.headers.update(HEADERS)
        response.headers.setdefault("Cache-Control", "no-store")
        return response
