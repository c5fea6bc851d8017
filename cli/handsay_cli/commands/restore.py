"""`handsay restore`"""

from argparse import Namespace

from handsay.store.backup import restore
from handsay_cli.options import data_dir_from


def main(arguments: Namespace) -> int:
    aside = restore(arguments.file, data_dir_from(arguments))
    print(f"Restored {arguments.file}." + (f" What it replaced is in {aside}." if aside else ""))
    return 0
