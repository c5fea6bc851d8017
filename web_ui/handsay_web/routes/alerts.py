"""Raising and ending alerts. None of it waits for the frame loop."""

from flask import Blueprint, Response, abort, jsonify

from handsay.store.devices import Role
from handsay_web.box import Box
from handsay_web.caller import caller, required


def alert_routes(box: Box) -> Blueprint:
    routes = Blueprint("alerts", __name__)

    def done() -> Response:
        box.alarm.published()
        return jsonify({})

    @routes.post("/api/controls/call")
    def call() -> Response:
        caller(Role.DESK)
        box.visits.touched()
        box.alarm.call()
        return done()

    @routes.post("/api/alerts/<int:alert_id>/acknowledge")
    def acknowledge(alert_id: int) -> Response:
        box.alarm.acknowledge(alert_id, caller(Role.PHONE).name)
        return done()

    @routes.post("/api/alerts/<int:alert_id>/answer")
    def answer(alert_id: int) -> Response:
        caller(Role.DESK)
        if all(a.id != alert_id for a in box.visits.current.alerts_in(box.alarm.standing())):
            abort(404, "That alert is over.")
        box.alarm.answer(alert_id, required("yes", bool))
        return done()

    return routes
