"""The command as a process, and waiting for it."""

import http.client
import json
import re
import subprocess
import sys
import time
from pathlib import Path

HANDSAY = str(Path(sys.executable).with_name("handsay"))
PATIENCE_SECONDS = 60


def eventually(condition):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (result := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.05)
    return result


def request(port, path, **headers):
    connection = http.client.HTTPConnection("127.0.0.1", port, timeout=PATIENCE_SECONDS)
    headers = {name.replace("_", "-"): value for name, value in headers.items()}
    connection.request("GET", path, headers={**headers, "Connection": "close"})
    return connection.getresponse()


def events_in(response):
    """Each server-sent event's name and data."""
    name = None
    for line in response:
        field, _, value = line.decode().rstrip("\n").partition(": ")
        if field == "event":
            name = value
        elif field == "data":
            yield name, json.loads(value)


class Daemon:
    def __init__(self, *arguments, port=0, within=()):
        self.process = subprocess.Popen(
            [
                *within,
                HANDSAY,
                "run",
                "--port",
                str(port),
                "--phone-port",
                "0",
                *map(str, arguments),
            ],
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
        )
        found = re.search(r"http://127\.0\.0\.1:(\d+)/", self.process.stdout.readline())
        assert found, self.process.communicate()[1]
        self.address, self.port = found[0], int(found[1])

    def get(self, path):
        return json.load(request(self.port, path))

    def messages(self):
        return self.get("/api/messages")["messages"]

    def stop(self, signal):
        """Its exit status and all that it wrote to standard error."""
        self.process.send_signal(signal)
        _, errors = self.process.communicate(timeout=PATIENCE_SECONDS)
        return self.process.returncode, errors
