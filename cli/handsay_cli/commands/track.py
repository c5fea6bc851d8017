"""`handsay track`"""

from argparse import Namespace
from pathlib import Path

from handsay.errors import HandsayError, InputError
from handsay.recordings.inputs import landmarks_in
from handsay.recordings.npz import write_recording
from handsay.recordings.recording import Recording
from handsay_cli.options import packs_from, settings_from
from handsay_cli.terminal import for_each_input, progress_bar


def main(arguments: Namespace) -> int:
    settings_from(arguments)
    packs = packs_from(arguments)
    folder: Path = arguments.out
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise HandsayError(f"Cannot make the folder {folder}: {error.strerror}.") from error
    written: dict[Path, str] = {}

    def track(name: str) -> None:
        target = folder / f"{Path(name).stem}.npz"
        if target in written:
            raise InputError(
                f"{name} would replace {target}, made from {written[target]}. Rename it."
            )
        with progress_bar(name) as progress:
            write_recording(target, Recording.collect(landmarks_in(Path(name), progress, packs)))
        written[target] = name
        print(target)

    return for_each_input(arguments.inputs, track)
