"""The guide's routes."""

import base64

from flask import Blueprint, Response, abort, jsonify, request

from handsay.avatar.guide import Guide
from handsay.packs import Shelf
from handsay.settings import ReadingSettings
from handsay.store.examples import ExampleTable


def guide_routes(packs: Shelf, reading: ReadingSettings, examples: ExampleTable) -> Blueprint:
    routes = Blueprint("guide", __name__)
    guide = Guide(packs, reading, examples)

    @routes.get("/api/guide")
    def entries() -> Response:
        return jsonify(entries=list(map(vars, guide.entries())))

    @routes.get("/api/guide/film")
    def film() -> Response:
        found = guide.film(request.args.get("kind", ""), request.args.get("label", ""))
        if found is None:
            abort(404, "The guide has no film of that. Give a kind and a label that it lists.")
        frames = [base64.b64encode(frame).decode() for frame in found.frames]
        return jsonify(frame_seconds=found.frame_seconds, frames=frames)

    return routes
