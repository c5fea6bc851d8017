"""Measures `handsay run` from outside: start-up, memory and CPU. Linux only.

python benchmarks/daemon.py [SOURCE] [--seconds N] [--starts N]
"""

import argparse
import http.client
import json
import os
import re
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Daemon:
    pid: int
    port: int

    def get(self, path: str) -> http.client.HTTPResponse:
        connection = http.client.HTTPConnection("127.0.0.1", self.port)
        connection.request("GET", path, headers={"Connection": "close"})
        return connection.getresponse()

    def frames(self) -> int:
        return int(json.load(self.get("/api/health"))["frames"])

    def cpu_seconds(self) -> float:
        """Over all threads."""
        fields = Path(f"/proc/{self.pid}/stat").read_text().rpartition(")")[2].split()
        return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")

    def megabytes(self, name: str) -> float:
        status = Path(f"/proc/{self.pid}/status").read_text()
        return int(status.partition(f"{name}:")[2].split()[0]) * 1024 / 1e6

    def watch(self, path: str) -> None:
        with suppress(OSError, http.client.HTTPException):
            for _ in self.get(path):
                pass


@contextmanager
def started(source: str) -> Iterator[Daemon]:
    """Returns once the first frame has been through every stage."""
    with tempfile.TemporaryDirectory() as folder:
        command = [str(Path(sys.executable).with_name("handsay")), "run", "--source", source]
        command += ["--port", "0", "--data-dir", folder, "--config", os.devnull]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
            try:
                port = re.search(r":(\d+)/", process.stdout.readline() if process.stdout else "")
                if not port:
                    sys.exit("The daemon did not start.")
                daemon = Daemon(process.pid, int(port[1]))
                while not daemon.frames():
                    time.sleep(0.01)
                yield daemon
            finally:
                process.terminate()


def measure_starts(source: str, starts: int) -> None:
    wall, cpu = [], []
    for _ in range(starts):
        start = time.monotonic()
        with started(source) as daemon:
            wall.append(time.monotonic() - start)
            cpu.append(daemon.cpu_seconds())
    print(
        f"Start to first frame, median of {starts}: "
        f"{statistics.median(wall):.2f} s, using {statistics.median(cpu):.2f} s of CPU"
    )


def measure_running(source: str, seconds: float, streams: list[str]) -> None:
    with started(source) as daemon:
        for path in streams:
            threading.Thread(target=daemon.watch, args=(path,), daemon=True).start()
        frames, cpu = daemon.frames(), daemon.cpu_seconds()
        time.sleep(seconds)
        frames, cpu = daemon.frames() - frames, daemon.cpu_seconds() - cpu
        print(
            f"{'With a' if streams else 'With no'} page open: "
            f"{daemon.megabytes('VmRSS'):.0f} MB resident (peak {daemon.megabytes('VmHWM'):.0f}), "
            f"{frames / seconds:.1f} frames a second, {1000 * cpu / frames:.1f} ms of CPU a frame"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description="Measures the daemon's start-up, memory and CPU.")
    parser.add_argument("source", nargs="?", default="demo")
    parser.add_argument("--seconds", type=float, default=20)
    parser.add_argument("--starts", type=int, default=5)
    arguments = parser.parse_args()
    measure_starts(arguments.source, arguments.starts)
    for streams in ([], ["/api/events", "/api/preview"]):
        measure_running(arguments.source, arguments.seconds, streams)


if __name__ == "__main__":
    main()
