"""The two listeners' applications. They differ only in whom they admit."""

import math

from flask import Blueprint, Flask, Response, jsonify
from werkzeug.exceptions import HTTPException

from handsay import errors
from handsay_web.box import Box
from handsay_web.caller import desk_only
from handsay_web.guards import guard_desk, guard_phones
from handsay_web.guide import guide_routes
from handsay_web.routes.alerts import alert_routes
from handsay_web.routes.controls import control_routes
from handsay_web.routes.live import live_routes
from handsay_web.routes.messages import message_routes
from handsay_web.routes.owner import owner_routes
from handsay_web.routes.pages import page_routes
from handsay_web.server import LARGEST_REQUEST_BYTES

STATUSES = {
    errors.InputError: 400,
    errors.RefusedError: 403,
    errors.NotFoundError: 404,
    errors.ConflictError: 409,
    errors.TooSoonError: 429,
}


def desk_app(box: Box) -> Flask:
    app = _app(box)
    guard_desk(app)
    return app


def phone_app(box: Box) -> Flask:
    app = _app(box)
    guard_phones(app, box)
    return app


def _app(box: Box) -> Flask:
    app = Flask(__name__, static_folder=None)
    app.config["MAX_CONTENT_LENGTH"] = LARGEST_REQUEST_BYTES
    guide = guide_routes(box.packs, box.settings.reading, box.examples)
    guide.before_request(desk_only)
    routes: list[Blueprint] = [
        *(page_routes(), live_routes(box), message_routes(box), alert_routes(box)),
        *(control_routes(box), owner_routes(box), guide),
    ]
    for blueprint in routes:
        app.register_blueprint(blueprint)

    @app.errorhandler(HTTPException)
    def refusal(error: HTTPException) -> tuple[Response, int]:
        too_large = f"A request can have {LARGEST_REQUEST_BYTES // 1024} kB at most."
        return jsonify(
            error=too_large if error.code == 413 else error.description
        ), error.code or 500

    @app.errorhandler(errors.HandsayError)
    def fault(error: errors.HandsayError) -> tuple[Response, int]:
        response = jsonify(error=str(error))
        if isinstance(error, errors.TooSoonError):
            response.headers["Retry-After"] = str(math.ceil(error.seconds))
        return response, STATUSES.get(type(error), 503)

    return app
