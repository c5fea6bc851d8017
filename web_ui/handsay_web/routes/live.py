"""What is happening now."""

from dataclasses import asdict

from flask import Blueprint, Response, jsonify, request

from handsay.store.devices import Role
from handsay_web.box import Box
from handsay_web.caller import caller, number
from handsay_web.news import event_stream
from handsay_web.pictures import picture_stream
from handsay_web.streams import Streams


def live_routes(box: Box) -> Blueprint:
    routes = Blueprint("live", __name__)
    streams = Streams(box.pairing)

    @routes.get("/api/events")
    def events() -> Response:
        resumed = request.headers.get("Last-Event-ID", request.args.get("after"))
        stream = event_stream(box, caller(), number("The last event's id", resumed))
        return streams.open(stream, caller().device)

    @routes.get("/api/preview")
    def pictures() -> Response:
        return streams.open(picture_stream(box.preview), caller(Role.DESK).device)

    @routes.get("/api/health")
    def checkup() -> Response:
        return jsonify(asdict(box.health.checkup()))

    return routes
