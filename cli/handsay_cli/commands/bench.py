"""`handsay bench`"""

import platform
import statistics
from argparse import Namespace
from contextlib import ExitStack

from handsay.avatar.choreography import gesticulating
from handsay.avatar.demo import DemoSigner, letter_shapes
from handsay.costs import TimedStream
from handsay.recordings.inputs import open_frames
from handsay.stages import open_reader, open_tracker
from handsay.store.examples import taught_in
from handsay_cli.options import data_dir_from, packs_from, settings_from
from handsay_cli.terminal import printable, progress_bar

DEMO_SECONDS = 8.0


def main(arguments: Namespace) -> int:
    reading, packs = settings_from(arguments).reading, packs_from(arguments)
    reader = open_reader(**vars(reading), examples=taught_in(data_dir_from(arguments)), packs=packs)
    stream = TimedStream(open_tracker(packs), reader, reading.language)
    with ExitStack() as stack:
        if arguments.video:
            frames, seconds = stack.enter_context(open_frames(arguments.video))
        else:
            signer = DemoSigner(gesticulating(letter_shapes()))
            frames, seconds = signer.film(DEMO_SECONDS), DEMO_SECONDS
        progress = stack.enter_context(progress_bar("Measuring"))
        for frame in frames:
            stream.take(frame)
            progress(frame.time, seconds)
    total = stream.totals
    filmed = printable(arguments.video or "the drawn signer")
    print(f"{len(total)} frames of {filmed}, on {platform.machine()}")
    print(f"{'CPU ms a frame':<16}{'mean':>8}{'median':>8}{'worst':>8}")
    for stage, each in (stream.costs | {"total": total}).items():
        figures = (1000 * figure(each) for figure in (statistics.fmean, statistics.median, max))
        print(f"{stage:<16}" + "".join(f"{figure:8.2f}" for figure in figures))
    print(
        f"One core keeps up with {len(total) / sum(total):.0f} frames a second. "
        f"With the cores that were free, it read {len(total) / stream.wall_seconds:.0f}."
    )
    return 0
