"""The PIN, pairing and preferences."""

from flask import Blueprint, Response, abort, g, jsonify, request

from handsay.access.pairing import CODE_SECONDS
from handsay.store.devices import Role
from handsay_web.box import Box
from handsay_web.caller import body, caller, chosen, offered_pin, required
from handsay_web.guards import COOKIE, remember_device


def owner_routes(box: Box) -> Blueprint:
    routes = Blueprint("owner", __name__, url_prefix="/api")

    @routes.post("/pin")
    def choose_pin() -> Response:
        caller(Role.DESK)
        box.pin.change(required("pin", str), offered_pin())
        box.audience.refresh()
        return jsonify({})

    @routes.post("/codes")
    def invite() -> Response:
        import segno  # Slow to import, and seldom needed.

        caller(Role.DESK)
        box.pin.check(offered_pin())
        invitation = box.entrance.invite(box.pairing, chosen("role", Role) or Role.PHONE)
        qr = ["".join(map(str, row)) for row in segno.make_qr(invitation.link).matrix]
        return jsonify(**vars(invitation), seconds=CODE_SECONDS, qr=qr)

    @routes.post("/pair")
    def pair() -> Response:
        if g.caller and not g.caller.device:
            abort(403, "Pair from the phone, at the address that the desk shows.")
        code, name = required("code", str), required("name", str)
        secret, role = box.pairing.pair(code, name, request.remote_addr or "")
        if g.caller:  # Its old secret is about to be overwritten.
            box.pairing.revoke(g.caller.device.id)
        box.audience.refresh()
        response = jsonify(role=role)
        remember_device(response, secret)
        return response

    @routes.delete("/pair")
    def unpair() -> Response:
        device = caller().device or abort(404, "This screen is the box's own.")
        box.pairing.revoke(device.id)
        box.audience.refresh()
        response = jsonify({})
        response.delete_cookie(COOKIE)
        return response

    @routes.get("/devices")
    def devices() -> Response:
        box.pin.check(offered_pin())
        return jsonify(devices=list(map(vars, box.pairing.devices())))

    @routes.delete("/devices/<int:device_id>")
    def revoke(device_id: int) -> Response:
        box.pin.check(offered_pin())
        box.pairing.revoke(device_id)
        box.audience.refresh()
        return jsonify({})

    @routes.patch("/preferences")
    def prefer() -> Response:
        box.pin.check(offered_pin())
        box.preferring.change(body())
        return jsonify({})

    return routes
