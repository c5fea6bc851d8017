"""Errors, warnings and progress, all on standard error."""

import logging
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING

from handsay.errors import InputError

if TYPE_CHECKING:
    from rich.progress import Progress

REDRAW_SECONDS = 0.1


def printable(text: object) -> str:
    """One line, with nothing in it that a terminal would obey."""
    return "".join(c if c.isprintable() else ascii(c)[1:-1] for c in str(text))


def complain(problem: object) -> None:
    print(f"handsay: {printable(problem)}", file=sys.stderr)


class Complaints(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        complain(record.getMessage())


def show_warnings() -> None:
    logging.getLogger("handsay").handlers = [Complaints()]


class ProgressBar:
    """Drawn only on a terminal, once there is progress. It has no thread to upset a fork."""

    def __init__(self, label: object) -> None:
        self.label = label
        self._on_terminal = sys.stderr.isatty()
        self._bar: Progress | None = None
        self._due = 0.0

    def __call__(self, done: float, total: float) -> None:
        """`total` is 0 if unknown."""
        if not self._on_terminal or time.monotonic() < self._due:
            return
        bar = self._bar = self._bar or _rich_bar()
        label = printable(self.label)
        bar.update(bar.task_ids[0], description=label, completed=done, total=total or None)
        bar.start()
        bar.refresh()
        self._due = time.monotonic() + REDRAW_SECONDS

    def hide(self) -> None:
        """Until there is more progress, so that a result can be printed."""
        if self._bar:
            self._bar.stop()


def _rich_bar() -> "Progress":
    from rich import progress
    from rich.console import Console
    from rich.table import Column

    narrow = Column(no_wrap=True, max_width=40)
    bar = progress.Progress(
        progress.TextColumn("{task.description}", markup=False, table_column=narrow),
        progress.BarColumn(),
        progress.TaskProgressColumn(),
        progress.TimeRemainingColumn(),
        console=Console(stderr=True),
        auto_refresh=False,
        transient=True,
        redirect_stdout=False,
    )
    bar.add_task("", total=None)
    return bar


@contextmanager
def progress_bar(label: object) -> Iterator[ProgressBar]:
    bar = ProgressBar(label)
    try:
        yield bar
    finally:
        bar.hide()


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
