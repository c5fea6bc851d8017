"""The pages and their files."""

import functools
import gzip
import mimetypes
import zlib
from pathlib import Path

from flask import Blueprint, Response, abort, g, request
from werkzeug.security import safe_join

from handsay_web.guards import COOKIE, remember_device

STATIC = Path(__file__).parent.parent / "static"


def page_routes() -> Blueprint:
    routes = Blueprint("pages", __name__)

    @routes.get("/")
    def page() -> Response:
        response = asset(f"{g.caller.role if g.caller else 'pair'}.html")
        if g.caller and g.caller.device:
            remember_device(response, request.cookies[COOKIE])
        return response

    @routes.get("/static/<path:name>")
    def asset(name: str) -> Response:
        path = safe_join(str(STATIC), name)
        if not (path and path in _files()):
            abort(404, "There is no such file.")
        content = Path(path).read_bytes()
        response = Response(content, mimetype=mimetypes.guess_type(name)[0])
        if request.accept_encodings["gzip"]:
            response.data, response.content_encoding = _zipped(content), "gzip"
        response.headers.update({"Cache-Control": "private, no-cache", "Vary": "Accept-Encoding"})
        response.set_etag(f"{zlib.crc32(content):x}", weak=True)
        response.make_conditional(request)
        return response

    return routes


@functools.cache
def _files() -> set[str]:
    return {str(path) for path in STATIC.rglob("*.*")}


@functools.lru_cache(maxsize=100)
def _zipped(content: bytes) -> bytes:
    return gzip.compress(content)
