"""Works on many files at once, each in a process of its own."""

import gc
import logging
import multiprocessing
import os
import signal
import time
from collections import deque
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from multiprocessing.connection import Connection, wait
from typing import Any, Generic, TypeVar

from handsay.errors import HandsayError, InputError
from handsay.recordings.inputs import Progress

Result = TypeVar("Result")
Work = Callable[[str, Progress], Result]
"""Takes a file's name. It must call `Progress` before it does anything slow or lasting."""
Watcher = Callable[[int, float, float], None]
"""Is told an input's position, and its seconds done and in all."""

log = logging.getLogger(__name__)

REPORT_SECONDS = 0.2
STOP_SECONDS = 5.0
"""A worker has this long to remove what it was writing."""
STOP_SIGNALS = {signal.SIGINT, signal.SIGTERM}


def results_for(
    names: Sequence[str], work: Work[Result], watch: Watcher, jobs: int | None = None
) -> Generator[Result | InputError, None, None]:
    """One for each name, in order, as soon as it is ready. By default all cores are used."""
    jobs = min(jobs or len(os.sched_getaffinity(0)), len(names))
    if jobs > 1:
        yield from _Workers(names, work, watch, jobs).results()
    else:
        yield from (_outcome(work, name, partial(watch, n)) for n, name in enumerate(names))


def _outcome(work: Work[Result], name: str, progress: Progress) -> Result | InputError:
    try:
        return work(name, progress)
    except InputError as error:
        return error


class _NotQuick(Exception):  # noqa: N818
    """The cache does not have the answer."""


def _give_up(done: float, total: float) -> None:
    raise _NotQuick


@dataclass(frozen=True)
class _Worker:
    position: int
    process: multiprocessing.process.BaseProcess


class _Workers(Generic[Result]):
    """Forked, so they start with the models loaded, and a file that crashes one harms no other."""

    def __init__(self, names: Sequence[str], work: Work[Result], watch: Watcher, jobs: int) -> None:
        self._names, self._work, self._watch, self._jobs = names, work, watch, jobs
        self._waiting = deque(range(len(names)))
        self._running: dict[Any, _Worker] = {}
        """By the pipe that each writes to."""
        self._ready: dict[int, Result | InputError] = {}
        self._said: set[str] = set()

    def results(self) -> Iterator[Result | InputError]:
        try:
            for position in range(len(self._names)):
                while position not in self._ready:
                    if self._waiting and len(self._running) < self._jobs:
                        self._start(self._waiting.popleft())
                    else:
                        for pipe in wait(list(self._running)):
                            self._receive(pipe)
                yield self._ready.pop(position)
        finally:
            for pipe, worker in list(self._running.items()):
                worker.process.terminate()
                self._retire(pipe)

    def _start(self, position: int) -> None:
        name = self._names[position]
        with suppress(_NotQuick):
            self._ready[position] = _outcome(self._work, name, _give_up)
            return
        ours, theirs = multiprocessing.Pipe(duplex=False)
        process = multiprocessing.get_context("fork").Process(
            target=_serve, args=(self._work, name, theirs, [ours, *self._running])
        )
        with theirs, _ready_to_fork():
            process.start()
            self._running[ours] = _Worker(position, process)

    def _receive(self, pipe: Any) -> None:
        position = self._running[pipe].position
        try:
            kind, content = pipe.recv()
        except (EOFError, OSError):
            problem = f"Work on {self._names[position]} was cut short, perhaps for want of memory."
            kind, content = "result", InputError(f"{problem} Try it alone.")
        if kind == "progress":
            self._watch(position, *content)
        elif kind == "failure":
            raise content
        elif kind == "result":
            self._ready[position] = content
            self._watch(position, 1, 1)
            self._retire(pipe)
        elif content not in self._said:
            self._said.add(content)
            log.warning("%s", content)

    def _retire(self, pipe: Any) -> None:
        pipe.close()
        process = self._running.pop(pipe).process
        process.join(STOP_SECONDS)
        process.kill()
        process.join()


@contextmanager
def _ready_to_fork() -> Iterator[None]:
    """A worker has none of this process's threads, and would wait for ever if it stopped one."""
    # Loaded once here for all workers, and not at all if the cache has every answer.
    import av  # noqa: F401
    import cv2

    cv2.setNumThreads(1)
    gc.freeze()  # Garbage can own threads: FFmpeg's scaler does.
    # Held back until there is a record of the worker, and it is ready for them.
    signal.pthread_sigmask(signal.SIG_BLOCK, STOP_SIGNALS)
    try:
        yield
    finally:
        gc.unfreeze()
        signal.pthread_sigmask(signal.SIG_UNBLOCK, STOP_SIGNALS)


class _Relay(logging.Handler):
    """Passes a worker's warnings and progress to the process that has the terminal."""

    def __init__(self, pipe: Connection) -> None:
        super().__init__()
        self._pipe, self._due = pipe, 0.0

    def emit(self, record: logging.LogRecord) -> None:
        self._pipe.send(("warning", record.getMessage()))

    def progress(self, done: float, total: float) -> None:
        if time.monotonic() >= self._due:
            self._due = time.monotonic() + REPORT_SECONDS
            self._pipe.send(("progress", (done, total)))


def _serve(work: Work[Any], name: str, pipe: Connection, readers: list[Connection]) -> None:
    """If the command is killed, the next report finds no reader, and that ends the worker."""
    for reader in readers:
        reader.close()
    relay = _Relay(pipe)
    logging.getLogger("handsay").handlers = [relay]
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with suppress(KeyboardInterrupt, BrokenPipeError):
        signal.pthread_sigmask(signal.SIG_UNBLOCK, STOP_SIGNALS)
        try:
            pipe.send(("result", _outcome(work, name, relay.progress)))
        except HandsayError as error:
            pipe.send(("failure", error))
        signal.signal(signal.SIGTERM, signal.SIG_DFL)
