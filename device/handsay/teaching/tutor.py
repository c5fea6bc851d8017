"""Checks and saves what is taught at the desk, away from the frame loop."""

from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor

from handsay.conversation.preferences import Action, Preferring
from handsay.errors import InputError
from handsay.reading.example import Example
from handsay.reading.review import Remark
from handsay.recordings.recording import Recording
from handsay.store.examples import ExampleTable

Review = Callable[[str, Sequence[Recording], Sequence[Example]], list[Remark]]


class Tutor:
    def __init__(
        self,
        table: ExampleTable,
        preferring: Preferring,
        review: Review,
        take_up: Callable[[], object],
    ) -> None:
        """`take_up` returns once a reader knows what has been saved."""
        self._table, self._preferring = table, preferring
        self._review, self._take_up = review, take_up
        self._worker = ThreadPoolExecutor(1, "tutor")
        self._last: list[Example] = []

    def keep_lesson(
        self, name: str, action: Action | None, takes: Sequence[Recording]
    ) -> Future[tuple[str, ...]]:
        """Gives remarks for the teacher."""

        def keep() -> tuple[str, ...]:
            remarks = self._review(name, takes, self._table.all())
            texts = [r.text if r.take is None else f"Take {r.take + 1}: {r.text}" for r in remarks]
            if any(remark.fatal for remark in remarks):
                raise InputError(" ".join(texts))
            examples = [Example(name, take) for take in takes]
            self._table.add(examples)
            self._last = examples
            if action:
                self._preferring.bind(name, action)
            self._take_up()
            return tuple(texts)

        return self._worker.submit(keep)

    def keep_example(self, example: Example) -> Future[int]:
        return self._worker.submit(self._table.add, [example])

    def close_lesson(self, forget: bool) -> None:
        """Waits for the takes to be saved, if they are being."""

        def close() -> None:
            examples, self._last = self._last, []
            if forget and examples:
                self._table.discard(examples)
                self._unbind(examples[0].name)

        self._worker.submit(close).result()

    def forget(self, name: str) -> None:
        self._table.remove([name])
        self._unbind(name)

    def close(self) -> None:
        self._worker.shutdown()

    def _unbind(self, name: str) -> None:
        if name in self._preferring.current.bindings and name not in self._table.takes():
            self._preferring.bind(name, None)
