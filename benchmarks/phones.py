"""Measures what 20 phones cost the daemon, and how soon a message reaches them.

python benchmarks/phones.py [--seconds N]
"""

import argparse
import json
import statistics
import threading
import time
from contextlib import suppress
from http.client import HTTPException

from driving import Client, Daemon, started

PHONES, STALLED = 20, 5
MESSAGES = 100


def pace(daemon: Daemon, seconds: float) -> tuple[float, float]:
    """Frames a second, and the daemon's share of one core."""
    frames, cpu, start = daemon.frames(), daemon.cpu_seconds(), time.monotonic()
    time.sleep(seconds)
    frames, elapsed = daemon.frames() - frames, time.monotonic() - start
    return frames / elapsed, (daemon.cpu_seconds() - cpu) / elapsed


def listen(phone: Client, delays: list[float]) -> None:
    with suppress(OSError, HTTPException):
        lines = iter(phone.open("GET", "/api/events"))
        for line in lines:
            if line == b"event: message\n":
                delays.append(time.time() - json.loads(next(lines)[5:])["time"])


def join(phones: list[Client], delays: list[float]) -> None:
    for phone in phones:
        threading.Thread(target=listen, args=(phone, delays), daemon=True).start()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=30)
    seconds, delays = parser.parse_args().seconds, list[float]()
    with started("demo") as daemon:
        phones = [daemon.pair(f"Phone {number}") for number in range(PHONES)]
        alone = pace(daemon, seconds)
        stalled = [phone.open("GET", "/api/events") for phone in phones[:STALLED]]
        join(phones[STALLED:], delays)
        crowded = pace(daemon, seconds)
        print(
            f"Frames a second: {alone[0]:.2f} alone, {crowded[0]:.2f} with {PHONES} phones, "
            f"of which {len(stalled)} read nothing: {1 - crowded[0] / alone[0]:.1%} lost. "
            f"Share of a core: {alone[1]:.1%}, {crowded[1]:.1%}"
        )
        join(phones[:STALLED], delays)
        time.sleep(1)
        delays.clear()
        for number in range(MESSAGES):
            daemon.desk.ask("POST", "/api/messages", text=f"Message {number}")
            time.sleep(0.11)
        median, slow = statistics.median(delays), statistics.quantiles(delays, n=20)[-1]
        print(
            f"Made, saved and received, {len(delays)} deliveries: "
            f"median {1000 * median:.1f} ms, 95th percentile {1000 * slow:.1f} ms"
        )


if __name__ == "__main__":
    main()
