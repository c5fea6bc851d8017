"""`handsay teach`"""

from argparse import Namespace
from pathlib import Path

from handsay.errors import InputError
from handsay.reading.example import Example
from handsay.recordings.inputs import landmarks_in
from handsay.recordings.recording import Recording
from handsay.stages import review_examples
from handsay.store.database import Database
from handsay.store.examples import ExampleTable, taught_in
from handsay.teaching.limits import MOST_CLIPS_AT_ONCE, collect_take, sign_name
from handsay_cli.options import data_dir_from, packs_from, settings_from
from handsay_cli.terminal import complain, for_each_input, progress_bar


def main(arguments: Namespace) -> int:
    reading, folder = settings_from(arguments).reading, data_dir_from(arguments)
    packs = packs_from(arguments)
    name, clips = sign_name(arguments.name), arguments.clips
    if len(clips) > MOST_CLIPS_AT_ONCE:
        raise InputError(f"Give {MOST_CLIPS_AT_ONCE} clips at most, not {len(clips)}.")
    takes: list[Recording] = []

    def collect(clip: str) -> None:
        with progress_bar(clip) as progress:
            takes.append(collect_take(landmarks_in(Path(clip), progress, packs), clip))

    if for_each_input(clips, collect):
        return 1
    remarks = review_examples(
        name, takes, taught_in(folder), reading.language, reading.vocabulary, packs
    )
    for remark in remarks:
        complain(remark.text if remark.take is None else f"{clips[remark.take]}: {remark.text}")
    if any(remark.fatal for remark in remarks):
        raise InputError(f"{name} was not taught.")
    with Database(folder) as database:
        table = ExampleTable(database)
        added = table.add([Example(name, take) for take in takes])
        print(f"Taught {name}. Examples: {added} new, {table.takes().get(name, 0)} in all.")
    return 0
