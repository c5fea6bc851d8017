"""Whether the listeners have their ports, or could have them. Only this machine is asked."""

import socket

from handsay.doctor.finding import Finding, failed, ok
from handsay.doctor.running import LOOPBACK, PATIENCE_SECONDS
from handsay.settings import WebSettings


def check_ports_free(web: WebSettings) -> Finding:
    for setting, host, port in ("port", LOOPBACK, web.port), ("phone_port", "", web.phone_port):
        try:
            with socket.socket() as probe:
                # As the listeners do, so that connections which have just closed do not count.
                probe.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
                probe.bind((host, port))
        except OSError as error:
            return failed(
                "ports",
                f"Cannot use port {port}: {error.strerror}.",
                f"Stop what holds it (`sudo ss -ltnp`), or set another {setting} above 1023 "
                "under [web].",
            )
    if web.port == web.phone_port != 0:
        return failed("ports", f"Both listeners want port {web.port}.", "Change one under [web].")
    return ok("ports", f"The ports are free. {_uses(web)}")


def check_ports_served(web: WebSettings) -> Finding:
    """The desk's port has answered already."""
    try:
        if web.phone_port:
            socket.create_connection((LOOPBACK, web.phone_port), PATIENCE_SECONDS).close()
    except OSError:
        return failed(
            "ports",
            f"Nothing listens for phones on port {web.phone_port}.",
            "Restart handsay. If it was started with --phone-port, give doctor the same.",
        )
    return ok("ports", _uses(web))


def _uses(web: WebSettings) -> str:
    return f"Desk page: {web.port}. Phones: {web.phone_port or 'off'}."
