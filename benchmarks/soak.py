"""Runs the daemon flat out while phones come and go, and checks that it does not grow.

python benchmarks/soak.py [--frames N] [--pictures N]

The drawn signer says its messages over and over: now as pictures, which go through the tracker,
and now as landmarks, with an empty room between.
"""

import argparse
import itertools
import multiprocessing
import os
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import dataclass, replace
from multiprocessing.connection import Connection
from pathlib import Path

import numpy as np
from driving import Client, Daemon, free_port

from handsay.avatar.demo import DemoSigner
from handsay.camera.frame import Frame
from handsay.landmarks import Landmarks
from handsay.settings import Settings, WebSettings
from handsay_cli.daemon import assembled, serving
from handsay_cli.main import LIBRARY_DEFAULTS

FRAME_SECONDS = 1 / 30
EMPTY_FRAMES = 1800
"""A minute with nobody there, after each round of messages."""
WARM_UP = 0.2
"""The share of the frames in which caches fill."""
MOST_MEGABYTES = 5.0
PHONES = 3
SETTLING_SECONDS = 1.5
"""A stream learns that its phone has gone from the heartbeat, which comes every second."""


@dataclass(frozen=True)
class Size:
    megabytes: float
    threads: int
    descriptors: int


def footage(frames: int, pictures: int) -> Iterator[Frame | Landmarks]:
    """The pictures are spread evenly."""
    drawn = DemoSigner.signing([("HELLO",), ("#HI",)])
    film = list(drawn.film(drawn.choreography.seconds, FRAME_SECONDS))
    signer = DemoSigner.signing().choreography
    signing = [signer.at(at) for at in np.arange(0, signer.seconds, FRAME_SECONDS).tolist()]
    stretches = itertools.cycle([signing, [Landmarks(0.0)] * EMPTY_FRAMES])
    count = shown = 0
    while count < frames:
        behind = shown < pictures * min(1, (count + len(signing) + EMPTY_FRAMES) / frames)
        for frame in (film if behind else next(stretches))[: frames - count]:
            yield replace(frame, time=count * FRAME_SECONDS)
            count, shown = count + 1, shown + behind


def serve(folder: Path, phone_port: int, frames: int, pictures: int, parent: Connection) -> None:
    """The graph that `handsay run` builds. It idles at the two moments when it is measured."""

    def source() -> Iterator[Frame | Landmarks]:
        shown = 0
        for count, frame in enumerate(footage(frames, pictures), 1):
            yield frame
            shown += isinstance(frame, Frame)
            if count in (int(frames * WARM_UP), frames):
                parent.send(shown)
                while not parent.poll(0.05):
                    yield Frame(frame.time)
                parent.recv()

    settings = Settings(web=WebSettings(port=0, phone_port=phone_port))
    with assembled(settings, folder) as box, serving(box) as port:
        parent.send(port)
        box.pipeline.run(source())


def visit(daemon: Daemon, number: int) -> None:
    """Phones pair, listen and reply to an alert, and are removed. One removes itself."""
    phones = [daemon.pair(f"Phone {number}.{count}") for count in range(PHONES)]
    with ExitStack() as stack:
        streams = [phone.open("GET", "/api/events") for phone in phones]
        streams += [daemon.desk.open("GET", path) for path in ("/api/events", "/api/preview")]
        for stream in streams:
            stack.enter_context(stream).readline()
        sent = daemon.desk.ask("POST", "/api/messages", text=f"Call {number}", alert="request")
        for phone in phones:
            phone.ask("GET", "/api/messages")
            phone.ask("POST", "/api/messages/seen", upto=sent["id"])
        phones[0].ask("POST", "/api/messages", text=f"Reply {number}")
        phones[0].ask("DELETE", "/api/pair")
        time.sleep(1)
    for device in daemon.desk.ask("GET", "/api/devices")["devices"]:
        daemon.desk.ask("DELETE", f"/api/devices/{device['id']}")


def size_at_rest(daemon: Daemon) -> Size:
    """The least of a few looks, since a chore holds the database open for a moment."""
    time.sleep(2 * SETTLING_SECONDS)
    process, looks = Path(f"/proc/{daemon.pid}"), []
    for _ in range(10):
        time.sleep(0.13)
        looks.append([len(list((process / each).iterdir())) for each in ("task", "fd")])
    threads, descriptors = map(min, zip(*looks, strict=True))
    return Size(daemon.megabytes("VmRSS"), threads, descriptors)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--frames", type=int, default=1_000_000)
    parser.add_argument("--pictures", type=int, default=100_000)
    parser.add_argument("--pause", type=float, default=10, help="seconds between phones' visits")
    arguments = parser.parse_args()
    os.environ.update(LIBRARY_DEFAULTS)
    phone_port = free_port()
    context = multiprocessing.get_context("spawn")
    child, parent = context.Pipe()
    with tempfile.TemporaryDirectory() as scratch:
        wanted = Path(scratch), phone_port, arguments.frames, arguments.pictures, parent
        process = context.Process(target=serve, args=wanted, daemon=True)
        process.start()
        parent.close()
        daemon = Daemon(process.pid or 0, Client(child.recv()), phone_port, Path(scratch))
        visits, sizes = 0, []
        for _ in "warm", "end":
            while True:
                visit(daemon, visits := visits + 1)
                if visits % 10 == 0:
                    progress = f"{daemon.frames():,} frames, {daemon.megabytes('VmRSS'):.1f} MB"
                    print(progress, file=sys.stderr)
                if visits > 1 and child.poll(arguments.pause):
                    break
            pictures, frames = child.recv(), daemon.frames()
            sizes.append(size_at_rest(daemon))
            last = daemon.desk.ask("GET", "/api/messages?limit=1")["messages"][0]["id"]
            cpu_seconds = daemon.cpu_seconds()
            child.send("go on")
        process.join()
    warm, end = sizes
    print(
        f"{frames:,} frames, {pictures:,} through the tracker, in {cpu_seconds:.0f} s of CPU. "
        f"{last - 2 * visits:,} messages were signed, and {visits * PHONES} phones came and went.\n"
        f"From warm-up to the end: memory {end.megabytes - warm.megabytes:+.1f} MB, "
        f"threads {warm.threads} to {end.threads}, "
        f"descriptors {warm.descriptors} to {end.descriptors}."
    )
    more = end.threads > warm.threads or end.descriptors > warm.descriptors
    if more or end.megabytes - warm.megabytes >= MOST_MEGABYTES:
        sys.exit("It grew.")


if __name__ == "__main__":
    main()
