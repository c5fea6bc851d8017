"""Keeps other web sites, open in a browser on this machine, away from the camera and the talk."""

import re

from flask import Flask, Response, abort, request

LOOPBACK_HOST = re.compile(r"(localhost|127\.0\.0\.1|\[::1\])(:\d{1,5})?", re.IGNORECASE)
"""Any port, because an SSH tunnel changes it."""
HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
        "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    ),
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
}


def guard_loopback(app: Flask) -> None:
    @app.before_request
    def refuse_foreigners() -> None:
        # A site that points its own name at 127.0.0.1 would otherwise count as this page's origin.
        if not LOOPBACK_HOST.fullmatch(request.headers.get("Host", "")):
            abort(403, "Open this page as 127.0.0.1 or localhost.")
        # Another site could not read a stream, but it could use them all up.
        fetched_by = request.headers.get("Sec-Fetch-Site", "none")
        if request.path != "/" and fetched_by not in ("same-origin", "none"):
            abort(403, "Other sites may not use this API.")

    @app.after_request
    def restrict(response: Response) -> Response:
        response.headers.update(HEADERS)
        response.headers.setdefault("Cache-Control", "no-store")
        return response
