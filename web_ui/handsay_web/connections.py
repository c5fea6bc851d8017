"""A cheroot server that stalled clients cannot fill up.

As it comes, cheroot shakes hands in its one accepting thread, and reads requests in a fixed pool.
Here each busy connection has a thread, and the stalest makes room when there are too many.
"""

import socket
import ssl
import threading
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from cheroot import server, wsgi
from cheroot.makefile import MakeFile

MOST_CONNECTIONS = 200
"""Being served or waited for. It is well above the number of streams."""
TLS_HANDSHAKE = b"\x16"


class Request(server.HTTPRequest):
    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        if isinstance(self.conn.socket, ssl.SSLSocket):
            self.scheme = b"https"

    def send_headers(self) -> None:
        self.conn.streaming = any(b"text/event-stream" in value for _, value in self.outheaders)
        super().send_headers()


class Connection(server.HTTPConnection):
    RequestHandlerClass = Request
    socket: Any
    wfile: Any
    remote_addr: Any
    communicate: Callable[[], bool]
    greeted = False
    streaming = False

    def greet(self, tls: ssl.SSLContext | None, stalled_seconds: int) -> None:
        """Plain HTTP is let in on a TLS port too, to be sent to the right address."""
        self.greeted = True
        if hasattr(socket, "TCP_USER_TIMEOUT"):  # A phone that has gone must not seem to listen.
            milliseconds = 1000 * stalled_seconds
            self.socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_USER_TIMEOUT, milliseconds)
        if tls and self.socket.recv(1, socket.MSG_PEEK) == TLS_HANDSHAKE:
            self.socket = tls.wrap_socket(self.socket, True, do_handshake_on_connect=False)
            self.rfile, self.wfile = (MakeFile(self.socket, mode) for mode in ("rb", "wb"))
            self.socket.do_handshake()

    def close(self) -> None:
        """What could not be sent is dropped, or the collector would try again and complain."""
        self.wfile.raw.close()
        super().close()

    def cut(self) -> None:
        """From another thread. An SSLSocket's own shutdown would drop the encryption first."""
        with suppress(OSError):
            socket.socket.shutdown(self.socket, socket.SHUT_RDWR)


class Server(wsgi.Server):
    ConnectionClass = Connection
    keep_alive_conn_limit = 100

    def __init__(
        self, address: tuple[str, int], tls: Callable[[], ssl.SSLContext | None], **options: Any
    ) -> None:
        super().__init__(address, None, numthreads=1, server_name="handsay", **options)
        self._tls = tls
        self._lock = threading.Lock()
        self._busy: list[Connection] = []
        """Stalest first."""

    def process_conn(self, conn: Any) -> None:
        with self._lock:
            self._busy.append(conn)
            if len(self._busy) > MOST_CONNECTIONS:
                spare = [each for each in self._busy if not each.streaming]
                crowd = Counter(each.remote_addr for each in spare)
                stalest = max(spare, key=lambda each: crowd[each.remote_addr])
                self._busy.remove(stalest)
                stalest.cut()
        threading.Thread(target=self._serve_one, args=(conn,), name="request", daemon=True).start()

    def stop(self) -> None:
        super().stop()
        with self._lock:
            for connection in self._busy:
                connection.cut()

    def error_log(self, msg: str = "", level: int = 20, traceback: bool = False) -> None:
        """A client that goes away is no news, and a request may hold what someone said."""

    def _serve_one(self, connection: Connection) -> None:
        again = False
        try:
            with suppress(OSError):
                if not connection.greeted:
                    connection.greet(self._tls(), self.timeout)
                again = connection.communicate()
        finally:
            connection.streaming = False
            with self._lock, suppress(ValueError):
                self._busy.remove(connection)
            with suppress(OSError, ValueError):
                (self.put_conn if again else Connection.close)(connection)
