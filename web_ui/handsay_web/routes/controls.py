"""The signer's controls, and teaching."""

from functools import partial

from flask import Blueprint, Response, abort, jsonify

from handsay.conversation.preferences import Action
from handsay.desk.desk import Desk
from handsay.lights import TryLamp
from handsay.reading.tokens import Mode
from handsay.teaching.limits import sign_name
from handsay_web.box import Box
from handsay_web.caller import chosen, desk_only, offered_pin, optional, required


def control_routes(box: Box) -> Blueprint:
    routes = Blueprint("controls", __name__, url_prefix="/api")
    routes.before_request(desk_only)
    routes.before_request(box.visits.touched)
    ask = box.pipeline.ask

    def may_teach() -> None:
        if box.visits.kiosk:
            box.pin.check(offered_pin())

    @routes.post("/controls/<any(undo, clear, send, question):action>")
    def edit(action: str) -> Response:
        ask(lambda desk: desk.perform(Action(action)))
        box.history.published()
        return jsonify({})

    @routes.post("/controls/seen")
    def seen() -> Response:
        box.exchange.seen(box.history.last_id)
        return jsonify({})

    @routes.post("/controls/stay")
    def stay() -> Response:
        return jsonify({})

    @routes.post("/controls/lamp")
    def lamp() -> Response:
        box.events.publish(TryLamp())
        return jsonify({})

    @routes.post("/controls/finish")
    def finish() -> Response:
        ask(Desk.end_visit)
        return jsonify({})

    @routes.post("/controls/mode")
    def mode() -> Response:
        wanted = chosen("mode", Mode) or abort(400, "mode is missing.")
        ask(lambda desk: desk.use_mode(wanted))
        return jsonify({})

    @routes.post("/controls/pause")
    def pause() -> Response:
        ask(partial(Desk.pause, paused=required("paused", bool)))
        box.switches.kept.wait()
        return jsonify({})

    @routes.post("/controls/choose")
    def choose() -> Response:
        ask(partial(Desk.choose, start=required("start", float), label=required("label", str)))
        return jsonify({})

    @routes.post("/controls/remember")
    def remember() -> Response:
        may_teach()
        box.tutor.keep_example(ask(Desk.correction)).result()
        return jsonify({})

    @routes.post("/lesson")
    def start_lesson() -> Response:
        may_teach()
        name, action = sign_name(required("name", str)), chosen("action", Action)
        box.tutor.close_lesson(forget=False)
        ask(lambda desk: desk.start_lesson(name, partial(box.tutor.keep_lesson, name, action)))
        return jsonify({})

    @routes.delete("/lesson")
    def end_lesson() -> Response:
        if forget := bool(optional("forget", bool)):
            may_teach()
        ask(Desk.end_lesson)
        box.tutor.close_lesson(forget)
        return jsonify({})

    @routes.delete("/signs")
    def forget_sign() -> Response:
        box.pin.check(offered_pin())
        box.tutor.forget(sign_name(required("name", str)))
        return jsonify({})

    return routes
