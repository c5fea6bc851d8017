"""Errors, warnings and progress, all on standard error."""

import logging
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from handsay.errors import InputError


def complain(problem: object) -> None:
    line = "".join(c if c.isprintable() else ascii(c)[1:-1] for c in str(problem))
    print(f"handsay: {line}", file=sys.stderr)


class Complaints(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        complain(record.getMessage())


def show_warnings() -> None:
    logging.getLogger("handsay").handlers = [Complaints()]


@contextmanager
def progress_bar(label: object) -> Iterator[Callable[[float, float], None]]:
    """Takes the amount done and the total, or 0 if unknown. It is drawn only on a terminal."""
    if not sys.stderr.isatty():
        yield lambda done, total: None
        return
    from rich.console import Console
    from rich.progress import (
        BarColumn,
        Progress,
        TaskProgressColumn,
        TextColumn,
        TimeRemainingColumn,
    )

    name = TextColumn("{task.description}", markup=False)
    columns = name, BarColumn(), TaskProgressColumn(), TimeRemainingColumn()
    with Progress(
        *columns, console=Console(stderr=True), transient=True, redirect_stdout=False
    ) as bar:
        task = bar.add_task(str(label), total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total or None)


def for_each_input(names: Sequence[str], work: Callable[[str], None]) -> int:
    """A bad input is reported and the rest are still done. Returns the exit status."""
    status = 0
    for name in names:
        try:
            work(name)
        except InputError as error:
            complain(error)
            status = 1
    return status
