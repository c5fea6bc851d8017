"""`handsay track`"""

from argparse import Namespace
from pathlib import Path

from handsay.recordings.footage import Footage
from handsay.recordings.npz import write_pieces
from handsay.recordings.outputs import Outputs
from handsay_cli.batch import batch_from
from handsay_cli.options import settings_from


def main(arguments: Namespace) -> int:
    settings_from(arguments)
    outputs = Outputs(arguments.out, arguments.inputs, ".npz")

    def track(footage: Footage, name: str) -> Path:
        target = outputs.path_for(name)
        write_pieces(target, footage.pieces())
        return target

    with batch_from(arguments) as batch:
        batch.each(arguments.inputs, track, print)
    return batch.status
