"""Times each route and command, on an empty box and on fuller ones.

python benchmarks/interfaces.py
"""

import random
import statistics
import subprocess
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
from driving import HANDSAY, PIN, Daemon, started

from handsay.avatar.demo import DemoSigner
from handsay.conversation.message import SIGNER, Message
from handsay.reading.example import Example
from handsay.reading.tokens import Alternative, Kind, Token
from handsay.recordings.npz import write_recording
from handsay.recordings.recording import Recording
from handsay.store.database import Database
from handsay.store.examples import ExampleTable
from handsay.store.messages import MessageTable

SIZES = {"Empty": (0, 0), "100,000; 100": (100_000, 100), "1,000,000; 1,000": (1_000_000, 1000)}
"""Messages, and taught signs of three examples each. All are synthesised."""
WORDS = "water help today tired want doctor please family cold music later window".split()  # noqa: SIM905
BATCH = 10_000

Task = tuple[str, Callable[[], object]]


def fill(folder: Path, messages: int, signs: int, clip: Recording) -> None:
    chance, noise = random.Random(0), np.random.default_rng(0)
    others = tuple(Alternative(word.upper(), 0.01) for word in WORDS[:4])
    tokens = (Token(Kind.SIGN, "WATER", 1.0, 2.0, 0.9, True, others),) * 3

    def take() -> Recording:
        return replace(clip, hands=clip.hands + noise.normal(0, 0.004, (21, 3)).astype(np.float32))

    with Database(folder) as database:
        for first in range(1, messages, BATCH):
            texts = (" ".join(chance.sample(WORDS, 5)) for _ in range(BATCH))
            batch = [Message(first + n, SIGNER, t, 1.8e9, tokens) for n, t in enumerate(texts)]
            MessageTable(database).put(batch).result()
        ExampleTable(database).add([Example(f"SIGN {n // 3}", take()) for n in range(3 * signs)])


def routes(daemon: Daemon) -> Iterator[Task]:
    phone, desk = daemon.pair("Nurse"), daemon.desk
    for path in ("/", "/api/messages", "/api/messages?before=5000", "/api/messages?q=absent"):
        yield f"GET {path}", lambda path=path: phone.open("GET", path).read()  # type: ignore[misc]
    for path in ("/api/health", "/api/guide", "/api/guide/film?kind=sign&label=HELP"):
        yield f"GET {path}", partial(desk.ask, "GET", path)
    yield "GET /api/events, first event", lambda: phone.open("GET", "/api/events").readline()
    yield "POST /api/messages", partial(phone.ask, "POST", "/api/messages", text="Coming")
    yield "POST /api/controls/call", partial(desk.ask, "POST", "/api/controls/call")
    yield "POST /api/controls/clear", partial(desk.ask, "POST", "/api/controls/clear")
    yield "POST /api/codes", partial(desk.ask, "POST", "/api/codes")
    yield "PATCH /api/preferences", partial(desk.ask, "PATCH", "/api/preferences", bindings={})


def commands(folder: Path, clip: Path) -> Iterator[Task]:
    for line in (
        *("compose ME HUNGRY", "transcribe CLIP", "search HELP CLIP", "teach NEW CLIP"),
        *("signs list", "models list", "pair", "pin", "backup FILE"),
    ):
        names = {"CLIP": str(clip), "FILE": str(clip.with_name("backup"))}
        words = [HANDSAY, *(names.get(word, word) for word in line.split()), "--data-dir", folder]
        run = partial(subprocess.run, words, input=PIN.encode(), capture_output=True, check=True)
        yield f"handsay {line}", run


def seconds_of(task: Callable[[], object]) -> float:
    """The median of up to five runs."""
    runs: list[float] = []
    while len(runs) < 5 and sum(runs) < 1.5:
        start = time.perf_counter()
        task()
        runs.append(time.perf_counter() - start)
    return statistics.median(runs)


def measure(messages: int, signs: int) -> Iterator[tuple[str, float]]:
    choreography = DemoSigner.spelling(["HI"]).choreography
    clip = Recording.collect(map(choreography.at, np.arange(0.5, 3, 1 / 30).tolist()))
    with tempfile.TemporaryDirectory() as scratch:
        folder, clip_file = Path(scratch, "data"), Path(scratch, "clip.npz")
        write_recording(clip_file, clip)
        fill(folder, messages, signs, clip)
        for name in ("First start", "Next start"):
            start = time.perf_counter()
            with started("demo", folder):
                yield f"{name}, to the first frame", time.perf_counter() - start
        with started("demo", folder) as daemon:
            yield from ((f"`{name}`", seconds_of(task)) for name, task in routes(daemon))
            export = partial(daemon.desk.watch, "/api/messages/export?format=csv")
            yield "`GET /api/messages/export`", seconds_of(export)
        yield from ((f"`{name}`", seconds_of(task)) for name, task in commands(folder, clip_file))


def main() -> None:
    rows = defaultdict(list)
    for size in SIZES.values():
        for name, seconds in measure(*size):
            rows[name].append(f"{1000 * seconds:,.0f}")
    print(f"| Milliseconds | {' | '.join(SIZES)} |\n|{'---|' * (len(SIZES) + 1)}")
    for name, cells in rows.items():
        print(f"| {name} | {' | '.join(cells)} |")


if __name__ == "__main__":
    main()
