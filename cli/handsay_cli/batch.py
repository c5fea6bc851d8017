"""What transcribe, track and search share: the cache, all cores, and progress over many files."""

from argparse import Namespace
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path

from handsay.errors import InputError
from handsay.recordings.cache import Cache
from handsay.recordings.footage import Footage, Library
from handsay.recordings.inputs import Progress
from handsay.recordings.parallel import Result, results_for
from handsay_cli.options import data_dir_from, packs_from
from handsay_cli.terminal import complain, progress_bar


class Batch:
    """A bad input is reported and the rest are still done."""

    def __init__(self, library: Library, jobs: int | None) -> None:
        self.packs, self._library, self._jobs = library.packs, library, jobs
        self.status = 0

    def refuse(self, error: InputError) -> None:
        complain(error)
        self.status = 1

    def each(
        self,
        names: Sequence[str],
        work: Callable[[Footage, str], Result],
        take: Callable[[Result], None],
    ) -> None:
        """`work` may run in another process. `take` gets its results here, in order."""

        def opened(name: str, progress: Progress) -> Result:
            with self._library.open(Path(name), progress) as footage:
                return work(footage, name)

        def watch(position: int, done: float, total: float) -> None:
            shares[position] = min(done / total, 1) if total else 0
            first = min(shares)
            bar.label = f"{first + 1}/{len(names)} " * (len(names) > 1) + Path(names[first]).name
            bar(first + sum(shares.values()), len(names))

        shares: dict[int, float] = {}
        with (
            progress_bar("") as bar,
            closing(results_for(names, opened, watch, self._jobs)) as results,
        ):
            for position, result in enumerate(results):
                shares.pop(position, None)
                bar.hide()
                if isinstance(result, InputError):
                    self.refuse(result)
                else:
                    take(result)


@contextmanager
def batch_from(arguments: Namespace) -> Iterator[Batch]:
    with Cache(data_dir_from(arguments), arguments.cache_mb * 1_000_000) as cache:
        yield Batch(Library(cache, packs_from(arguments)), arguments.jobs)
