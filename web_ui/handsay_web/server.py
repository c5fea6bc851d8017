"""A listener: one port, and the application that answers on it."""

import signal
import ssl
import threading
from collections.abc import Callable

from flask import Flask

from handsay.errors import HandsayError
from handsay_web.connections import Server

LOOPBACK = "127.0.0.1"
EVERY_ADDRESS = "0.0.0.0"
"""IPv4 only. An IPv6 address can often be reached from the internet."""
STALLED_SECONDS = 5
"""A client that neither sends nor takes anything for this long is dropped."""
LARGEST_REQUEST_BYTES = 64 * 1024


class Listener:
    def __init__(
        self,
        host: str,
        port: int,
        app: Flask,
        tls: Callable[[], ssl.SSLContext | None] = lambda: None,
    ) -> None:
        self.port, self._host, self._app, self._tls = port, host, app, tls
        self._server: Server | None = None

    def open(self) -> None:
        """Does nothing if it is open."""
        if self._server:
            return
        address = self._host, self.port
        server = Server(address, self._tls, request_queue_size=256, timeout=STALLED_SECONDS)
        server.wsgi_app, server.expiration_interval = self._app, 0.25
        server.max_request_header_size = LARGEST_REQUEST_BYTES
        # Interrupted halfway, cheroot loses track of its threads, and the process never ends.
        before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT, signal.SIGTERM})
        try:
            server.prepare()
            self._server, self.port = server, server.bind_addr[1]
            threading.Thread(target=server.serve, name="listener", daemon=True).start()
        except OSError as error:
            option = "--port" if self._host == LOOPBACK else "--phone-port"
            raise HandsayError(
                f"Port {self.port} is already in use, or is not allowed. "
                f"Choose another with {option}."
            ) from error
        finally:
            signal.pthread_sigmask(signal.SIG_SETMASK, before)

    def close(self) -> None:
        if self._server:
            self._server.stop()
