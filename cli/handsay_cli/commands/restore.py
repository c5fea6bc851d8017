"""`handsay restore`"""

from argparse import Namespace

from handsay.store.backup import restore
from handsay_cli.options import data_dir_from


def main(arguments: Namespace) -> int:
    contents, aside = restore(arguments.file, data_dir_from(arguments))
    print(f"Restored. {contents}")
    if aside:
        print(f"What was here is in {aside}.")
        print("The PIN and the paired devices are the backup's: remove any that have gone since.")
    return 0
