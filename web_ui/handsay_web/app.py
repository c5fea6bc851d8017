"""The desk listener's routes."""

from dataclasses import asdict

from flask import Flask, Response, abort, jsonify, request
from werkzeug.exceptions import HTTPException

from handsay.conversation.history import History
from handsay.errors import HandsayError
from handsay.events import Events
from handsay.health import Health
from handsay.preview import Preview
from handsay_web.guards import guard_loopback
from handsay_web.pictures import picture_stream
from handsay_web.shapes import message_to_json
from handsay_web.streams import Streams, event_stream

USUAL_PAGE = 100
LARGEST_PAGE = 1000
LARGEST_ID = 2**53


def desk_app(history: History, events: Events, health: Health, preview: Preview) -> Flask:
    app = Flask(__name__)
    guard_loopback(app)
    streams = Streams()

    @app.get("/")
    def desk_page() -> Response:
        return app.send_static_file("desk.html")

    @app.get("/api/messages")
    def messages() -> Response:
        limit = _number("limit", request.args.get("limit"), 1, LARGEST_PAGE) or USUAL_PAGE
        before, after = (_number(key, request.args.get(key)) for key in ("before", "after"))
        found = history.page(limit + 1, before, after)
        page = found[-limit:] if after is None else found[:limit]
        return jsonify(messages=list(map(message_to_json, page)), more=len(found) > limit)

    @app.get("/api/events")
    def live_events() -> Response:
        last_id = _number("Last-Event-ID", request.headers.get("Last-Event-ID"))
        return streams.open(event_stream(events, history, health, last_id))

    @app.get("/api/preview")
    def live_pictures() -> Response:
        return streams.open(picture_stream(preview))

    @app.get("/api/health")
    def checkup() -> Response:
        return jsonify(asdict(health.checkup()))

    @app.errorhandler(HTTPException)
    def refusal(error: HTTPException) -> tuple[Response, int]:
        return jsonify(error=error.description), error.code or 500

    @app.errorhandler(HandsayError)
    def fault(error: HandsayError) -> tuple[Response, int]:
        return jsonify(error=str(error)), 503

    return app


def _number(name: str, text: str | None, least: int = 0, most: int = LARGEST_ID) -> int | None:
    if text is None:
        return None
    if not (text.isdecimal() and len(text) < 20 and least <= int(text) <= most):
        abort(400, f"{name} must be a whole number from {least} to {most}.")
    return int(text)
