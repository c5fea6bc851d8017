"""`handsay backup`"""

from argparse import Namespace

from handsay.store.backup import back_up
from handsay_cli.options import data_dir_from


def main(arguments: Namespace) -> int:
    back_up(data_dir_from(arguments), arguments.file)
    print(f"Wrote {arguments.file}. It holds every message, so keep it private.")
    return 0
