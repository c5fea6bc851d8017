"""Starts `handsay run`, and uses it from outside as its pages do. Linux only."""

import http.client
import json
import os
import re
import socket
import ssl
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

HANDSAY = str(Path(sys.executable).with_name("handsay"))
PIN = "4821"


@dataclass
class Client:
    port: int
    tls: ssl.SSLContext | None = None
    cookie: str = ""

    def open(self, method: str, path: str, **body: object) -> http.client.HTTPResponse:
        link = http.client.HTTPConnection("127.0.0.1", self.port)
        if self.tls:
            link = http.client.HTTPSConnection("127.0.0.1", self.port, context=self.tls)
        headers = {"Content-Type": "application/json", "Cookie": self.cookie, "Handsay-Pin": PIN}
        content = json.dumps(body) if body else None
        link.request(method, path, content, headers | {"Connection": "close"})
        response = link.getresponse()
        if response.status != 200:
            sys.exit(f"{method} {path}: {response.read().decode()}")
        self.cookie = response.headers.get("Set-Cookie", self.cookie).partition(";")[0]
        return response

    def ask(self, method: str, path: str, **body: object) -> Any:
        return json.load(self.open(method, path, **body))

    def watch(self, path: str) -> None:
        with suppress(OSError, http.client.HTTPException):
            for _ in self.open("GET", path):
                pass


@dataclass(frozen=True)
class Daemon:
    pid: int
    desk: Client
    phone_port: int
    folder: Path

    def pair(self, name: str) -> Client:
        tls = ssl.create_default_context(cafile=self.folder / "certificate.pem")
        tls.check_hostname = False
        self.desk.ask("POST", "/api/pin", pin=PIN)
        phone = Client(self.phone_port, tls)
        phone.ask("POST", "/api/pair", code=self.desk.ask("POST", "/api/codes")["code"], name=name)
        return phone

    def frames(self) -> int:
        return int(self.desk.ask("GET", "/api/health")["frames"])

    def cpu_seconds(self) -> float:
        """Over all threads."""
        fields = Path(f"/proc/{self.pid}/stat").read_text().rpartition(")")[2].split()
        return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")

    def megabytes(self, name: str) -> float:
        status = Path(f"/proc/{self.pid}/status").read_text()
        return int(status.partition(f"{name}:")[2].split()[0]) * 1024 / 1e6


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return int(probe.getsockname()[1])


@contextmanager
def started(source: str, data_dir: Path | None = None) -> Iterator[Daemon]:
    """Returns once the first frame has been through every stage."""
    phone_port = free_port()
    with tempfile.TemporaryDirectory() as scratch:
        folder = data_dir or Path(scratch)
        command = [HANDSAY, "run", "--source", source, "--config", os.devnull, "--port", "0"]
        command += ["--phone-port", str(phone_port), "--data-dir", str(folder)]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
            try:
                port = re.search(r":(\d+)/", process.stdout.readline() if process.stdout else "")
                if not port:
                    sys.exit("The daemon did not start.")
                daemon = Daemon(process.pid, Client(int(port[1])), phone_port, folder)
                while not daemon.frames():
                    time.sleep(0.01)
                yield daemon
            finally:
                process.terminate()
