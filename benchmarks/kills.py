"""Kills the daemon and its commands at random moments, and checks that nothing is lost.

python benchmarks/kills.py [--kills N] [--seed N]

Messages are sent all the time. Of each three kills, one also ends a `teach`, and one a
`models install` or `rollback`. A kill comes at any moment, or just as a write is seen to begin, or
just as the command has succeeded.
"""

import argparse
import json
import os
import random
import shutil
import signal
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from http.client import HTTPException
from pathlib import Path

import numpy as np
from driving import HANDSAY, Daemon, started

from handsay.avatar.choreography import gesticulating
from handsay.avatar.demo import letter_shapes
from handsay.packs import MANIFEST, SHIPPED, Shelf
from handsay.recordings.npz import write_recording
from handsay.recordings.recording import Recording
from handsay.store.database import FILE_NAME
from handsay.store.examples import taught_in

PACK = "alphabet-ase"
MOST_MESSAGES = 250
"""In one life of the daemon, which limits how fast one device may write."""
PATIENCE_SECONDS = 120


class Trial:
    """One data folder, and all that has been acknowledged in it."""

    def __init__(self, scratch: Path, seed: int) -> None:
        self.scratch, self.data, self.clip = scratch, scratch / "data", scratch / "clip.npz"
        self.random = random.Random(seed)
        self.messages: dict[int, str] = {}
        self.signs: set[str] = set()
        self.versions = {Shelf().open(PACK).version}
        """Either of two, after an update that was not acknowledged."""
        self.usual_seconds: dict[str, float] = {"messages": 0.6}
        self.updates = self.cut_short = 0
        self.abandoned: set[Path] = set()
        """Partial pack files that earlier kills left behind."""
        moving = gesticulating(letter_shapes()).at
        write_recording(self.clip, Recording.collect(map(moving, np.arange(0, 2, 0.05).tolist())))

    def live_and_die(self, number: int) -> None:
        with started(str(self.clip), self.data) as daemon:
            self.verify(daemon)
            talking = threading.Thread(target=self._talk, args=(daemon, number))
            talking.start()
            try:
                [self._message, self._teach, self._update][number % 3](daemon, number)
            finally:
                os.kill(daemon.pid, signal.SIGKILL)
                talking.join()
        self.cut_short += self._is_saving() or self._is_installing()
        self.abandoned |= self._partial_packs()

    def verify(self, daemon: Daemon) -> None:
        parts = daemon.desk.ask("GET", "/api/health")["parts"]
        faults = [parts[name] for name in ("database", "packs", "reader") if not parts[name]["ok"]]
        found: dict[int, str] = {}
        path = "/api/messages?limit=1000&after="
        while page := daemon.desk.ask("GET", f"{path}{max(found, default=0)}")["messages"]:
            found |= {message["id"]: message["text"] for message in page}
        faults += self.messages.items() - found.items()
        faults += self.signs - {example.name for example in taught_in(self.data)}
        faults += Shelf(self.data).problems()
        if (version := Shelf(self.data).open(PACK).version) not in self.versions:
            faults.append(f"{PACK} {version} is in use, and not {self.versions}")
        self.versions = {version}
        if faults:
            sys.exit(f"Lost or broken: {faults}")

    def _talk(self, daemon: Daemon, number: int) -> None:
        with suppress(OSError, HTTPException, ValueError):
            for count in range(MOST_MESSAGES):
                sent = daemon.desk.ask("POST", "/api/messages", text=f"Life {number}, no. {count}")
                if sent["saved"]:
                    self.messages[sent["id"]] = sent["text"]
                time.sleep(0.002 * count)

    def _message(self, daemon: Daemon, number: int) -> None:
        self._wait_for_the_moment("messages", self._is_saving, lambda: False)

    def _teach(self, daemon: Daemon, number: int) -> None:
        name = f"SIGN {number}"
        if self._command(daemon, "teach", [name, str(self.clip)]):
            self.signs.add(name)

    def _update(self, daemon: Daemon, number: int) -> None:
        older = Shelf(self.data).usable(PACK)[1:]
        if older and self.random.random() < 1 / 3:
            version, done = older[0].version, self._command(daemon, "models rollback", [PACK])
        else:
            version, pack = f"0.{number}", self.scratch / PACK
            shutil.copytree(SHIPPED / PACK, pack, dirs_exist_ok=True)
            manifest = json.loads((pack / MANIFEST).read_bytes()) | {"version": version}
            (pack / MANIFEST).write_text(json.dumps(manifest))
            done = self._command(daemon, "models install", [str(pack)])
        self.versions = {version} if done else self.versions | {version}
        self.updates += done

    def _command(self, daemon: Daemon, name: str, arguments: list[str]) -> bool:
        """Kills it together with the daemon, as a power cut would. True if it had succeeded."""
        command = [HANDSAY, *name.split(), *arguments, "--data-dir", str(self.data)]
        with subprocess.Popen(
            [*command, "--config", os.devnull],
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
            process_group=0,
        ) as process:

            def is_writing() -> bool:
                return self._is_installing() or _has_open(process.pid, f"{FILE_NAME}-journal")

            self._wait_for_the_moment(name, is_writing, lambda: process.poll() is not None)
            os.kill(daemon.pid, signal.SIGKILL)
            if process.returncode is None:
                os.killpg(process.pid, signal.SIGKILL)
            complaint = process.communicate()[1]
        if process.returncode > 0:
            sys.exit(f"{name} failed: {complaint.decode()}")
        return process.returncode == 0

    def _wait_for_the_moment(
        self, kind: str, is_writing: Callable[[], bool], is_over: Callable[[], bool]
    ) -> None:
        """The first command of each kind runs to its end, which shows how long one takes."""
        moments = ["any", "writing", *([] if kind == "messages" else ["done"])]
        moment = self.random.choice(moments) if kind in self.usual_seconds else "done"
        start, aimed = time.monotonic(), moment == "writing"
        seconds = self.random.uniform(0, self.usual_seconds.get(kind, 0))
        if aimed and kind == "messages":
            time.sleep(seconds)
        deadline = start + (seconds if moment == "any" else PATIENCE_SECONDS)
        while time.monotonic() < deadline:
            if is_over():
                self.usual_seconds[kind] = time.monotonic() - start
                return
            if aimed and is_writing():
                time.sleep(self.random.uniform(0, 0.002))
                return
            time.sleep(0.002 if aimed else 0.01)

    def _is_saving(self) -> bool:
        return (self.data / f"{FILE_NAME}-journal").exists()

    def _is_installing(self) -> bool:
        return bool(self._partial_packs() - self.abandoned)

    def _partial_packs(self) -> set[Path]:
        return set((self.data / "packs").glob("*.partial"))


def _has_open(pid: int, name: str) -> bool:
    with suppress(OSError):
        return any(link.readlink().name == name for link in Path(f"/proc/{pid}/fd").iterdir())
    return False


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=200)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        trial = Trial(Path(scratch), arguments.seed)
        for number in range(arguments.kills):
            trial.live_and_die(number)
            if number % 20 == 19:
                print(f"{number + 1} kills", file=sys.stderr)
        with started(str(trial.clip), trial.data) as daemon:
            trial.verify(daemon)
    print(
        f"{arguments.kills} kills, and it started after each. Nothing acknowledged was lost: "
        f"{len(trial.messages):,} messages, {len(trial.signs)} signs, {trial.updates} updates. "
        f"Kills that cut a write short: {trial.cut_short}."
    )


if __name__ == "__main__":
    main()
