"""The loopback listener."""

import signal
import threading
from typing import Self

from cheroot import wsgi
from flask import Flask

from handsay.errors import HandsayError
from handsay_web.streams import MOST_STREAMS

LOOPBACK = "127.0.0.1"
SPARE_THREADS = 8
"""For requests that are not streams."""
STALLED_SECONDS = 5
"""A client that neither sends nor reads for this long gives its thread back."""
LARGEST_REQUEST_BYTES = 64 * 1024


class Listener:
    """Takes its port first and serves later, so that a busy port stops the start at once."""

    def __init__(self, port: int) -> None:
        self._server = wsgi.Server(
            (LOOPBACK, port),
            Flask(__name__),
            numthreads=MOST_STREAMS + SPARE_THREADS,
            request_queue_size=128,
            timeout=STALLED_SECONDS,
            shutdown_timeout=1,
        )
        self._server.max_request_header_size = LARGEST_REQUEST_BYTES
        self._server.max_request_body_size = LARGEST_REQUEST_BYTES
        try:
            self._prepare()
        except KeyboardInterrupt:
            self._server.stop()
            raise
        except OSError as error:
            raise HandsayError(
                f"Port {port} is already in use, or is not allowed. Choose another with --port."
            ) from error
        self.address = f"http://{LOOPBACK}:{self._server.bind_addr[1]}/"

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._server.stop()

    def serve(self, app: Flask) -> None:
        self._server.wsgi_app = app
        threading.Thread(target=self._server.serve, name="listener", daemon=True).start()

    def _prepare(self) -> None:
        """Interrupted halfway, cheroot loses track of its threads, and the process never ends."""
        before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT, signal.SIGTERM})
        try:
            self._server.prepare()
        finally:
            signal.pthread_sigmask(signal.SIG_SETMASK, before)
