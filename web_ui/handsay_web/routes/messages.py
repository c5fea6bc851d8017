"""Reading, sending, exporting and erasing messages."""

from collections.abc import Iterator
from itertools import islice

from flask import Blueprint, Response, abort, jsonify, request

from handsay.conversation.alert import Tier
from handsay.conversation.export import as_csv, as_text
from handsay.conversation.message import LONGEST_TEXT
from handsay.store.devices import Role
from handsay_web.box import Box
from handsay_web.caller import LARGEST_ID, caller, chosen, number, offered_pin, optional, required
from handsay_web.shapes import message_to_json

USUAL_PAGE = 100
LARGEST_PAGE = 1000
LONGEST_KEY = 100
EXPORTS = {"text": (as_text, "txt", "text/plain"), "csv": (as_csv, "csv", "text/csv")}


def message_routes(box: Box) -> Blueprint:
    routes = Blueprint("messages", __name__, url_prefix="/api/messages")

    def floor() -> int:
        return box.visits.current.after_message if caller().role is Role.DESK else 0

    @routes.get("")
    def page() -> Response:
        limit = number("limit", request.args.get("limit"), 1, LARGEST_PAGE) or USUAL_PAGE
        before, after = (number(key, request.args.get(key)) for key in ("before", "after"))
        if len(text := request.args.get("q", "").strip()) > LONGEST_TEXT:
            abort(400, f"q can have {LONGEST_TEXT:,} characters at most.")
        found = box.history.page(limit + 1, before, after, text, floor())
        shown = found[-limit:] if after is None else found[:limit]
        return jsonify(messages=list(map(message_to_json, shown)), more=len(found) > limit)

    @routes.post("")
    def send() -> Response:
        text, key, who = required("text", str), optional("key", str) or "", caller()
        if len(key) > LONGEST_KEY:
            abort(400, f"key can have {LONGEST_KEY} characters at most.")
        key = key and f"{who.device.id if who.device else 0} {key}"
        if who.role is Role.DESK:
            sent = box.exchange.typed(text, chosen("alert", Tier), key)
        else:
            sent = box.exchange.reply(text, who.name, optional("visit", int), key)
        box.alarm.published()
        if (message := box.history.published(sent)) is None or message.id <= floor():
            abort(404, "That message is gone.")
        return jsonify(message_to_json(message))

    @routes.post("/seen")
    def seen() -> Response:
        who = caller()
        box.exchange.seen(required("upto", int), who.name if who.role is Role.PHONE else None)
        return jsonify({})

    @routes.get("/export")
    def export() -> Response:
        if (form := request.args.get("format", "text")) not in EXPORTS:
            abort(400, f"format must be one of: {', '.join(EXPORTS)}.")
        write, ending, kind = EXPORTS[form]
        response = Response(_in_blocks(write(box.history.every(floor()))), mimetype=kind)
        response.headers["Content-Disposition"] = f'attachment; filename="handsay.{ending}"'
        return response

    @routes.delete("")
    @routes.delete(f"/<int(max={LARGEST_ID}):message_id>")
    def erase(message_id: int | None = None) -> Response:
        box.pin.check(offered_pin())
        box.history.erase(message_id)
        box.exchange.recount()
        return jsonify({})

    return routes


def _in_blocks(lines: Iterator[str]) -> Iterator[str]:
    while block := "".join(islice(lines, 500)):
        yield block
